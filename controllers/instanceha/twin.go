package instanceha

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// fingerprint rests on a service's UUID, which no other cloud has, and only an admin of this one can know.
func fingerprint(view *instanceha.View) string {
	if len(view.Hosts) == 0 {
		return ""
	}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(view.Hosts[0].ID)))
}

// findTwin has the newer of two InstanceHAs for one region stand back. It says so in an annotation, because a dedicated pod sees no other.
func (m *inManager) findTwin(ctx context.Context, s *scope) reconcile.Outcome {
	var all v1alpha1.InstanceHAList
	if err := m.Client.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return reconcile.Failed(fmt.Errorf("listing the InstanceHAs: %w", err))
	}
	if reconcile.Annotate(s.Object, map[string]string{v1alpha1.DuplicateOfAnnotation: olderTwin(s.Object, all.Items)}) {
		if err := s.Save(ctx); err != nil {
			return reconcile.Failed(err)
		}
	}
	return reconcile.Done()
}

// olderTwin keeps to the one that was found before while a status is missing.
func olderTwin(own *v1alpha1.InstanceHA, all []v1alpha1.InstanceHA) (twin string) {
	for i := range all {
		other := &all[i]
		name, ours, theirs := client.ObjectKeyFromObject(other).String(), own.Status.Fingerprint, other.Status.Fingerprint
		same := ours == theirs
		if ours == "" || theirs == "" {
			same = own.Annotations[v1alpha1.DuplicateOfAnnotation] == name
		}
		order := cmp.Or(other.CreationTimestamp.Compare(own.CreationTimestamp.Time), cmp.Compare(name, client.ObjectKeyFromObject(own).String()))
		if same && order < 0 && !other.Spec.DryRun {
			twin = max(twin, name)
		}
	}
	return twin
}
