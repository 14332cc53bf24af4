package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/controllers"
	"github.com/ironstack/ironstack/internal/handover"
	"github.com/ironstack/ironstack/pkg/version"
)

func pauseCommand() *cobra.Command {
	var now bool
	command := withScope(&cobra.Command{
		Use:   "pause",
		Short: "Quiet what no Cluster covers, before clusterctl move",
		Long: `Pause the standalone servers, hosts, pools, InstanceHAs and Ironics, and stop the pods of the last two.
No instance or machine is touched. clusterctl move pauses the Clusters itself.

Deploys, cleanings, evacuations and deletions that are under way end first.`,
		Example: `  ironstack pause -n shop
  clusterctl move -n shop --to-kubeconfig target.yaml
  ironstack resume -n shop --kubeconfig target.yaml`,
	}, func(ctx context.Context, scope handover.Scope) error { return scope.Pause(ctx, now) })
	command.Flags().BoolVar(&now, "now", false, "Do not wait for the work under way. A deploy or a cleaning may then fail.")
	return command
}

func resumeCommand() *cobra.Command {
	return withScope(&cobra.Command{
		Use:   "resume",
		Short: "Have this management cluster act again, or take over after a move or a restore",
		Long: `Take back ironstack pause, and hand the copies from another management cluster to this one.
Be sure that the other no longer acts on them. What you have paused by hand stays paused.`,
	}, func(ctx context.Context, scope handover.Scope) error { return scope.Resume(ctx) })
}

// withScope gives a command the flags that pick a cluster and a namespace, as kubectl's do.
func withScope(command *cobra.Command, run func(context.Context, handover.Scope) error) *cobra.Command {
	rules, overrides, flags := clientcmd.NewDefaultClientConfigLoadingRules(), &clientcmd.ConfigOverrides{}, command.Flags()
	flags.StringVar(&rules.ExplicitPath, "kubeconfig", "", "The kubeconfig of the management cluster. The default is $KUBECONFIG, or ~/.kube/config.")
	flags.StringVar(&overrides.CurrentContext, "context", "", "The context of that kubeconfig. The default is the current one.")
	flags.StringVarP(&overrides.Context.Namespace, "namespace", "n", "", "The namespace. The default is that of the context.")
	all := flags.BoolP("all-namespaces", "A", false, "Work on all namespaces.")
	timeout := flags.Duration("timeout", 10*time.Minute, "How long to wait in all.")
	command.MarkFlagsMutuallyExclusive("namespace", "all-namespaces")

	command.Args = cobra.NoArgs
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *timeout <= 0 {
			return errors.New("--timeout must be more than zero")
		}
		scope, err := connect(clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides))
		if err != nil {
			return err
		}
		if scope.Out, scope.Err = command.OutOrStdout(), command.ErrOrStderr(); *all {
			scope.Namespace = ""
		}
		ctx, cancel := context.WithTimeout(command.Context(), *timeout)
		defer cancel()
		if err := scope.Check(ctx); err != nil {
			return err
		}
		return run(ctx, scope)
	}
	return command
}

func connect(kubeconfig clientcmd.ClientConfig) (scope handover.Scope, err error) {
	config, err := kubeconfig.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return scope, errors.New("no management cluster is configured: set --kubeconfig or KUBECONFIG")
	} else if err != nil {
		return scope, err
	}
	if scope.Namespace, _, err = kubeconfig.Namespace(); err != nil {
		return scope, err
	}
	// Requests go one at a time, so a rate limit would only slow a large rack down.
	config.QPS, config.Timeout, config.UserAgent = -1, time.Minute, "ironstack/"+version.String()
	scope.Client, err = client.New(config, client.Options{Scheme: controllers.NewScheme()})
	return scope, err
}
