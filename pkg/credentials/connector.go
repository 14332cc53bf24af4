// Package credentials turns an identityRef into a session, and knows which objects refer to which Secrets.
package credentials

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// Connector gives objects their sessions. Only the metadata of Secrets is cached: a Secret is read when it has changed.
type Connector struct {
	reconcile.Shared
	// ReadOnly leaves it to another process to put the finalizer on a Secret.
	ReadOnly bool
	// Lends is true if it serves OpenStackClusterIdentities, which takes a view of all namespaces.
	Lends bool
	pool  *openstack.Pool

	mu        sync.Mutex
	secrets   map[client.ObjectKey]*secret
	borrowers map[openstack.ObjectRef]borrower
}

// secret is what was parsed from one version of a Secret. Its lock makes one reader do the work for all.
type secret struct {
	mu      sync.Mutex
	version string
	data    map[string][]byte
	parsed  map[reading]parsed
}

// reading is one use of a Secret.
type reading struct {
	ref       v1alpha1.OpenStackIdentityReference
	forIronic bool
}

type parsed struct {
	credentials config.Credentials
	outcome     reconcile.Outcome
}

// NewConnector returns a connector with no sessions.
func NewConnector(shared reconcile.Shared) *Connector {
	return &Connector{
		Shared: shared, pool: openstack.NewPool(), secrets: map[client.ObjectKey]*secret{}, borrowers: map[openstack.ObjectRef]borrower{},
	}
}

// SecretMetadata returns an empty object by which the metadata of Secrets is watched and read.
func SecretMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
}

// Connect returns the holder's session, once that has a current view of the project. It makes no call to the cloud.
func (c *Connector) Connect(
	ctx context.Context, holder openstack.ObjectRef, ref v1alpha1.OpenStackIdentityReference, wake func(),
) (*openstack.Session, reconcile.Outcome) {
	// This comes first, so that no change of an identity falls between the reading and the wish to be woken.
	c.noteBorrower(holder, ref, wake)
	var found parsed
	var tenant budget.Tenant
	if ref.Type == v1alpha1.IdentityCluster {
		found, tenant = c.borrow(ctx, holder.Namespace, ref), budget.Identity(string(ref.Name))
	} else {
		found, tenant = c.credentials(ctx, secretKey(holder.Namespace, ref.Name), reading{ref: ref}), budget.Namespace(holder.Namespace)
	}
	if !found.outcome.IsDone() {
		c.pool.Release(holder)
		return nil, found.outcome
	}
	session := c.pool.Acquire(holder, openstack.Access{Credentials: found.credentials, Tenant: tenant}, wake)
	if err := session.Health(); err != nil {
		return nil, retry.Explain(err)
	}
	return session, reconcile.Done()
}

// RealmOf returns where a holder has logged in, if it has.
func (c *Connector) RealmOf(holder openstack.ObjectRef) openstack.Realm {
	return c.pool.RealmOf(holder)
}

// Disconnect lets go of the holder's session.
func (c *Connector) Disconnect(holder openstack.ObjectRef) {
	c.noteBorrower(holder, v1alpha1.OpenStackIdentityReference{}, nil)
	c.pool.Release(holder)
}

// ReadIronic returns credentials for an Ironic, which has no session. They may have no project, or no Keystone.
func (c *Connector) ReadIronic(
	ctx context.Context, namespace string, ref v1alpha1.OpenStackIdentityReference,
) (config.Credentials, reconcile.Outcome) {
	found := c.credentials(ctx, secretKey(namespace, ref.Name), reading{ref: ref, forIronic: true})
	return found.credentials, found.outcome
}

// Read returns credentials for a holder that keeps its own session.
func (c *Connector) Read(
	ctx context.Context, namespace string, ref v1alpha1.OpenStackIdentityReference,
) (config.Credentials, reconcile.Outcome) {
	found := c.credentials(ctx, secretKey(namespace, ref.Name), reading{ref: ref})
	return found.credentials, found.outcome
}

// ReadData returns all that a Secret holds. The caller must not change it.
func (c *Connector) ReadData(
	ctx context.Context, namespace string, name v1alpha1.ObjectName,
) (data map[string][]byte, outcome reconcile.Outcome) {
	outcome = c.open(ctx, secretKey(namespace, name), func(known *secret) { data = known.data })
	return data, outcome
}

// ReadBMC returns the login of a BMC.
func (c *Connector) ReadBMC(ctx context.Context, namespace string, name v1alpha1.ObjectName) (login bmc.Login, outcome reconcile.Outcome) {
	var err error
	outcome = c.open(ctx, secretKey(namespace, name), func(known *secret) { login, err = bmc.ReadLogin(known.data) })
	if err != nil {
		outcome = reconcile.Blocked(v1alpha1.ReasonInvalidCredentials, "Secret %s: %v", name, err)
	}
	return login, outcome
}

func secretKey[S ~string](namespace S, name v1alpha1.ObjectName) client.ObjectKey {
	return client.ObjectKey{Namespace: string(namespace), Name: string(name)}
}

func (c *Connector) credentials(ctx context.Context, key client.ObjectKey, use reading) (found parsed) {
	if outcome := c.open(ctx, key, func(known *secret) {
		if _, done := known.parsed[use]; !done {
			known.parsed[use] = parse(key.Namespace, known.data, use)
		}
		found = known.parsed[use]
	}); !outcome.IsDone() {
		return parsed{outcome: outcome}
	}
	return found
}

// open calls read with the current version of a Secret.
func (c *Connector) open(ctx context.Context, key client.ObjectKey, read func(*secret)) reconcile.Outcome {
	metadata := SecretMetadata()
	err := c.Client.Get(ctx, key, metadata)
	if err == nil {
		known := c.entry(key)
		known.mu.Lock()
		defer known.mu.Unlock()
		if err = c.refresh(ctx, key, known, metadata.ResourceVersion); err == nil {
			read(known)
			return reconcile.Done()
		}
	}
	if apierrors.IsNotFound(err) {
		return reconcile.Blocked(v1alpha1.ReasonCredentialsNotFound, "Secret %s does not exist", key.Name)
	}
	return reconcile.Failedf("reading Secret %s: %w", key.Name, err)
}

func (c *Connector) entry(key client.ObjectKey) *secret {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.secrets[key] == nil {
		c.secrets[key] = &secret{}
	}
	return c.secrets[key]
}

// Forget drops what was read from a Secret.
func (c *Connector) Forget(key client.ObjectKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.secrets, key)
}

// refresh reads a Secret that has changed, and puts the finalizer on it before anything is made with it.
func (c *Connector) refresh(ctx context.Context, key client.ObjectKey, known *secret, version string) error {
	if known.version == version {
		return nil
	}
	live := &corev1.Secret{}
	if err := c.APIReader.Get(ctx, key, live); err != nil {
		return err
	}
	before := live.DeepCopy()
	if !c.ReadOnly && live.DeletionTimestamp.IsZero() && controllerutil.AddFinalizer(live, v1alpha1.InUseFinalizer) {
		if err := c.Client.Patch(ctx, live, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
			return err
		}
	}
	known.version, known.data, known.parsed = version, live.Data, map[reading]parsed{}
	return nil
}

func parse(namespace string, data map[string][]byte, use reading) (found parsed) {
	done := budget.Of(budget.Namespace(namespace)).BeginParsing()
	defer done()
	read := config.ParseCredentials
	if use.forIronic {
		read = config.ParseIronicCredentials
	}
	source, err := config.SourceIn(data)
	if err == nil {
		source.Cloud, source.Region = use.ref.CloudName, use.ref.Region
		found.credentials, err = read(source)
	}
	if err != nil {
		return parsed{outcome: reconcile.Blocked(v1alpha1.ReasonInvalidCredentials, "%s: %v", describe(use.ref), err)}
	}
	return found
}
