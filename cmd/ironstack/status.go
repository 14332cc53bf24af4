package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/pkg/cli"
)

const clearScreen = "\x1b[H\x1b[2J"

func statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status [CLUSTER]",
		Short: "Show one tree from cluster to machine to server to host, and what each waits for",
		Long: `Show a cluster with its machines, their servers and hosts, and the evacuations that concern them.
Without a name, show all clusters, and the standalone servers, hosts, pools, Ironics and InstanceHAs too.`,
		Args: cobra.MaximumNArgs(1),
	}
	cluster, out := addConnection(command).withAllNamespaces(), addOutput(command, "text")
	watch := command.Flags().BoolP("watch", "w", false, "Show it again at each change.")
	command.ValidArgsFunction = cluster.completion(clusterv1.GroupVersion.WithKind("Cluster"))
	command.RunE = func(command *cobra.Command, args []string) error {
		scope, err := cluster.open(command.Context())
		if err != nil {
			return err
		}
		name := append(args, "")[0]
		if *watch {
			return scope.Watch(command.Context(), name, func(tree cli.Tree) {
				text := time.Now().Format(time.TimeOnly) + "\n" + tree.Draw(scope.Namespace) + "\n"
				if isTerminal(os.Stdout) {
					text = clearScreen + text
				}
				_ = out.print(text, tree)
			})
		}
		tree, err := scope.Status(command.Context(), name)
		if err != nil {
			return err
		} else if len(tree.Items)+len(tree.Hidden) == 0 && !out.isJSON {
			command.PrintErrf("There is nothing in %s.\n", scope)
			return nil
		}
		return out.print(tree.Draw(scope.Namespace), tree)
	}
	return command
}
