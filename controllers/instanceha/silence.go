package instanceha

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/evacuations"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const createTimeout = 15 * time.Second

// history is what evacuations a host has.
type history struct {
	open *v1alpha1.HostEvacuation
	// lastOver is the newest that is over, or is of an earlier host of that name.
	lastOver *v1alpha1.HostEvacuation
}

func historiesOf(listed []v1alpha1.HostEvacuation, view *instanceha.View) map[string]history {
	slices.SortFunc(listed, func(a, b v1alpha1.HostEvacuation) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	byHost := map[string]history{}
	for i := range listed {
		each := &listed[i]
		known, record := byHost[string(each.Spec.Host)], evacuations.ReadRecord(each)
		if host, _ := view.Host(string(each.Spec.Host)); record.Phase().IsOver() || !record.Concerns(host.ID) {
			known.lastOver = each
		} else if known.open == nil || record.HasBegun() {
			known.open = each
		}
		byHost[string(each.Spec.Host)] = known
	}
	return byHost
}

// answerSilence makes an evacuation for each stale host that nothing speaks against, and says of each silent host what is done.
func (r *reconciler) answerSilence(ctx context.Context, s *scope) reconcile.Outcome {
	listed, err := evacuations.Of(ctx, r.Client, s.key)
	if err != nil {
		return reconcile.Failed(err)
	}
	// An API server that is cut off must show as a reason, and not as a pass that hangs.
	ctx, cancel := context.WithTimeout(ctx, createTimeout)
	defer cancel()
	histories, outcome := historiesOf(listed, s.view), reconcile.Done()
	var notes []v1alpha1.HostNote
	for _, host := range s.view.Hosts {
		known := histories[host.Host]
		if !host.Late && !host.ForcedDown && known.open == nil {
			continue
		}
		objection, declined := cmp.Or(s.standing, s.view.Objection(host)), false
		switch {
		case known.open != nil:
			objection, declined = progressOf(known.open)
		case !host.Late:
			objection = instanceha.Objection{Reason: v1alpha1.ReasonHostForcedDown, Message: "it is forced down, and sends heartbeats"}
		case !host.Stale:
			objection = instanceha.Objection{Reason: v1alpha1.ReasonLate}
		case objection.Reason != "":
			objection, declined = s.objectionTo(host), true
		default:
			made := newEvacuation(s.Object, host, known.lastOver)
			objection, _ = progressOf(made)
			if err := r.Client.Create(ctx, made); client.IgnoreAlreadyExists(err) != nil {
				outcome = reconcile.Failedf("creating HostEvacuation %s: %w", made.Name, err)
				objection, declined = instanceha.Objection{
					Reason: v1alpha1.ReasonKubernetesUnavailable, Message: "its HostEvacuation could not be created",
				}, true
			} else if err == nil {
				s.Warningf("HostFailed",
					"Host %s has sent no heartbeat for %s: see HostEvacuation %s", host.Host, s.Object.Spec.StaleAfter, made.Name)
			}
		}
		notes = append(notes, v1alpha1.HostNote{Host: host.Host, Reason: objection.Reason, Message: objection.Message})
		if declined {
			s.declined = append(s.declined, notes[len(notes)-1])
		}
	}
	s.reportSilence(notes)
	return outcome
}

// objectionTo gives a dry run as the reason only for a host that would be fenced without it.
func (s *scope) objectionTo(host instanceha.Host) instanceha.Objection {
	if own := s.view.Objection(host); own.Reason != "" {
		return own
	}
	return instanceha.Objection{Reason: s.standing.Reason, Message: "it would be fenced and evacuated, but " + s.standing.Message}
}

// progressOf says how an evacuation stands, and whether it declines to go on.
func progressOf(open *v1alpha1.HostEvacuation) (note instanceha.Objection, declined bool) {
	if ready := reconcile.Ready(open); ready != nil && slices.Contains([]string{
		v1alpha1.ReasonNotEvacuable, v1alpha1.ReasonListingFailed, v1alpha1.ReasonNoFenceDevice, v1alpha1.ReasonFenceFailed,
		v1alpha1.ReasonHostAlive,
		v1alpha1.ReasonEvacuationFailed,
	}, ready.Reason) {
		return instanceha.Objection{Reason: ready.Reason, Message: "see HostEvacuation " + open.Name}, true
	}
	return instanceha.Objection{Reason: v1alpha1.ReasonEvacuating, Message: "see HostEvacuation " + open.Name}, false
}

var unfitForName = regexp.MustCompile(`[^a-z0-9]+`)

// newEvacuation names an evacuation after its failure, so that a stale cache cannot make a second.
func newEvacuation(owner *v1alpha1.InstanceHA, host instanceha.Host, previous *v1alpha1.HostEvacuation) *v1alpha1.HostEvacuation {
	const longestHost = 40
	var after types.UID
	if previous != nil {
		after = previous.UID
	}
	short, _, _ := strings.Cut(strings.ToLower(host.Host), ".")
	short = unfitForName.ReplaceAllString(short, "-")
	failure := sha256.Sum256(fmt.Appendf(nil, "%s %d %s", host.ID, host.Updated.Unix(), after))
	labels := map[string]string{v1alpha1.InstanceHALabel: owner.Name}
	if filter, found := owner.Labels[clusterv1.WatchLabel]; found {
		labels[clusterv1.WatchLabel] = filter
	}
	return &v1alpha1.HostEvacuation{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: owner.Namespace, Name: fmt.Sprintf("%s-%.*s-%.3x", owner.Name, longestHost, short, failure), Labels: labels,
		},
		Spec: v1alpha1.HostEvacuationSpec{
			InstanceHARef: v1alpha1.LocalReference{Name: v1alpha1.ObjectName(owner.Name)},
			Host:          v1alpha1.ComputeHostName(host.Host), Trigger: v1alpha1.TriggerStaleness,
		},
	}
}
