package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

// output is the flag --output of a command, and its standard output.
type output struct {
	command *cobra.Command
	plain   string
	isJSON  bool
}

func addOutput(command *cobra.Command, plain string) *output {
	out := &output{command: command, plain: plain}
	command.Flags().VarP(out, "output", "o", "The format of standard output: "+plain+" or json.")
	_ = command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{plain, "json"}, cobra.ShellCompDirectiveNoFileComp))
	return out
}

func (o *output) String() string { return o.plain }

func (o *output) Type() string { return "format" }

func (o *output) Set(format string) error {
	o.isJSON = format == "json"
	if !o.isJSON && format != o.plain {
		return fmt.Errorf("must be %s or json", o.plain)
	}
	return nil
}

// print writes the text, or else the value.
func (o *output) print(text string, value any) error {
	if !o.isJSON {
		_, err := io.WriteString(o.command.OutOrStdout(), text)
		return err
	}
	encoder := json.NewEncoder(o.command.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// stream prints text as it comes, and JSON as one document at the end.
type stream[T any] struct {
	out   *output
	Items []T `json:"items"`
}

func newStream[T any](out *output) *stream[T] { return &stream[T]{out: out, Items: []T{}} }

func (s *stream[T]) add(item T, line string) {
	s.Items = append(s.Items, item)
	if !s.out.isJSON {
		_ = s.out.print(line+"\n", nil)
	}
}

func (s *stream[T]) end() error { return s.out.print("", s) }
