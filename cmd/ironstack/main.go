// Command ironstack is Ironstack's command line.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ironstack/ironstack/pkg/version"
)

func main() {
	root := &cobra.Command{Use: "ironstack", Short: "Ironstack's command line", SilenceUsage: true}
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(command.OutOrStdout(), version.String())
			return err
		},
	})
	if root.Execute() != nil {
		os.Exit(1)
	}
}
