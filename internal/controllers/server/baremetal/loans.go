package baremetal

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/host"
	"github.com/ironstack/ironstack/internal/reconcile"
)

const (
	// leastOutOfService lets a guest of a small rack move on from a host that is broken.
	leastOutOfService = 2
	// loanRecheck is the pause before a server that is over a limit looks again.
	loanRecheck = 30 * time.Second

	atMaxHosts        obstacle = "beyond this namespace's guestLimits.maxHosts"
	atMaxOutOfService obstacle = "withheld until their owner takes back the hosts that this namespace has left occupied, set aside or reserved (guestLimits.maxOutOfService)"
)

// rack is the hosts of one namespace, as a server of the same or of another sees them. They must not be changed.
type rack struct {
	hosts []v1alpha1.BareMetalHost
	user  metav1.Object
}

func (r *reconciler) readRack(ctx context.Context, reader client.Reader, server *v1alpha1.BareMetalServer) (rack, error) {
	var hosts v1alpha1.BareMetalHostList
	own := reconcile.NamespaceMetadata()
	own.Name = server.Namespace
	err := reader.List(ctx, &hosts, client.InNamespace(hostNamespace(server)), client.UnsafeDisableDeepCopy)
	if err == nil && isGuest(server) {
		err = r.Client.Get(ctx, client.ObjectKeyFromObject(own), own)
	}
	if err != nil {
		return rack{}, fmt.Errorf("listing the hosts: %w", err)
	}
	return rack{hosts.Items, own}, nil
}

func isGuest(server *v1alpha1.BareMetalServer) bool { return hostNamespace(server) != server.Namespace }

// loans counts what a guest namespace has of a rack. The zero value is that of the rack's owner, who has no limit.
type loans struct {
	guest string
	// lent are the hosts that admit the guest, held those that its servers have, and outOfService those that it has left useless to others.
	lent, held, outOfService int
}

// loans counts the hosts that a server of the guest has just picked as held.
func (k rack) loans(isPicked func(*v1alpha1.BareMetalHost) bool) (counted loans) {
	for i := range k.hosts {
		each := &k.hosts[i]
		if each.Namespace == k.user.GetName() {
			return loans{}
		}
		counted.guest = k.user.GetName()
		if each.Admits(k.user) {
			counted.lent++
		}
		if isOutOfService(each, counted.guest) {
			counted.outOfService++
		} else if host.ReadRecord(each).Server().Namespace == counted.guest || isPicked(each) {
			counted.held++
		}
	}
	return counted
}

func nonePicked(*v1alpha1.BareMetalHost) bool { return false }

// isOutOfService reports whether a guest has left a host such that no other namespace can have it.
func isOutOfService(lent *v1alpha1.BareMetalHost, guest string) bool {
	record, ready := host.ReadRecord(lent), reconcile.Ready(lent)
	switch {
	case record.SetAside != "":
		return cmp.Or(record.Server().Namespace, record.UsedBy) == guest || strings.Contains(record.SetAside, failedUnder(guest))
	case record.Claim != "":
		return record.Server().Namespace == guest && ready != nil && ready.Reason == v1alpha1.ReasonServerMissing
	case record.State == v1alpha1.HostOccupied:
		return record.DataKeptFor == guest
	case record.State == v1alpha1.HostFree:
		keptByOwner := lent.Spec.AutomatedCleaningMode == v1alpha1.CleaningNone
		return record.ReservedUntil != "" && record.UsedBy == guest || record.DataKeptFor == guest && !keptByOwner
	}
	return false
}

func (l loans) maxOutOfService(lent *v1alpha1.BareMetalHost) int {
	return cmp.Or(int(lent.Spec.GuestLimits.MaxOutOfService), max(leastOutOfService, l.lent/3))
}

func (l loans) isAtMaxOutOfService(lent *v1alpha1.BareMetalHost) bool {
	return l.guest != "" && l.outOfService >= l.maxOutOfService(lent)
}

// whyNoMore lets a guest take back what it has left, which puts that in service again.
func (l loans) whyNoMore(lent *v1alpha1.BareMetalHost) obstacle {
	switch most := int(lent.Spec.GuestLimits.MaxHosts); {
	case l.guest == "" || isOutOfService(lent, l.guest):
		return ""
	case l.isAtMaxOutOfService(lent):
		return atMaxOutOfService
	case most > 0 && l.held+l.outOfService >= most:
		return atMaxHosts
	}
	return ""
}

// takeOutOfService runs a change that leaves the server's host useless to others, unless that is beyond its owner's limit.
// It then says so instead. The count and the change are one step, because the servers of a bad image all fail at once.
func (r *reconciler) takeOutOfService(ctx context.Context, s *scope, change func() reconcile.Outcome) (_ reconcile.Outcome, refusal string) {
	if !isGuest(s.server) || isOutOfService(s.host, s.server.Namespace) {
		return change(), ""
	}
	r.guestLocks.LockKey(s.server.Namespace)
	defer func() { _ = r.guestLocks.UnlockKey(s.server.Namespace) }()
	for _, reader := range []client.Reader{r.Client, r.Live} {
		seen, err := r.readRack(ctx, reader, s.server)
		if err != nil {
			return reconcile.Failed(err), ""
		}
		if counted := seen.loans(nonePicked); counted.isAtMaxOutOfService(s.host) {
			return reconcile.Done(), fmt.Sprintf("this namespace has left %d hosts out of service, and the host's guestLimits.maxOutOfService is %d",
				counted.outOfService, counted.maxOutOfService(s.host))
		}
	}
	return change(), ""
}
