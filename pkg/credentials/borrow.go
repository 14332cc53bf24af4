package credentials

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// borrower is a holder that has asked for an identity, with or without success.
type borrower struct {
	identity string
	wake     func()
}

// LentSecret returns the key of an identity's Secret.
func LentSecret(identity *v1alpha1.OpenStackClusterIdentity) client.ObjectKey {
	return secretKey(identity.Spec.SecretRef.Namespace, identity.Spec.SecretRef.Name)
}

// borrow returns an identity's credentials. It runs in every pass, so a namespace that is no longer selected loses them at once.
func (c *Connector) borrow(ctx context.Context, namespace string, ref v1alpha1.OpenStackIdentityReference) parsed {
	identity, outcome := c.identity(ctx, ref.Name)
	if !outcome.IsDone() {
		return parsed{outcome: outcome}
	}
	switch admitted, err := c.Admits(ctx, identity, namespace); {
	case err != nil:
		return parsed{outcome: reconcile.Failed(err)}
	case !admitted:
		return parsed{outcome: reconcile.Blocked(v1alpha1.ReasonNamespaceNotAdmitted,
			"identityRef: the namespaceSelector of OpenStackClusterIdentity %s does not select namespace %s", ref.Name, namespace)}
	}
	found := c.credentials(ctx, LentSecret(identity), reading{ref: ref})
	if found.outcome.Reason() == v1alpha1.ReasonCredentialsNotFound {
		found.outcome = reconcile.Blocked(v1alpha1.ReasonCredentialsNotFound, "%s does not exist", describe(ref))
	}
	return found
}

// IsLentTo reports whether a namespace gets credentials from an identity.
func (c *Connector) IsLentTo(ctx context.Context, ref v1alpha1.OpenStackIdentityReference, namespace string) bool {
	return c.borrow(ctx, namespace, ref).outcome.IsDone()
}

// describe names the Secret that a reference leads to, in its user's terms.
func describe(ref v1alpha1.OpenStackIdentityReference) string {
	if ref.Type == v1alpha1.IdentityCluster {
		return "the Secret of OpenStackClusterIdentity " + string(ref.Name)
	}
	return "Secret " + string(ref.Name)
}

func (c *Connector) identity(ctx context.Context, name v1alpha1.ObjectName) (*v1alpha1.OpenStackClusterIdentity, reconcile.Outcome) {
	if !c.Lends {
		return nil, reconcile.Blocked(v1alpha1.ReasonCredentialsNotFound,
			"identityRef.type: a manager that runs with --namespace reads no OpenStackClusterIdentity: use a Secret")
	}
	identity := &v1alpha1.OpenStackClusterIdentity{}
	err := c.Client.Get(ctx, client.ObjectKey{Name: string(name)}, identity)
	if apierrors.IsNotFound(err) {
		return nil, reconcile.Blocked(v1alpha1.ReasonCredentialsNotFound, "OpenStackClusterIdentity %s does not exist", name)
	} else if err != nil {
		return nil, reconcile.Failedf("reading OpenStackClusterIdentity %s: %w", name, err)
	}
	return identity, reconcile.Done()
}

// Admits reports whether an identity selects the named namespace.
func (c *Connector) Admits(ctx context.Context, identity *v1alpha1.OpenStackClusterIdentity, name string) (bool, error) {
	namespace := reconcile.NamespaceMetadata()
	if err := c.Client.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	return identity.Admits(namespace), nil
}

// MayAdopt says whether a holder may take over what has no mark. In a shared project, that may be anyone's.
func (c *Connector) MayAdopt(ctx context.Context, ref v1alpha1.OpenStackIdentityReference) reconcile.Outcome {
	if ref.Type != v1alpha1.IdentityCluster {
		return reconcile.Done()
	}
	identity, outcome := c.identity(ctx, ref.Name)
	if outcome.IsDone() && !identity.Spec.AllowAdoption {
		return reconcile.Blocked(v1alpha1.ReasonAdoptionRefused, "OpenStackClusterIdentity %s does not set allowAdoption", ref.Name)
	}
	return outcome
}

// WakeBorrowers wakes those of an identity, and those in a namespace. Either name may be empty.
func (c *Connector) WakeBorrowers(identity, namespace string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for holder, each := range c.borrowers {
		if each.identity == identity || holder.Namespace == namespace {
			each.wake()
		}
	}
}

// noteBorrower keeps the holder among the borrowers for as long as its reference is to an identity.
func (c *Connector) noteBorrower(holder openstack.ObjectRef, ref v1alpha1.OpenStackIdentityReference, wake func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.borrowers, holder)
	if ref.Type == v1alpha1.IdentityCluster {
		c.borrowers[holder] = borrower{string(ref.Name), wake}
	}
}

// IsLent reports whether an identity names a Secret.
func IsLent(ctx context.Context, cache client.Reader, secret client.ObjectKey) (bool, error) {
	var lenders v1alpha1.OpenStackClusterIdentityList
	err := cache.List(ctx, &lenders, client.UnsafeDisableDeepCopy)
	return slices.ContainsFunc(lenders.Items, func(each v1alpha1.OpenStackClusterIdentity) bool { return LentSecret(&each) == secret }), err
}
