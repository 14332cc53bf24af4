// Command ironstack is Ironstack's command line.
package main

import (
	"fmt"
	"os"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/ironstack/ironstack/pkg/version"
)

func main() {
	ctrl.SetLogger(logr.Discard())
	root := &cobra.Command{Use: "ironstack", Short: "Ironstack's command line", SilenceUsage: true}
	root.AddCommand(pauseCommand(), resumeCommand(), &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(command.OutOrStdout(), version.String())
			return err
		},
	})
	if root.ExecuteContext(ctrl.SetupSignalHandler()) != nil {
		os.Exit(1)
	}
}
