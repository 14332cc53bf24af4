package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ironstack/ironstack/internal/convert"
)

const standardInput = "-"

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// readFile stops at the largest size that any reader takes, so that an endless input fills no memory.
func readFile(command *cobra.Command, name string) (file convert.File, err error) {
	file.Name = name
	from := command.InOrStdin()
	if name == standardInput {
		if file.Name = "standard input"; isTerminal(os.Stdin) {
			return file, errors.New("name a file, or pipe one in")
		}
	} else {
		opened, err := os.Open(name) //nolint:gosec // The user names it.
		if err != nil {
			return file, err
		}
		defer func() { _ = opened.Close() }()
		from = opened
	}
	if file.Data, err = io.ReadAll(io.LimitReader(from, convert.MaxFileSize+1)); len(file.Data) > convert.MaxFileSize {
		err = fmt.Errorf("%s has more than %d bytes, which is the limit", file.Name, convert.MaxFileSize)
	}
	return file, err
}

func readFiles(command *cobra.Command, names []string) (files []convert.File, err error) {
	for _, name := range names {
		file, err := readFile(command, name)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
