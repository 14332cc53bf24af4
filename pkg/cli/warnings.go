package cli

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
)

// warnOfMove names what clusterctl would leave behind without a word, or stop at.
func (s Scope) warnOfMove(ctx context.Context) error {
	objects, err := s.list(ctx, allKinds()...)
	if err != nil {
		return err
	}
	seen := sets.New[client.ObjectKey]()
	for _, object := range objects {
		if object.GetDeletionTimestamp() != nil {
			s.note("Warning: %s is being deleted, so a move would fail: resume, and let that end first.", nameOf(object))
		}
		s.warnOfOwner(nameOf(object), object)
		if claim, isClaim := object.(*ipamv1.IPAddressClaim); isClaim {
			s.warnOfClaim(claim)
		}
		for _, name := range credentials.AllSecretsOf(object) {
			if key := (client.ObjectKey{Namespace: object.GetNamespace(), Name: name}); !seen.Has(key) {
				seen.Insert(key)
				if err := s.warnOfSecret(ctx, key); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s Scope) warnOfClaim(claim *ipamv1.IPAddressClaim) {
	if _, labelled := claim.Labels[clusterctlv1.ClusterctlMoveHierarchyLabel]; !labelled && len(claim.OwnerReferences) == 0 {
		s.note("Warning: clusterctl will not move %s, which has no owner and lacks the label %s.",
			nameOf(claim), clusterctlv1.ClusterctlMoveHierarchyLabel)
	}
	if pool := claim.Spec.PoolRef; pool.APIGroup != v1alpha1.Group {
		s.note("Warning: %s may be unpaused when clusterctl deletes it. "+
			"If a %s keeps its addresses outside Kubernetes, stop its provider here first.", nameOf(claim), pool.Kind)
	}
}

func (s Scope) warnOfSecret(ctx context.Context, key client.ObjectKey) error {
	secret := credentials.SecretMetadata()
	if err := s.Client.Get(ctx, key, secret); apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return nil
	} else if err != nil {
		return err
	}
	if _, labelled := secret.Labels[clusterctlv1.ClusterctlMoveLabel]; !labelled && len(secret.OwnerReferences) == 0 {
		s.note("Warning: clusterctl will not move Secret %s, which lacks the label %s: copy it yourself.",
			key, clusterctlv1.ClusterctlMoveLabel)
	}
	s.warnOfOwner("Secret "+key.String(), secret)
	return nil
}

func (s Scope) warnOfOwner(name string, object client.Object) {
	owners := object.GetOwnerReferences()
	if at := slices.IndexFunc(owners, isStranger); at >= 0 {
		s.note("Warning: clusterctl will not move %s unless it moves its owner, %s %s.", name, owners[at].Kind, owners[at].Name)
	}
}

// isStranger reports whether an owner is of a kind that neither Cluster API nor a provider brings.
func isStranger(owner metav1.OwnerReference) bool {
	return !strings.Contains(owner.APIVersion, clusterv1.GroupVersion.Group+"/")
}
