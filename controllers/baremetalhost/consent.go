package baremetalhost

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/ironic"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// readConsent uses the consent up, whether or not anything asked for it: it must not lie in wait for a later system.
func (r *reconciler) readConsent(ctx context.Context, s *scope) reconcile.Outcome {
	consent, given := s.host.Annotations[v1alpha1.ConsentAnnotation]
	if !given {
		return reconcile.Done()
	}
	// The cache has no managed fields. A stale one does no harm, as the record is saved under the optimistic lock.
	live := &v1alpha1.BareMetalHost{}
	if err := r.APIReader.Get(ctx, client.ObjectKeyFromObject(s.host), live); err != nil {
		return reconcile.Failedf("reading who has set %s: %w", v1alpha1.ConsentAnnotation, err)
	}
	change, result := s.consented(consent)
	whyIgnored := ""
	switch {
	case isConsentInManifest(live):
		whyIgnored = "it came in a manifest, which may be applied again; use ironstack consent, or kubectl annotate"
	case change == nil:
		whyIgnored = fmt.Sprintf("%q counts only on a host that asks for it, and %q on a free one that has kept data",
			v1alpha1.ConsentToSystem, v1alpha1.ConsentToKeptData)
	}
	outcome := s.updateRecord(ctx, func(record *baremetal.Record) {
		delete(s.host.Annotations, v1alpha1.ConsentAnnotation)
		if whyIgnored == "" {
			change(record)
		}
	})
	switch {
	case !outcome.IsDone():
	case whyIgnored != "":
		s.Warningf("ConsentIgnored", "Removed %s: %s", v1alpha1.ConsentAnnotation, whyIgnored)
	default:
		s.serverMissing = false
		s.Eventf("Consented", "%s", result)
	}
	return outcome
}

// isConsentInManifest reports whether the annotation was applied, by the API server, by kubectl or by Helm, or came with a
// new or replaced host.
func isConsentInManifest(host *v1alpha1.BareMetalHost) bool {
	const helmRelease = "meta.helm.sh/release-name"
	isNew := baremetal.ReadRecord(host).BMC == ""
	return slices.ContainsFunc(host.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		owns := func(field string) bool {
			return entry.FieldsV1 != nil && strings.Contains(entry.FieldsV1.GetRawString(), `"f:`+field+`"`)
		}
		applies := entry.Operation == metav1.ManagedFieldsOperationApply || entry.Manager == "kubectl-replace" ||
			owns(corev1.LastAppliedConfigAnnotation) || owns(helmRelease)
		return owns(v1alpha1.ConsentAnnotation) && (applies || isNew && owns("ironicRef"))
	})
}

// consented returns what a consent would do to the record now, or nil.
func (s *scope) consented(consent string) (change func(*baremetal.Record), result string) {
	spec, record := s.host.Spec, s.record
	keepsDisks, isUnclaimed := spec.AutomatedCleaningMode == v1alpha1.CleaningNone, record.Claim == ""
	isUnaccounted := s.serverMissing || s.isReleaseUnasked() ||
		isUnclaimed && !record.IsBeingReleased() &&
			(record.State == baremetal.Unseen || record.State == v1alpha1.HostChecking || record.MayHoldSystem())
	mode := v1alpha1.CleaningMetadata
	if keepsDisks {
		mode = v1alpha1.CleaningNone
	}
	giveUp := func(record *baremetal.Record) {
		record.Unclaim()
		record.StartRelease(mode)
		record.ConsentedUID = string(s.host.UID)
	}
	switch {
	case spec.ExternallyProvisioned, spec.Detached:
	case consent == v1alpha1.ConsentToKeptData && record.State == v1alpha1.HostFree && isUnclaimed && !keepsDisks:
		return giveUp, "The data that the host has kept is given up"
	case consent != v1alpha1.ConsentToSystem:
	case isUnaccounted && keepsDisks:
		return giveUp, "The host's system is given up, and its automatedCleaningMode keeps the disks as they are"
	case isUnaccounted:
		return giveUp, "All that the host holds is given up"
	case record.State == v1alpha1.HostDeploying && s.node != nil && s.node.State == ironic.Manageable:
		// With no attempt on record, the deploy starts anew.
		return func(record *baremetal.Record) { record.Enter(v1alpha1.HostDeploying) }, "The deploy starts anew"
	}
	return nil, ""
}
