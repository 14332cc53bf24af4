package baremetal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/host"
	"github.com/ironstack/ironstack/internal/ironic"
	"github.com/ironstack/ironstack/internal/ironic/bmc"
	"github.com/ironstack/ironstack/internal/ironic/configdrive"
	"github.com/ironstack/ironstack/internal/reconcile"
)

// obstacle is why a host cannot be claimed, in words that follow a count. It is empty for one that can.
type obstacle string

const (
	notSelected   obstacle = "not selected"
	otherDomain   obstacle = "in another failure domain"
	inUse         obstacle = "in use"
	beingReleased obstacle = "being released"
	beingDeleted  obstacle = "being deleted"
	detached      obstacle = "detached"
	external      obstacle = "externally provisioned"
	paused        obstacle = "paused"
	setAside      obstacle = "set aside"
	inMaintenance obstacle = "in maintenance"
	occupied      obstacle = "occupied by an unknown system"
	notReady      obstacle = "not ready"
	othersData    obstacle = "holding data that another namespace has kept"
	reserved      obstacle = "reserved for another namespace's rollout"
	notInspected  obstacle = "of unknown hardware"
	otherArch     obstacle = "of another architecture"
	tooSmall      obstacle = "too small"
	lacksNIC      obstacle = "without the NICs of networkData"
	lacksHint     obstacle = "without the known root disk that keeping data needs: give a root device hint by serial number or WWN"
	lacksMedia    obstacle = "without the virtual media that a live ISO's config drive needs"
)

// whyWithheld is what an admin has done to keep a host from servers.
func whyWithheld(candidate *v1alpha1.BareMetalHost) obstacle {
	switch spec := candidate.Spec; {
	case !candidate.DeletionTimestamp.IsZero():
		return beingDeleted
	case spec.Detached:
		return detached
	case spec.ExternallyProvisioned:
		return external
	case host.IsPaused(candidate):
		return paused
	case host.ReadRecord(candidate).SetAside != "":
		return setAside
	case spec.Maintenance:
		return inMaintenance
	}
	return ""
}

// whyUnavailable is what keeps any server from a host.
func whyUnavailable(candidate *v1alpha1.BareMetalHost) obstacle {
	record, ready := host.ReadRecord(candidate), reconcile.Ready(candidate)
	switch withheld := whyWithheld(candidate); {
	case record.Claim != "" && !record.IsBeingReleased():
		return inUse
	case withheld != "":
		return withheld
	case record.IsBeingReleased() && isStuck(candidate):
		return notReady
	case record.IsBeingReleased():
		return beingReleased
	case record.MayHoldSystem():
		return occupied
	case record.State != v1alpha1.HostFree || ready == nil || ready.Status != metav1.ConditionTrue || ready.ObservedGeneration != candidate.Generation:
		return notReady
	}
	return ""
}

// isStuck reports whether a host's release waits for more than Ironic's work.
func isStuck(released *v1alpha1.BareMetalHost) bool {
	ready := reconcile.Ready(released)
	return ready != nil && !slices.Contains([]string{
		v1alpha1.ReasonReady, v1alpha1.ReasonInUse, v1alpha1.ReasonConnecting, v1alpha1.ReasonRegistering, v1alpha1.ReasonQueued,
		v1alpha1.ReasonReleasing, v1alpha1.ReasonPowerChangePending, v1alpha1.ReasonRetrying,
	}, ready.Reason)
}

// demand is what one server asks of a host.
type demand struct {
	server   *v1alpha1.BareMetalServer
	selector labels.Selector
	loans    loans
}

func newDemand(server *v1alpha1.BareMetalServer) (demand, error) {
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(server.Spec.HostSelector, &metav1.LabelSelector{}))
	return demand{server: server, selector: selector}, err
}

// group is the server's reuse group as hosts record it.
func (d demand) group() string {
	if d.server.Spec.ReuseGroup == "" {
		return ""
	}
	return d.server.Namespace + "/" + d.server.Spec.ReuseGroup
}

func (d demand) whyNot(candidate *v1alpha1.BareMetalHost) obstacle {
	if why := d.whyElsewhere(candidate); why != "" {
		return why
	}
	if why := whyUnavailable(candidate); why != "" {
		return why
	}
	if host.ReadRecord(candidate).IsReservedAgainst(d.server.Namespace) {
		return reserved
	}
	return cmp.Or(d.whyUnfit(candidate), d.loans.whyNoMore(candidate))
}

func (d demand) whyElsewhere(candidate *v1alpha1.BareMetalHost) obstacle {
	switch domain := d.server.Spec.FailureDomain; {
	case !d.selector.Matches(labels.Set(candidate.Labels)):
		return notSelected
	case domain != "" && candidate.Labels[v1alpha1.FailureDomainLabel] != domain:
		return otherDomain
	}
	return ""
}

func (d demand) whyUnfit(candidate *v1alpha1.BareMetalHost) obstacle {
	spec, record := d.server.Spec, host.ReadRecord(candidate)
	keptFor := record.DataKeptFor
	needs, has := cmp.Or(spec.Requirements, &v1alpha1.HostRequirements{}), candidate.Spec.Hardware
	switch architecture := ironic.Architecture(&candidate.Spec); {
	case keptFor != "" && keptFor != d.server.Namespace:
		return othersData
	case has == nil && needs.MinCPUs+needs.MinMemoryGiB != 0, needs.Architecture != "" && architecture == "":
		return notInspected
	case needs.Architecture != "" && needs.Architecture != architecture:
		return otherArch
	case has != nil && (has.CPU.Count < needs.MinCPUs || has.RAMMebibytes < int64(needs.MinMemoryGiB)<<10):
		return tooSmall
	case configdrive.MissingNIC(spec.NetworkData, &candidate.Spec) != "":
		return lacksNIC
	case (keptFor != "" || cleaningMode(d.server, candidate) == v1alpha1.CleaningNone) && !host.HasCertainRoot(&candidate.Spec, record):
		return lacksHint
	case isLiveISO(spec) && needsDrive(spec) && !hasVirtualMedia(candidate.Spec):
		return lacksMedia
	}
	return ""
}

func isLiveISO(spec v1alpha1.BareMetalServerSpec) bool {
	return spec.Image != nil && spec.Image.Format == v1alpha1.ImageFormatLiveISO
}

func needsDrive(spec v1alpha1.BareMetalServerSpec) bool {
	return !isLiveISO(spec) || spec.UserDataRef != nil || spec.NetworkData != nil || len(spec.MetaData) > 0
}

func hasVirtualMedia(spec v1alpha1.BareMetalHostSpec) bool {
	address, err := bmc.Parse(spec.BMC.Address)
	return err == nil && address.VirtualMedia
}

// choose returns the best of the hosts that fit, or says why there is none. Those that another server has just picked count as in use.
func (d demand) choose(candidates []*v1alpha1.BareMetalHost, isPicked func(*v1alpha1.BareMetalHost) bool) (best *v1alpha1.BareMetalHost, whyNone string) {
	counts, awaited := map[obstacle]int{}, ""
	for _, candidate := range candidates {
		why := d.whyNot(candidate)
		switch {
		case why == "" && isPicked(candidate):
			why = inUse
		case why == "" && (best == nil || d.compare(candidate, best) < 0):
			best = candidate
		case why == beingReleased && d.isOwn(candidate) && d.whyUnfit(candidate) == "":
			awaited = max(awaited, candidate.Name)
		}
		counts[why]++
	}
	switch {
	case awaited != "" && (best == nil || !d.isOwn(best)):
		return nil, "host " + awaited + " of this server's reuse group is being released"
	case best == nil:
		return nil, tally(len(candidates), counts)
	}
	return best, ""
}

func (d demand) isOwn(candidate *v1alpha1.BareMetalHost) bool {
	return d.group() != "" && host.ReadRecord(candidate).ReuseGroup == d.group()
}

// compare puts the group's own hosts first, and those that others may want back or that must be erased last, and otherwise the smallest first.
func (d demand) compare(a, b *v1alpha1.BareMetalHost) int {
	rank := func(candidate *v1alpha1.BareMetalHost) int {
		switch record := host.ReadRecord(candidate); {
		case d.isOwn(candidate):
			return 0
		case host.NeedsErase(candidate, record, d.server.Namespace):
			return 4
		case record.DataKeptFor != "":
			return 3
		case record.ReuseGroup != "":
			return 2
		}
		return 1
	}
	sizeA, sizeB := cmp.Or(a.Spec.Hardware, &v1alpha1.Hardware{}), cmp.Or(b.Spec.Hardware, &v1alpha1.Hardware{})
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(sizeA.RAMMebibytes, sizeB.RAMMebibytes),
		cmp.Compare(sizeA.CPU.Count, sizeB.CPU.Count), cmp.Compare(a.Name, b.Name))
}

func tally(total int, counts map[obstacle]int) string {
	var parts []string
	for _, why := range slices.SortedFunc(maps.Keys(counts), func(a, b obstacle) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[why], why))
	}
	if total == 1 {
		return "1 host: " + parts[0]
	}
	return fmt.Sprintf("%d hosts: %s", total, strings.Join(parts, ", "))
}
