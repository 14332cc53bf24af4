package main

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ironstack/ironstack/pkg/helper"
)

func apiProxy() *cobra.Command {
	job := &helper.APIProxy{}
	c := command("api-proxy", "Serve Ironic's API, and keep the agent's routes for agents", job.Run)
	c.Flags().StringVar(&job.Listen, "listen", "", "The address and port.")
	c.Flags().StringVar(&job.Socket, "socket", "", "The path of Ironic's socket.")
	c.Flags().StringVar(&job.Cert, "cert", "", "The certificate.")
	c.Flags().StringVar(&job.Key, "key", "", "Its key.")
	addGuardFlags(c, &job.Guard)
	return c
}

func images() *cobra.Command {
	job := &helper.Images{}
	c := command("images", "Serve boot scripts and images", job.Run)
	c.Flags().StringVar(&job.Listen, "listen", "", "The address and port.")
	c.Flags().StringVar(&job.Root, "root", "", "The folder to serve.")
	c.Flags().StringVar(&job.IPXE, "ipxe", "", "The folder to serve under /ipxe/.")
	c.Flags().StringVar(&job.Conductors, "conductors", "", "The name and port of the conductors, whose files to serve in place of --root.")
	c.Flags().StringVar(&job.Cert, "cert", "", "A conductor's certificate, with which it serves only those who have the token.")
	c.Flags().StringVar(&job.Key, "key", "", "Its key.")
	c.Flags().StringVar(&job.CA, "ca", "", "The CA of the conductors.")
	c.Flags().StringVar(&job.Token, "token", "", "The file with the conductors' token.")
	addGuardFlags(c, &job.Guard)
	return c
}

func addGuardFlags(c *cobra.Command, guard *helper.Guard) {
	c.Flags().Func("at", "Addresses by which hosts come.", appendPrefixes(&guard.At))
	c.Flags().Func("from", "Networks of hosts.", appendPrefixes(&guard.From))
	c.Flags().StringVar(&guard.Advice, "advice", "", "What to log with a refusal.")
}

// appendPrefixes reads addresses and networks, with commas between them.
func appendPrefixes(to *[]netip.Prefix) func(string) error {
	return func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			if address, err := netip.ParseAddr(text); err == nil {
				text = fmt.Sprint(address, "/", address.BitLen())
			}
			prefix, err := netip.ParsePrefix(text)
			if err != nil {
				return err
			}
			*to = append(*to, prefix)
		}
		return nil
	}
}
