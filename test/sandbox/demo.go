package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilrand "k8s.io/apimachinery/pkg/util/rand"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

type demo struct {
	world
	out       io.Writer
	blueprint env.Blueprint
	secret    map[string][]byte
	workload  *env.APIServer
	// proxy counts the requests to the simulator. There is none before a user's cloud.
	proxy *faultproxy.Proxy
	// told is what was last said of each server.
	told map[string]string
	// stopSteering lets the simulator build on any host again.
	stopSteering func()
}

// Demo narrates a cluster's life. Whatever happens, it deletes the cluster before it stops the management cluster.
func Demo(ctx context.Context, target Target, out io.Writer) (err error) {
	d := &demo{out: out, blueprint: env.Blueprint{
		Namespace: metav1.NamespaceDefault, Name: "demo-" + utilrand.String(5),
		Identity: v1alpha1.OpenStackIdentityReference{Name: "cloud", CloudName: "sim"}, Network: "private",
		Flavor: "small", Image: "ubuntu",
	}}
	finished := false
	defer func() {
		if err == nil && !finished {
			d.say("\nThe demo was interrupted. Nothing that it made is left.")
		}
	}()
	if err := d.aimAt(ctx, target); err != nil {
		return unlessInterrupted(ctx, err)
	}
	d.dir, err = os.MkdirTemp("", "ironstack-demo-")
	if err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, d.stop()); err != nil {
			err = fmt.Errorf("%w\nThe logs are in %s", err, d.dir)
		} else {
			err = os.RemoveAll(d.dir)
		}
	}()
	begun := time.Now()
	if err := d.chapter(ctx, "Start a management cluster with Cluster API and Ironstack", d.setUp); err != nil {
		return unlessInterrupted(ctx, err)
	}
	cleanUp, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() {
		d.say("\nCleaning up. Press Ctrl-C again to give that up.")
		again, stop := signal.NotifyContext(cleanUp, os.Interrupt, syscall.SIGTERM)
		defer stop()
		<-again.Done()
		giveUp()
	})()
	err = d.live(ctx)
	finished, err = err == nil, unlessInterrupted(ctx, err)
	if err := errors.Join(err, d.chapter(cleanUp, "Delete the cluster", d.deleteCluster)); err != nil || !finished {
		return err
	}
	if d.proxy != nil {
		d.say("\nThe cluster cost the simulated cloud %d requests in all.", len(d.proxy.Requests(faultproxy.All)))
	}
	d.say("Done in %.0f s. To try it by hand: bin/sandbox up --dir /tmp/ironstack", time.Since(begun).Seconds())
	return nil
}

// unlessInterrupted drops the error of a step that Ctrl-C has cut short.
func unlessInterrupted(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		return err
	}
	return nil
}

func (d *demo) aimAt(ctx context.Context, target Target) (err error) {
	if target.Cloud == "" {
		d.say("This runs on a simulated OpenStack and a simulated rack. For your own: make demo CLOUD=name FLAVOR=name IMAGE=name")
		return nil
	}
	if target.Flavor == "" || target.Image == "" {
		return errors.New("CLOUD needs FLAVOR and IMAGE too")
	}
	d.secret, err = target.credentials()
	if err != nil {
		return err
	}
	b := &d.blueprint
	b.Identity.CloudName, b.Flavor, b.Image = target.Cloud, target.Flavor, target.Image
	b.Network, err = target.pickNetwork(ctx, d.secret)
	if err != nil {
		return err
	}
	d.say("This makes up to four instances named %s-… on the network %q of the cloud %q, and deletes them.",
		b.Name, b.Network, target.Cloud)
	return nil
}

func (d *demo) setUp(ctx context.Context) (err error) {
	if err := d.start(ctx); err != nil {
		return err
	}
	if d.secret == nil {
		d.proxy, err = faultproxy.Start(d.cloud.AuthURL(), faultproxy.Options{})
		if err != nil {
			return err
		}
		d.stops = append(d.stops, func() error { d.proxy.Close(); return nil })
		d.secret = map[string][]byte{"clouds.yaml": []byte(simulatedClouds(d.proxy.AuthURL()))}
		if err := errors.Join(d.addRack(ctx), d.addInstanceHA(ctx)); err != nil {
			return err
		}
	}
	d.workload, err = env.StartAPIServer(ctx, d.assets, d.path("workload.log"), "")
	if err != nil {
		return err
	}
	kubelets, stopKubelets := context.WithCancel(ctx)
	d.stops = append(d.stops, d.workload.Stop, func() error { stopKubelets(); return nil })
	go d.workload.PlayKubelets(kubelets, d.guests)
	d.say("   No guest runs Kubernetes here: a second API server plays the workload cluster, with a Node for each server.")
	return d.create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: d.blueprint.Namespace, Name: "cloud"}, Data: d.secret})
}

func (d *demo) guests(ctx context.Context) (guests []env.Guest) {
	var servers v1alpha1.OpenStackServerList
	_ = d.management.Client.List(ctx, &servers)
	for _, server := range servers.Items {
		runs := server.Status.Power == v1alpha1.PowerRunning
		if d.proxy != nil {
			// Nova shows the instances of a dead host as running.
			runs = server.Status.ProviderID != "" && d.cloud.Guest(server.Status.InstanceID).Runs
		}
		if runs {
			guests = append(guests, env.Guest{Name: server.Name, ProviderID: server.Status.ProviderID})
		}
	}
	return append(guests, env.GuestsOn(d.rack.Machines())...)
}
