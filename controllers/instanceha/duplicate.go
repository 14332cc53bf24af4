package instanceha

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// fingerprints rest on services' UUIDs, which no other cloud has, and only an admin of this one can know.
// There are several, so that two lists still meet when a host has come or gone between them.
func fingerprints(view *instanceha.View) (prints []string) {
	const most = 4
	for _, host := range view.Hosts {
		prints = append(prints, fmt.Sprintf("%.8x", sha256.Sum256([]byte(host.ID))))
	}
	slices.Sort(prints)
	return prints[:min(len(prints), most)]
}

// findDuplicate has the newer of two InstanceHAs for one region stand back. It says so in an annotation, because a dedicated
// pod sees no other.
func (m *inManager) findDuplicate(ctx context.Context, s *scope) reconcile.Outcome {
	var all v1alpha1.InstanceHAList
	if err := m.Client.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return reconcile.Failedf("listing the InstanceHAs: %w", err)
	}
	return s.SaveAnnotations(ctx, map[string]string{v1alpha1.DuplicateOfAnnotation: olderDuplicate(s.Object, all.Items)})
}

// olderDuplicate keeps to the one that was found before while a status is missing.
func olderDuplicate(own *v1alpha1.InstanceHA, all []v1alpha1.InstanceHA) (duplicate string) {
	for i := range all {
		other := &all[i]
		name, ours, theirs := client.ObjectKeyFromObject(other).String(), own.Status.Fingerprints, other.Status.Fingerprints
		same := slices.ContainsFunc(ours, func(each string) bool { return slices.Contains(theirs, each) })
		if len(ours) == 0 || len(theirs) == 0 {
			same = own.Annotations[v1alpha1.DuplicateOfAnnotation] == name
		}
		order := cmp.Or(other.CreationTimestamp.Compare(own.CreationTimestamp.Time),
			cmp.Compare(name, client.ObjectKeyFromObject(own).String()))
		if same && order < 0 && !other.Spec.DryRun {
			duplicate = max(duplicate, name)
		}
	}
	return duplicate
}
