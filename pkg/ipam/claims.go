// Package ipam claims addresses from any Cluster API pool, and gives them back.
package ipam

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Neither an IPAddress nor the arrival of Cluster API wakes a claim's owner.
const addressRecheckInterval, releaseRecheckInterval, installRecheckInterval = time.Second, 5 * time.Second, 10 * time.Second

// Claim is one address that an object wants.
type Claim struct {
	Owner client.Object
	// Mark is the owner's. A part of it is in the claim's name, so a later object of the same name never gets a retained address.
	Mark string
	// Suffix tells the owner's claims apart.
	Suffix string
	Pool   v1alpha1.PoolReference
}

// Key names the IPAddressClaim.
func (c Claim) Key() client.ObjectKey {
	suffix, name := fmt.Sprintf("-%.8s-%s", c.Mark, c.Suffix), c.Owner.GetName()
	name = strings.TrimRight(name[:min(len(name), validation.DNS1123SubdomainMaxLength-len(suffix))], ".")
	return client.ObjectKey{Namespace: c.Owner.GetNamespace(), Name: name + suffix}
}

// Lease is a pool's answer. Gateway may be zero.
type Lease struct {
	Address netip.Prefix
	Gateway netip.Addr
}

// Claims keeps the IPAddressClaims of one kind of owner. That kind's controller must have it as a source.
type Claims struct {
	reconcile.Shared
	changes source.Source
	// watch starts with the first claim, because servers work without Cluster API.
	watch func() error
}

// +kubebuilder:rbac:groups=ipam.cluster.x-k8s.io,resources=ipaddressclaims,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=ipam.cluster.x-k8s.io,resources=ipaddresses,verbs=list;watch

// NewClaims returns the claims of the owner's kind.
func NewClaims(shared reconcile.Shared, owner client.Object) *Claims {
	return &Claims{Shared: shared, changes: shared.On(&ipamv1.IPAddressClaim{}, wakeOwner(owner))}
}

// Start implements controller-runtime's Source. It wakes an owner when one of its claims changes.
func (c *Claims) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
	c.watch = sync.OnceValue(func() error { return c.changes.Start(ctx, queue) })
	return nil
}

// Lease makes the claim if it is missing, and returns its address once the pool has answered.
func (c *Claims) Lease(ctx context.Context, wanted Claim) (Lease, reconcile.Outcome) {
	return c.keep(ctx, wanted, true)
}

// Hold is Lease for an address that is in use. It does not make a missing claim again, which would get another address.
func (c *Claims) Hold(ctx context.Context, wanted Claim) (Lease, reconcile.Outcome) {
	return c.keep(ctx, wanted, false)
}

func (c *Claims) keep(ctx context.Context, wanted Claim, mayCreate bool) (Lease, reconcile.Outcome) {
	key, claim := wanted.Key(), &ipamv1.IPAddressClaim{}
	err := c.Client.Get(ctx, key, claim)
	if meta.IsNoMatchError(err) {
		return Lease{}, reconcile.Blocked(v1alpha1.ReasonWaitingForAddress,
			"%s %s needs Cluster API, which is not installed", wanted.Pool.Kind, wanted.Pool.Name).RetryAfter(installRecheckInterval)
	}
	if err := c.watch(); err != nil {
		return Lease{}, reconcile.Failed(err)
	}
	switch {
	case err == nil && mayCreate && !claim.DeletionTimestamp.IsZero() && c.lacksAddress(ctx, claim):
		// No pool answers a claim that is being deleted, so it makes way for a new one.
		err = reconcile.Edit(ctx, c.Client, claim, func() { controllerutil.RemoveFinalizer(claim, v1alpha1.InUseFinalizer) })
	case err == nil:
		err = reconcile.Edit(ctx, c.Client, claim, func() { hold(claim, wanted.Owner) })
	case !apierrors.IsNotFound(err):
	case mayCreate:
		err = c.create(ctx, wanted)
	default:
		return Lease{}, reconcile.Waiting(v1alpha1.ReasonWaitingForAddress, "IPAddressClaim %s is gone", key.Name)
	}
	if err != nil {
		return Lease{}, reconcile.Failedf("keeping IPAddressClaim %s: %w", key.Name, err)
	}
	if claim.Status.AddressRef.Name != "" {
		lease, outcome := c.readAddress(ctx, client.ObjectKey{Namespace: key.Namespace, Name: claim.Status.AddressRef.Name})
		if mayCreate && outcome.IsDone() && !claim.DeletionTimestamp.IsZero() {
			outcome = outcome.RetryAfter(releaseRecheckInterval)
		}
		return lease, outcome
	}
	waiting := reconcile.Waiting(v1alpha1.ReasonWaitingForAddress,
		"%s %s has given IPAddressClaim %s no address yet", wanted.Pool.Kind, wanted.Pool.Name, key.Name)
	if ready := reconcile.Ready(claim); ready != nil && ready.Message != "" {
		waiting = waiting.Explained(": " + ready.Message)
	}
	return Lease{}, waiting
}

// lacksAddress also holds for a claim whose pool has taken the address back, and left the reference.
func (c *Claims) lacksAddress(ctx context.Context, claim *ipamv1.IPAddressClaim) bool {
	key := client.ObjectKey{Namespace: claim.Namespace, Name: claim.Status.AddressRef.Name}
	return key.Name == "" || apierrors.IsNotFound(c.Client.Get(ctx, key, &ipamv1.IPAddress{}))
}

func (c *Claims) create(ctx context.Context, wanted Claim) error {
	key := wanted.Key()
	claim := &ipamv1.IPAddressClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: inheritedLabels(wanted.Owner)},
		Spec: ipamv1.IPAddressClaimSpec{
			ClusterName: reconcile.ClusterName(wanted.Owner),
			PoolRef: ipamv1.IPPoolReference{
				APIGroup: string(wanted.Pool.APIGroup), Kind: wanted.Pool.Kind, Name: string(wanted.Pool.Name),
			},
		},
	}
	hold(claim, wanted.Owner)
	return client.IgnoreAlreadyExists(c.Client.Create(ctx, claim))
}

func (c *Claims) readAddress(ctx context.Context, key client.ObjectKey) (lease Lease, outcome reconcile.Outcome) {
	given := &ipamv1.IPAddress{}
	err := c.Client.Get(ctx, key, given)
	if apierrors.IsNotFound(err) {
		return lease, reconcile.Waiting(v1alpha1.ReasonWaitingForAddress, "IPAddress %s does not exist", key.Name).
			RetryAfter(addressRecheckInterval)
	} else if err != nil {
		return lease, reconcile.Failedf("reading IPAddress %s: %w", key.Name, err)
	}
	lease.Address, err = netip.ParsePrefix(fmt.Sprintf("%s/%d", given.Spec.Address, ptr.Deref(given.Spec.Prefix, -1)))
	if err == nil && given.Spec.Gateway != "" {
		lease.Gateway, err = netip.ParseAddr(given.Spec.Gateway)
	}
	if err != nil {
		return lease, reconcile.Blocked(v1alpha1.ReasonInvalidAddress, "IPAddress %s: %v", key.Name, err)
	}
	return lease, reconcile.Done()
}

// Return deletes the claim, if there is one, which gives the address back to its pool.
func (c *Claims) Return(ctx context.Context, wanted Claim) reconcile.Outcome {
	claim, outcome := c.disown(ctx, wanted)
	if claim == nil {
		return outcome
	}
	if err := c.Client.Delete(ctx, claim); client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("deleting IPAddressClaim %s: %w", claim.Name, err)
	}
	return reconcile.Done()
}

// Retain lets the claim outlive its owner, for an address that stays in use. It reports whether one stays.
func (c *Claims) Retain(ctx context.Context, wanted Claim) (found bool, outcome reconcile.Outcome) {
	claim, outcome := c.disown(ctx, wanted)
	return claim != nil && claim.DeletionTimestamp.IsZero(), outcome
}

// disown reads past the cache, which may lack a claim that has just been made.
func (c *Claims) disown(ctx context.Context, wanted Claim) (*ipamv1.IPAddressClaim, reconcile.Outcome) {
	claim := &ipamv1.IPAddressClaim{}
	err := c.APIReader.Get(ctx, wanted.Key(), claim)
	if err == nil {
		err = reconcile.Edit(ctx, c.Client, claim, func() {
			controllerutil.RemoveFinalizer(claim, v1alpha1.InUseFinalizer)
			detach(claim, wanted.Owner)
		})
	}
	switch {
	case apierrors.IsNotFound(err) || meta.IsNoMatchError(err):
		return nil, reconcile.Done()
	case err != nil:
		return nil, reconcile.Failedf("giving up IPAddressClaim %s: %w", wanted.Key().Name, err)
	}
	return claim, reconcile.Done()
}

// AwaitGone is done when the pool has let go of a claim that was returned, and the cache shows that too.
func (c *Claims) AwaitGone(ctx context.Context, returned Claim) reconcile.Outcome {
	key := returned.Key()
	for _, reader := range []client.Reader{c.APIReader, c.Client} {
		if err := reader.Get(ctx, key, &ipamv1.IPAddressClaim{}); err == nil {
			return reconcile.Waiting(v1alpha1.ReasonWaitingForAddress, "waiting for its pool to let IPAddressClaim %s go", key.Name).
				RetryAfter(addressRecheckInterval)
		} else if !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err) {
			return reconcile.Failedf("reading IPAddressClaim %s: %w", key.Name, err)
		}
	}
	return reconcile.Done()
}
