package sandbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// chapterTimeout allows for a slow cloud.
const chapterTimeout = 20 * time.Minute

func (d *demo) say(format string, args ...any) { _, _ = fmt.Fprintf(d.out, format+"\n", args...) }

func (d *demo) sayState(begun time.Time, name, state string) {
	d.say("   %5.1f s  %-32s %s", time.Since(begun).Seconds(), name, state)
}

func (d *demo) chapter(ctx context.Context, title string, act func(context.Context) error) error {
	d.say("\n== %s", title)
	begun := time.Now()
	if err := act(ctx); err != nil {
		return fmt.Errorf("%s: %w", title, err)
	}
	d.say("   done in %.1f s", time.Since(begun).Seconds())
	return nil
}

// follow narrates the servers until the check is satisfied.
func (d *demo) follow(ctx context.Context, check func(context.Context, []v1alpha1.OpenStackServer) (bool, error)) error {
	begun := time.Now()
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, chapterTimeout, true, func(ctx context.Context) (bool, error) {
		var servers v1alpha1.OpenStackServerList
		var onMetal v1alpha1.BareMetalServerList
		if err := errors.Join(d.management.Client.List(ctx, &servers), d.management.Client.List(ctx, &onMetal)); err != nil {
			return false, err
		}
		current := map[string]string{}
		for name := range d.told {
			current[name] = gone
		}
		for _, server := range servers.Items {
			current[server.Name] = describe(&server, server.Status.ServerStatus, "")
		}
		for _, server := range onMetal.Items {
			current[server.Name] = describe(&server, server.Status.ServerStatus, server.Status.HostName)
		}
		for _, name := range slices.Sorted(maps.Keys(current)) {
			if state := current[name]; state != "" && state != d.told[name] {
				d.sayState(begun, name, state)
			}
		}
		d.told = current
		return check(ctx, servers.Items)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("gave up after %s: the last lines above say what was still awaited", time.Since(begun).Round(time.Second))
	}
	return err
}

const gone = "gone"

// describe says how a server stands. Only one on metal has a host.
func describe(server reconcile.Object, status v1alpha1.ServerStatus, host string) string {
	switch ready := reconcile.Ready(server); {
	case ready == nil:
		return ""
	case ready.Reason == v1alpha1.ReasonInstanceBuilding:
		return "building"
	case ready.Reason == v1alpha1.ReasonDeploying:
		return "deploying"
	case ready.Reason == v1alpha1.ReasonDeleting:
		return "deleting"
	case ready.Reason != v1alpha1.ReasonReady:
		return ready.Message
	case host != "":
		return "ready on " + host + " in " + status.FailureDomain
	case len(status.Addresses) == 0:
		return "ready"
	}
	return "ready at " + status.Addresses[0].Address + " in " + status.FailureDomain
}
