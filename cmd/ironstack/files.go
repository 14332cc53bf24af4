package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ironstack/ironstack/pkg/convert"
)

const standardInput = "-"

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// softMemoryLimit has the garbage collector work harder before the largest input takes 1 GiB.
const softMemoryLimit = 700 << 20

// fileReader reads the files of one command.
type fileReader struct {
	command *cobra.Command
	total   int
}

func newFileReader(command *cobra.Command) *fileReader {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	return &fileReader{command: command}
}

// read stops at the largest size that any reader takes, so that an endless input fills no memory.
func (r *fileReader) read(name string) (file convert.File, err error) {
	file.Name = name
	from := r.command.InOrStdin()
	if name == standardInput {
		file.Name = "standard input"
		if isTerminal(os.Stdin) {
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
	file.Data, err = io.ReadAll(io.LimitReader(from, convert.MaxFileSize+1))
	r.total += len(file.Data)
	switch {
	case len(file.Data) > convert.MaxFileSize:
		err = fmt.Errorf("%s has more than %d bytes, which is the limit", file.Name, convert.MaxFileSize)
	case r.isFull():
		err = fmt.Errorf("the files up to %s have more than %d bytes together, which is the limit", file.Name, convert.MaxInputSize)
	}
	return file, err
}

func (r *fileReader) isFull() bool { return r.total > convert.MaxInputSize }

func readFiles(command *cobra.Command, names []string) (files []convert.File, err error) {
	reader := newFileReader(command)
	for _, name := range names {
		file, err := reader.read(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
