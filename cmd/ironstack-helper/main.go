// Command ironstack-helper runs beside keepalived, dnsmasq and Ironic in the pods that the provider deploys.
// Its flags, but for those of control-plane, are between the manager and the images of one release.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/ironstack/ironstack/pkg/helper"
	"github.com/ironstack/ironstack/pkg/workload"
)

// terminationLog is where the kubelet looks for a container's last word, which the controller then repeats.
const terminationLog = "/dev/termination-log"

func main() {
	root := &cobra.Command{Use: "ironstack-helper", SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(install(), member(), vip(), controlPlane(), dhcp(), apiProxy(), images(), ramdisk(), schema())
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	err := root.ExecuteContext(ctx)
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "ironstack-helper:", err)
	lastWord(err.Error())
	if errors.Is(err, helper.ErrDowngrade) {
		os.Exit(workload.ExitDowngrade)
	}
	os.Exit(1)
}

// lastWord does nothing outside a pod, where there is no such file.
func lastWord(text string) {
	if file, err := os.OpenFile(terminationLog, os.O_WRONLY|os.O_TRUNC, 0); err == nil {
		_, _ = file.WriteString(text)
		_ = file.Close()
	}
}

func command(use, short string, run func(context.Context) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs, RunE: func(c *cobra.Command, _ []string) error { return run(c.Context()) },
	}
}

func install() *cobra.Command {
	job := &helper.Install{}
	c := command("install", "Copy this program, and prepare a pod's volumes", job.Run)
	c.Flags().StringVar(&job.To, "to", "", "The copy's path.")
	c.Flags().StringArrayVar(&job.Folders, "mkdir", nil, "A folder to make.")
	c.Flags().StringToStringVar(&job.Copies, "copy", nil, "FILE=FOLDER: another file to copy.")
	return c
}

func member() *cobra.Command {
	var job helper.Member
	var namespace, plan, reports string
	c := command("member", "Run keepalived for a KeepalivedGroup", func(ctx context.Context) error {
		config, err := rest.InClusterConfig()
		if err != nil {
			return err
		}
		job.Exchange, err = helper.NewExchange(config, namespace, plan, reports)
		if err != nil {
			return err
		}
		return job.Run(ctx)
	})
	c.Flags().StringVar(&job.Pod, "pod", "", "This pod's name.")
	c.Flags().StringVar(&job.Dir, "dir", "", "A folder for keepalived's files.")
	c.Flags().StringVar(&namespace, "namespace", "", "The namespace of the ConfigMaps.")
	c.Flags().StringVar(&plan, "plan", "", "The ConfigMap with the plan.")
	c.Flags().StringVar(&reports, "reports", "", "The ConfigMap to report in.")
	return c
}

func vip() *cobra.Command {
	job := &helper.VIP{}
	c := command("vip", "Hold an address while a server is healthy", job.Run)
	c.Flags().StringVar(&job.Dir, "dir", "", "A folder for keepalived's files.")
	c.Flags().StringVar(&job.Interface, "interface", "", "The interface.")
	c.Flags().TextVar(&job.Address, "address", netip.Prefix{}, "The address, with its prefix length.")
	c.Flags().Int32Var(&job.RouterID, "router-id", 0, "The virtual router's ID.")
	c.Flags().BoolVar(&job.Pinned, "pinned", false, "The ID cannot be changed.")
	c.Flags().DurationVar(&job.AdvertInterval, "advert-interval", 0, "The time between adverts.")
	c.Flags().StringVar(&job.HealthURL, "health-url", "", "A URL that answers 200 while the server is well.")
	c.Flags().TextVar(&job.FallbackSource, "fallback-source", netip.Addr{}, "The source of adverts on an interface with no address.")
	return c
}

// controlPlane keeps its flags from release to release, because a cluster may name the image of another.
func controlPlane() *cobra.Command {
	job := &helper.ControlPlane{}
	c := command("control-plane", "Hold a cluster's endpoint while this node's API server is ready", job.Run)
	c.Flags().StringVar(&job.Dir, "dir", "", "A folder for keepalived's files.")
	c.Flags().StringVar(&job.Interface, "interface", "", "The interface. The default is the one on the endpoint's network.")
	c.Flags().TextVar(&job.Endpoint, "endpoint", netip.AddrPort{}, "The address, and the API server's port.")
	c.Flags().Int32Var(&job.RouterID, "router-id", 0, "The virtual router's ID.")
	c.Flags().DurationVar(&job.AdvertInterval, "advert-interval", 0, "The time between adverts.")
	return c
}

func dhcp() *cobra.Command {
	job := &helper.DHCP{}
	c := command("dhcp", "Run dnsmasq while an address is here", job.Run)
	c.Flags().StringVar(&job.Config, "config", "", "The path of dnsmasq.conf.")
	c.Flags().StringVar(&job.Interface, "interface", "", "The interface.")
	c.Flags().TextVar(&job.Address, "address", netip.Addr{}, "The address.")
	return c
}

func ramdisk() *cobra.Command {
	job := &helper.Ramdisk{Pause: 2 * time.Second, Stall: time.Minute}
	c := command("ramdisk", "Fetch the agent's kernel and initramfs", job.Run)
	c.Flags().StringVar(&job.Dir, "dir", "", "The folder to put them in.")
	c.Flags().StringVar(&job.Bundled, "bundled", "/ramdisk", "The folder to copy them from, if there is no URL.")
	c.Flags().StringVar(&job.Cache, "cache", "", "A folder that keeps downloads.")
	c.Flags().StringVar(&job.Kernel.URL, "kernel-url", "", "The kernel's URL.")
	c.Flags().StringVar(&job.Kernel.Checksum, "kernel-checksum", "", "Its SHA-256 or SHA-512.")
	c.Flags().StringVar(&job.Initramfs.URL, "initramfs-url", "", "The initramfs's URL.")
	c.Flags().StringVar(&job.Initramfs.Checksum, "initramfs-checksum", "", "Its SHA-256 or SHA-512.")
	return c
}

func schema() *cobra.Command {
	var job helper.Schema
	c := command("schema", "Create or upgrade Ironic's database", func(ctx context.Context) error {
		release, err := job.Run(ctx)
		lastWord(release)
		return err
	})
	c.Flags().StringArrayVar(&job.Configs, "config-file", nil, "A file of Ironic's settings.")
	c.Flags().StringVar(&job.NotBefore, "not-before", "", "The release that last upgraded the database.")
	c.Flags().BoolVar(&job.SQLite, "sqlite", false, "The database is SQLite.")
	return c
}
