package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/cli"
)

// requestCommands each ask one thing of the manager, once a user has confirmed it.
func requestCommands() []*cobra.Command {
	var instanceHA string
	evacuate := requestCommand("evacuate COMPUTE-HOST", "Power a compute host off, and evacuate its instances",
		func(scope cli.Scope, ctx context.Context, host string) error {
			return scope.Evacuate(ctx, host, instanceHA)
		})
	evacuate.Flags().StringVar(&instanceHA, "instanceha", "",
		"The InstanceHA of the host's region. The default is the only one of the namespace.")
	return []*cobra.Command{
		evacuate,
		requestCommand("reboot [KIND/]SERVER",
			"Reset a server, or start one that is off", cli.Scope.Reboot, "OpenStackServer", "BareMetalServer"),
		consentCommand(),
		requestCommand("confirm-bmc HOST",
			"State that a BareMetalHost's new BMC address leads to the same machine", cli.Scope.ConfirmBMC, "BareMetalHost"),
		requestCommand("return HOST", "Put a BareMetalHost that was set aside back in use", cli.Scope.Return, "BareMetalHost"),
		requestCommand("confirm-off EVACUATION|COMPUTE-HOST",
			"State that a compute host is off, where its BMC cannot", cli.Scope.ConfirmOff, "HostEvacuation"),
		requestCommand("retry EVACUATION|COMPUTE-HOST",
			"Try again the instances that an evacuation could not move", cli.Scope.Retry, "HostEvacuation"),
		requestCommand("abandon [KIND/]NAME",
			"Give up the clean-up of an object that is being deleted, or the rest of a failed evacuation", cli.Scope.Abandon,
			"OpenStackServer", "BareMetalServer", "BareMetalHost", "IronstackCluster", "HostEvacuation"),
	}
}

func consentCommand() *cobra.Command {
	var selector string
	command := requestCommand("consent HOST|--selector LABELS",
		"Give up all that BareMetalHosts hold, and erase their disks' metadata, so that they can be deployed",
		func(scope cli.Scope, ctx context.Context, host string) error {
			if host == "" {
				return scope.ConsentBySelector(ctx, selector)
			}
			return scope.Consent(ctx, host)
		}, "BareMetalHost")
	command.Flags().StringVarP(&selector, "selector", "l", "", "Take the hosts with these labels that ask for consent, as in rack=r1.")
	command.Args = func(_ *cobra.Command, args []string) error {
		if byName := len(args) == 1 && args[0] != "" && selector == ""; !byName && (len(args) > 0 || strings.TrimSpace(selector) == "") {
			return errors.New("name one host, or give a --selector")
		}
		return nil
	}
	return command
}

// requestCommand makes a command that takes one name, which is empty if the command's Args allow none.
func requestCommand(use, short string, ask func(cli.Scope, context.Context, string) error, kinds ...string) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
	cluster, yes := addConnection(command), command.Flags().BoolP("yes", "y", false, "Do not ask for confirmation.")
	var offered []schema.GroupVersionKind
	for _, kind := range kinds {
		offered = append(offered, v1alpha1.GroupVersion.WithKind(kind))
	}
	command.ValidArgsFunction = cluster.completion(offered...)
	return cluster.changing(func(ctx context.Context, scope cli.Scope, args []string) error {
		if !*yes {
			scope.Answers = command.InOrStdin()
		}
		return ask(scope, ctx, strings.Join(args, ""))
	})
}
