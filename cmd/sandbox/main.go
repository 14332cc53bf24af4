// Command sandbox runs Ironstack with a local management cluster and a simulated cloud.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/sandbox"
)

func main() {
	ctrl.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Or a closed pipe, as after `| head`, would end this program before those that it started.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	root := &cobra.Command{Use: "sandbox", Short: "Run Ironstack with a local management cluster and a simulated cloud", SilenceUsage: true}
	root.AddCommand(upCommand(), crashHostCommand(), demoCommand(), shareCommand())
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func upCommand() *cobra.Command {
	var dir string
	command := &cobra.Command{
		Use:   "up --dir DIR",
		Short: "Keep the sandbox running until it is stopped",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return sandbox.Up(command.Context(), dir, command.OutOrStdout())
		},
	}
	command.Flags().StringVar(&dir, "dir", "", "the folder for kubeconfig, clouds.yaml, kubectl and the logs")
	cobra.CheckErr(command.MarkFlagRequired("dir"))
	return command
}

func crashHostCommand() *cobra.Command {
	var dir string
	command := &cobra.Command{
		Use:     "crash-host NAME --dir DIR",
		Short:   "Hang a compute host of a running sandbox, for its InstanceHA to find",
		Example: "  sandbox crash-host compute2 --dir /tmp/ironstack",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one compute host, from compute1 to compute4")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			return sandbox.CrashHost(command.Context(), dir, args[0], command.OutOrStdout())
		},
	}
	command.Flags().StringVar(&dir, "dir", "", "the folder of the sandbox")
	cobra.CheckErr(command.MarkFlagRequired("dir"))
	return command
}

func demoCommand() *cobra.Command {
	var target sandbox.Target
	command := &cobra.Command{
		Use:   "demo",
		Short: "Narrate a cluster's life",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return sandbox.Demo(command.Context(), target, command.OutOrStdout())
		},
	}
	command.Flags().StringVar(&target.Cloud, "cloud", os.Getenv("CLOUD"), "an entry of your clouds.yaml, in place of the simulator")
	command.Flags().StringVar(&target.Flavor, "flavor", os.Getenv("FLAVOR"), "a flavor of that cloud")
	command.Flags().StringVar(&target.Image, "image", os.Getenv("IMAGE"), "an image of that cloud")
	command.Flags().StringVar(&target.Network, "network", os.Getenv("NETWORK"), "a network of that cloud, if it has several")
	return command
}

func shareCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "share COMMAND...",
		Short:              "Run a go test whose packages of scenarios all use the same API servers",
		Args:               cobra.MinimumNArgs(1),
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			return env.RunShared(command.Context(), args[0], args[1:]...)
		},
	}
}
