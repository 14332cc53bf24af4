package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/pkg/cli"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/salvage"
	"github.com/ironstack/ironstack/pkg/version"
)

// connection is the flags that pick a management cluster and a namespace, as kubectl's do.
type connection struct {
	command   *cobra.Command
	rules     *clientcmd.ClientConfigLoadingRules
	overrides clientcmd.ConfigOverrides
	all       bool
}

func addConnection(command *cobra.Command) *connection {
	c := &connection{command: command, rules: clientcmd.NewDefaultClientConfigLoadingRules()}
	usual := pflag.NewFlagSet("", pflag.ContinueOnError)
	clientcmd.BindOverrideFlags(&c.overrides, usual, clientcmd.RecommendedConfigOverrideFlags(""))
	usual.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Name != "context" && flag.Name != "namespace" })
	usual.Lookup("context").Usage = "The context of the kubeconfig. kubectl's other flags for that, such as --as and --server, work too."
	usual.Lookup("namespace").Usage = "The namespace. The default is that of the context."
	command.Flags().AddFlagSet(usual)
	command.Flags().StringVar(&c.rules.ExplicitPath, "kubeconfig", "",
		"The kubeconfig of the management cluster. The default is $KUBECONFIG, or ~/.kube/config.")
	_ = command.RegisterFlagCompletionFunc("namespace", c.completion(schema.GroupVersionKind{Version: "v1", Kind: "Namespace"}))
	return c
}

func (c *connection) withAllNamespaces() *connection {
	c.command.Flags().BoolVarP(&c.all, "all-namespaces", "A", false, "Work on all namespaces.")
	c.command.MarkFlagsMutuallyExclusive("namespace", "all-namespaces")
	return c
}

func (c *connection) open(ctx context.Context) (scope cli.Scope, err error) {
	kubeconfig := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(c.rules, &c.overrides)
	config, err := kubeconfig.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return scope, errors.New("no management cluster is configured: set --kubeconfig or KUBECONFIG")
	} else if err != nil {
		return scope, err
	}
	scope.Namespace, _, err = kubeconfig.Namespace()
	if err != nil {
		return scope, err
	} else if c.all {
		scope.Namespace = ""
	}
	// Requests go one at a time, so a rate limit would only slow a large rack down.
	config.QPS, config.Timeout, config.UserAgent = -1, cmp.Or(config.Timeout, time.Minute), "ironstack/"+version.String()
	scope.Err = c.command.ErrOrStderr()
	scheme := kinds.NewScheme()
	config.Wrap(salvage.Replies(scheme))
	scope.Client, err = client.NewWithWatch(config, client.Options{Scheme: scheme})
	if err != nil {
		return scope, err
	}
	return scope, scope.Check(ctx)
}

// completion offers the names of the objects of some kinds.
func (c *connection) completion(kinds ...schema.GroupVersionKind) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, begun string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), 5*time.Second)
		defer cancel()
		scope, err := c.open(ctx)
		for _, kind := range kinds {
			list := &metav1.PartialObjectMetadataList{}
			list.SetGroupVersionKind(kind)
			if err != nil || scope.Client.List(ctx, list, client.InNamespace(scope.Namespace)) != nil {
				continue
			}
			for _, each := range list.Items {
				if strings.HasPrefix(each.Name, begun) && !slices.Contains(names, each.Name) {
					names = append(names, each.Name)
				}
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// changing makes a command of work that changes objects and waits for the manager.
func (c *connection) changing(work func(context.Context, cli.Scope, []string) error) *cobra.Command {
	out := addOutput(c.command, "text")
	timeout := c.command.Flags().Duration("timeout", 10*time.Minute, "How long to wait for the manager.")
	c.command.RunE = func(command *cobra.Command, args []string) error {
		if *timeout <= 0 {
			return errors.New("--timeout must be more than zero")
		}
		scope, err := c.open(command.Context())
		if err != nil {
			return err
		}
		changes := newStream[cli.Change](out)
		scope.Timeout, scope.Report = *timeout, func(change cli.Change) { changes.add(change, change.String()) }
		return errors.Join(work(command.Context(), scope, args), changes.end())
	}
	return c.command
}
