// Package instanceha watches the compute hosts of a region, and decides which have failed and what becomes of their instances.
// It has no Kubernetes client.
package instanceha

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
)

// Host is a compute host at one poll.
type Host struct {
	openstack.Service
	// Late is silent for half of staleAfter, and Stale for all of it.
	Late, Stale bool
}

// IsDisabledByAdmin reports whether someone has disabled the host who is neither an evacuation nor Nova, which does so
// when it loses libvirt.
func (h Host) IsDisabledByAdmin() bool {
	return h.Disabled && h.Owner == "" && !strings.HasPrefix(h.Reason, "AUTO: ")
}

// IsTaken reports whether an admin or an evacuation has disabled the host.
func (h Host) IsTaken() bool { return h.Owner != "" || h.IsDisabledByAdmin() }

// Objection is a reason not to act. The zero value is none.
type Objection struct {
	Reason, Message string
}

// View is what one poll showed. It never changes.
type View struct {
	// At is when the poll began, and Ended when it ended. They are zero before the first.
	At, Ended time.Time
	// Admin is the way to the cloud that the hosts are from.
	Admin *openstack.Admin
	// Err is why the poll failed. The hosts are then those of the last that did not.
	Err error
	// Hosts are in the order of their names.
	Hosts []Host
	// Doubt says that silence may not mean failure.
	Doubt Objection
	// Settled says that there has been no doubt for staleAfter. After an outage, healthy hosts come back one by one.
	Settled bool
}

// Host finds a host by its name.
func (v *View) Host(name string) (Host, bool) {
	at, found := slices.BinarySearchFunc(v.Hosts, name, func(h Host, name string) int { return cmp.Compare(h.Host, name) })
	if !found {
		return Host{}, false
	}
	return v.Hosts[at], true
}

// CanSchedule reports whether Nova could place an instance.
func (v *View) CanSchedule() bool {
	return v.Doubt.Reason != v1alpha1.ReasonSchedulersDown && v.Doubt.Reason != v1alpha1.ReasonConductorsDown
}

// Objection says why a stale host is not to be fenced on the view's evidence.
func (v *View) Objection(host Host) Objection {
	switch {
	case host.IsDisabledByAdmin():
		return Objection{v1alpha1.ReasonHostDisabled, "an admin has disabled it"}
	case host.IsTaken():
		return Objection{
			v1alpha1.ReasonHostTaken,
			"an evacuation that is elsewhere, or was deleted, has disabled it: enable it in Nova, or create a HostEvacuation",
		}
	case v.Doubt.Reason != "":
		return v.Doubt
	case !v.Settled:
		return Objection{v1alpha1.ReasonSettling, "after a start or an outage, every host has staleAfter to be heard"}
	}
	return Objection{}
}
