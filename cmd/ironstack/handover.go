package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ironstack/ironstack/pkg/cli"
)

func pauseCommand() *cobra.Command {
	var now bool
	command := handoverCommand(&cobra.Command{
		Use:   "pause",
		Short: "Quiet what no Cluster covers, before clusterctl move",
		Long: `Pause the standalone servers, hosts, pools, InstanceHAs and Ironics, and stop the pods of the last two.
No instance or machine is touched. clusterctl move pauses the Clusters itself.

Deploys, cleanings, evacuations and deletions that are under way end first.`,
		Example: `  ironstack pause -n shop
  clusterctl move -n shop --to-kubeconfig target.yaml
  ironstack resume -n shop --kubeconfig target.yaml`,
	}, func(ctx context.Context, scope cli.Scope) error { return scope.Pause(ctx, now) })
	command.Flags().BoolVar(&now, "now", false, "Do not wait for the work under way. A deploy or a cleaning may then fail.")
	return command
}

func resumeCommand() *cobra.Command {
	return handoverCommand(&cobra.Command{
		Use:   "resume",
		Short: "Have this management cluster act again, or take over after a move or a restore",
		Long: `Take back ironstack pause, and hand the copies from another management cluster to this one.
Be sure that the other no longer acts on them. What you have paused by hand stays paused.`,
	}, func(ctx context.Context, scope cli.Scope) error { return scope.Resume(ctx) })
}

func handoverCommand(command *cobra.Command, work func(context.Context, cli.Scope) error) *cobra.Command {
	command.Args = cobra.NoArgs
	return addConnection(command).withAllNamespaces().changing(func(ctx context.Context, scope cli.Scope, _ []string) error {
		ctx, cancel := context.WithTimeout(ctx, scope.Timeout)
		defer cancel()
		return work(ctx, scope)
	})
}
