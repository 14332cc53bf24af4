package scheduler

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Rack is the hosts of one namespace, as a server of the same or of another sees them. They must not be changed.
type Rack struct {
	Hosts []v1alpha1.BareMetalHost
	User  metav1.Object
}

// Loans counts what a guest namespace has of a rack. The zero value is that of the rack's owner, who has no limit.
type Loans struct {
	guest string
	// lent are the hosts that admit the guest, held those that its servers have, and OutOfService those that it has left useless to others.
	lent, held, OutOfService int
}

// CountLoans counts the hosts that a server of the guest has just picked as held.
func (k Rack) CountLoans(isPicked func(*v1alpha1.BareMetalHost) bool) (counted Loans) {
	for i := range k.Hosts {
		each := &k.Hosts[i]
		if each.Namespace == k.User.GetName() {
			return Loans{}
		}
		counted.guest = k.User.GetName()
		if each.Admits(k.User) {
			counted.lent++
		}
		if IsOutOfService(each, counted.guest) {
			counted.OutOfService++
		} else if baremetal.ReadRecord(each).Server().Namespace == counted.guest || isPicked(each) {
			counted.held++
		}
	}
	return counted
}

// NonePicked is for a count or a choice that ignores what other servers are about to claim.
func NonePicked(*v1alpha1.BareMetalHost) bool { return false }

// IsOutOfService reports whether a guest has left a host such that no other namespace can have it.
func IsOutOfService(lent *v1alpha1.BareMetalHost, guest string) bool {
	record, ready := baremetal.ReadRecord(lent), reconcile.Ready(lent)
	switch {
	case record.SetAside != "":
		return cmp.Or(record.Server().Namespace, record.UsedBy) == guest || strings.Contains(record.SetAside, FailedUnder(guest))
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

// MaxOutOfService returns the host's own limit, or else a third of the hosts that are lent.
func (l Loans) MaxOutOfService(lent *v1alpha1.BareMetalHost) int {
	return cmp.Or(int(lent.Spec.GuestLimits.MaxOutOfService), max(leastOutOfService, l.lent/3))
}

// IsAtMaxOutOfService reports whether the guest may leave no further host out of service.
func (l Loans) IsAtMaxOutOfService(lent *v1alpha1.BareMetalHost) bool {
	return l.guest != "" && l.OutOfService >= l.MaxOutOfService(lent)
}

// whyNoMore lets a guest take back what it has left, which puts that in service again.
func (l Loans) whyNoMore(lent *v1alpha1.BareMetalHost) Obstacle {
	switch most := int(lent.Spec.GuestLimits.MaxHosts); {
	case l.guest == "" || IsOutOfService(lent, l.guest):
		return ""
	case l.IsAtMaxOutOfService(lent):
		return atMaxOutOfService
	case most > 0 && l.held+l.OutOfService >= most:
		return atMaxHosts
	}
	return ""
}

const (
	// leastOutOfService lets a guest of a small rack move on from a host that is broken.
	leastOutOfService = 2

	atMaxHosts        Obstacle = "beyond this namespace's guestLimits.maxHosts"
	atMaxOutOfService Obstacle = "withheld until their owner takes back the hosts that this namespace has left occupied, " +
		"set aside or reserved (guestLimits.maxOutOfService)"
)

// FailedUnder returns the part of a host's set-aside reason that blames a namespace's server.
func FailedUnder(namespace string) string { return "failed under BareMetalServer " + namespace + "/" }

// IsGuest reports whether a server borrows the hosts of another namespace.
func IsGuest(server *v1alpha1.BareMetalServer) bool { return HostNamespace(server) != server.Namespace }

// HostNamespace returns where a server looks for hosts.
func HostNamespace(server *v1alpha1.BareMetalServer) string {
	return cmp.Or(string(server.Spec.HostNamespace), server.Namespace)
}

// Candidates returns the hosts that a server may know of, at least one.
func (k Rack) Candidates(server *v1alpha1.BareMetalServer) (candidates []*v1alpha1.BareMetalHost, outcome reconcile.Outcome) {
	place, name := HostNamespace(server), string(server.Spec.HostName)
	for i := range k.Hosts {
		if each := &k.Hosts[i]; (name == "" || name == each.Name) && each.Admits(k.User) {
			candidates = append(candidates, each)
		}
	}
	if len(candidates) > 0 {
		return candidates, reconcile.Done()
	}
	missing := strings.TrimSpace("namespace " + place + " has no host " + name)
	if IsGuest(server) {
		missing += " with " + server.Namespace + " in its allowedNamespaces"
	}
	return nil, reconcile.Waiting(v1alpha1.ReasonNoHostAvailable, "%s", missing)
}
