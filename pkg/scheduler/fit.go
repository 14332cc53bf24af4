// Package scheduler chooses the host for a BareMetalServer, or says why there is none. It calls nothing.
package scheduler

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
	"github.com/ironstack/ironstack/pkg/ironic/configdrive"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Obstacle is why a host cannot be claimed, in words that follow a count. It is empty for one that can.
type Obstacle string

// The obstacles.
const (
	notSelected   Obstacle = "not selected"
	otherDomain   Obstacle = "in another failure domain"
	inUse         Obstacle = "in use"
	beingReleased Obstacle = "being released"
	beingDeleted  Obstacle = "being deleted"
	detached      Obstacle = "detached"
	external      Obstacle = "externally provisioned"
	paused        Obstacle = "paused"
	SetAside      Obstacle = "set aside"
	inMaintenance Obstacle = "in maintenance"
	Occupied      Obstacle = "occupied by an unknown system"
	NotReady      Obstacle = "not ready"
	OthersData    Obstacle = "holding data that another namespace has kept"
	reserved      Obstacle = "reserved for another namespace's rollout"
	notInspected  Obstacle = "of unknown hardware"
	otherArch     Obstacle = "of another architecture"
	tooSmall      Obstacle = "too small"
	lacksNIC      Obstacle = "without the NICs of networkData"
	lacksHint     Obstacle = "without the known root disk that keeping data needs: give a root device hint by serial number or WWN"
	lacksMedia    Obstacle = "without the virtual media that a live ISO's config drive needs"
)

// WhyWithheld is what an admin has done to keep a host from servers.
func WhyWithheld(candidate *v1alpha1.BareMetalHost) Obstacle {
	switch spec := candidate.Spec; {
	case !candidate.DeletionTimestamp.IsZero():
		return beingDeleted
	case spec.Detached:
		return detached
	case spec.ExternallyProvisioned:
		return external
	case baremetal.IsPaused(candidate):
		return paused
	case baremetal.ReadRecord(candidate).SetAside != "":
		return SetAside
	case spec.Maintenance:
		return inMaintenance
	}
	return ""
}

// WhyUnavailable is what keeps any server from a host.
func WhyUnavailable(candidate *v1alpha1.BareMetalHost) Obstacle {
	record, ready := baremetal.ReadRecord(candidate), reconcile.Ready(candidate)
	switch withheld := WhyWithheld(candidate); {
	case record.Claim != "" && !record.IsBeingReleased():
		return inUse
	case withheld != "":
		return withheld
	case record.IsBeingReleased() && IsStuck(candidate):
		return NotReady
	case record.IsBeingReleased():
		return beingReleased
	case record.MayHoldSystem():
		return Occupied
	case record.State != v1alpha1.HostFree || ready == nil || ready.Status != metav1.ConditionTrue ||
		ready.ObservedGeneration != candidate.Generation:
		return NotReady
	}
	return ""
}

// IsStuck reports whether a host's release waits for more than Ironic's work.
func IsStuck(released *v1alpha1.BareMetalHost) bool {
	ready := reconcile.Ready(released)
	return ready != nil && !slices.Contains([]string{
		v1alpha1.ReasonReady, v1alpha1.ReasonInUse, v1alpha1.ReasonConnecting, v1alpha1.ReasonRegistering, v1alpha1.ReasonQueued,
		v1alpha1.ReasonReleasing, v1alpha1.ReasonPowerChangePending, v1alpha1.ReasonRetrying,
	}, ready.Reason)
}

// Demand is what one server asks of a host.
type Demand struct {
	Server   *v1alpha1.BareMetalServer
	selector labels.Selector
	Loans    Loans
}

// NewDemand fails if the server's hostSelector is not valid.
func NewDemand(server *v1alpha1.BareMetalServer) (Demand, error) {
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(server.Spec.HostSelector, &metav1.LabelSelector{}))
	return Demand{Server: server, selector: selector}, err
}

// Group is the server's reuse group as hosts record it.
func (d Demand) Group() string {
	if d.Server.Spec.ReuseGroup == "" {
		return ""
	}
	return d.Server.Namespace + "/" + d.Server.Spec.ReuseGroup
}

func (d Demand) whyNot(candidate *v1alpha1.BareMetalHost) Obstacle {
	if why := d.WhyElsewhere(candidate); why != "" {
		return why
	}
	if why := WhyUnavailable(candidate); why != "" {
		return why
	}
	if baremetal.ReadRecord(candidate).IsReservedAgainst(d.Server.Namespace) {
		return reserved
	}
	return cmp.Or(d.WhyUnfit(candidate), d.Loans.whyNoMore(candidate))
}

// WhyElsewhere says why a host is outside the server's selector or failure domain.
func (d Demand) WhyElsewhere(candidate *v1alpha1.BareMetalHost) Obstacle {
	switch domain := d.Server.Spec.FailureDomain; {
	case !d.selector.Matches(labels.Set(candidate.Labels)):
		return notSelected
	case domain != "" && candidate.Labels[v1alpha1.FailureDomainLabel] != domain:
		return otherDomain
	}
	return ""
}

// WhyUnfit says why a host's hardware or data does not suit the server.
func (d Demand) WhyUnfit(candidate *v1alpha1.BareMetalHost) Obstacle {
	spec, record := d.Server.Spec, baremetal.ReadRecord(candidate)
	keptFor := record.DataKeptFor
	needs, has := cmp.Or(spec.Requirements, &v1alpha1.HostRequirements{}), candidate.Spec.Hardware
	switch architecture := ironic.Architecture(&candidate.Spec); {
	case keptFor != "" && keptFor != d.Server.Namespace:
		return OthersData
	case has == nil && needs.MinCPUs+needs.MinMemoryGiB != 0, needs.Architecture != "" && architecture == "":
		return notInspected
	case needs.Architecture != "" && needs.Architecture != architecture:
		return otherArch
	case has != nil && (has.CPU.Count < needs.MinCPUs || has.RAMMebibytes < int64(needs.MinMemoryGiB)<<10):
		return tooSmall
	case configdrive.MissingNIC(spec.NetworkData, &candidate.Spec) != "":
		return lacksNIC
	case (keptFor != "" || CleaningMode(d.Server, candidate) == v1alpha1.CleaningNone) &&
		!baremetal.HasCertainRoot(&candidate.Spec, record):
		return lacksHint
	case IsLiveISO(spec) && NeedsDrive(spec) && !hasVirtualMedia(candidate.Spec):
		return lacksMedia
	}
	return ""
}

// IsLiveISO reports whether a server boots an image without writing it to a disk.
func IsLiveISO(spec v1alpha1.BareMetalServerSpec) bool {
	return spec.Image != nil && spec.Image.Format == v1alpha1.ImageFormatLiveISO
}

// NeedsDrive reports whether a server gets a config drive.
func NeedsDrive(spec v1alpha1.BareMetalServerSpec) bool {
	return !IsLiveISO(spec) || spec.UserDataRef != nil || spec.NetworkData != nil || len(spec.MetaData) > 0
}

func hasVirtualMedia(spec v1alpha1.BareMetalHostSpec) bool {
	address, err := bmc.Parse(spec.BMC.Address)
	return err == nil && address.VirtualMedia
}

// Choose returns the best of the hosts that fit, or says why there is none. Those that another server has just picked count as in use.
func (d Demand) Choose(
	candidates []*v1alpha1.BareMetalHost, isPicked func(*v1alpha1.BareMetalHost) bool,
) (best *v1alpha1.BareMetalHost, whyNone string) {
	counts, awaited := map[Obstacle]int{}, ""
	for _, candidate := range candidates {
		why := d.whyNot(candidate)
		switch {
		case why == "" && isPicked(candidate):
			why = inUse
		case why == "" && (best == nil || d.compare(candidate, best) < 0):
			best = candidate
		case why == beingReleased && d.isOwn(candidate) && d.WhyUnfit(candidate) == "":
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

func (d Demand) isOwn(candidate *v1alpha1.BareMetalHost) bool {
	return d.Group() != "" && baremetal.ReadRecord(candidate).ReuseGroup == d.Group()
}

// compare puts the group's own hosts first, and those that others may want back or that must be erased last, and
// otherwise the smallest first.
func (d Demand) compare(a, b *v1alpha1.BareMetalHost) int {
	rank := func(candidate *v1alpha1.BareMetalHost) int {
		switch record := baremetal.ReadRecord(candidate); {
		case d.isOwn(candidate):
			return 0
		case baremetal.NeedsErase(candidate, record, d.Server.Namespace):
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

func tally(total int, counts map[Obstacle]int) string {
	var parts []string
	for _, why := range slices.SortedFunc(maps.Keys(counts), func(a, b Obstacle) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	}) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[why], why))
	}
	if total == 1 {
		return "1 host: " + parts[0]
	}
	return fmt.Sprintf("%d hosts: %s", total, strings.Join(parts, ", "))
}

// CleaningMode is what the server's release erases. Data that came with the host goes only on the server's own word.
func CleaningMode(server *v1alpha1.BareMetalServer, held *v1alpha1.BareMetalHost) v1alpha1.CleaningMode {
	mode := server.Spec.AutomatedCleaningMode
	hostMode := held.Spec.AutomatedCleaningMode
	hasKeptData := baremetal.ReadRecord(held).DataKeptFor != ""
	switch {
	case hostMode == v1alpha1.CleaningNone:
		return v1alpha1.CleaningNone
	case mode != "":
	case !hasKeptData:
		mode = cmp.Or(hostMode, v1alpha1.CleaningRootDisk)
	case server.Spec.Adopt != nil || IsLiveISO(server.Spec):
		// No disk was written for this server.
		return v1alpha1.CleaningNone
	default:
		mode = v1alpha1.CleaningRootDisk
	}
	if reconcile.AnnotationIsTrue(server, v1alpha1.RepairedAnnotation) {
		return baremetal.Gentler(mode, v1alpha1.CleaningRootDisk)
	}
	return mode
}
