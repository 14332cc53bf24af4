package credentials

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
)

// Connection is an object's hold on a session. It lives in the object's memory, and lets go when that is dropped.
type Connection struct {
	connector *Connector
	memory    *reconcile.Memory
	// Holder names the object to its session.
	Holder openstack.ObjectRef
	// session is the last that Open has returned.
	session *openstack.Session
	// releaseSlot is set while a pass has one of the cloud's slots.
	releaseSlot func()
}

// HolderOf returns the name that an object has in its session.
func HolderOf(object client.Object) openstack.ObjectRef {
	return openstack.ObjectRef{Kind: kinds.NameOf(object), Namespace: object.GetNamespace(), Name: object.GetName()}
}

// ConnectionOf returns an object's connection. The pass ends with ReleaseSlot.
func (c *Connector) ConnectionOf(memory *reconcile.Memory, object client.Object) *Connection {
	connection := reconcile.State[Connection](memory)
	connection.Init(c, memory, HolderOf(object))
	return connection
}

// Init is for an object's second connection, which needs a type and a holder of its own.
func (c *Connection) Init(connector *Connector, memory *reconcile.Memory, holder openstack.ObjectRef) {
	c.connector, c.memory, c.Holder = connector, memory, holder
}

// Open returns the session for a reference, once that has a current view of the project. It makes no call to the cloud.
// It refuses one that does not lead to the recorded project, if there is one: there all resources would seem to be gone.
func (c *Connection) Open(
	ctx context.Context, ref v1alpha1.OpenStackIdentityReference, recorded openstack.ProjectScope, wake func(),
) (*openstack.Session, reconcile.Outcome) {
	session, outcome := c.connector.Connect(ctx, c.Holder, ref, wake)
	if !outcome.IsDone() {
		return nil, outcome
	}
	if reached := session.ProjectScope(); !isSameProject(recorded, reached) {
		return nil, reconcile.Blocked(v1alpha1.ReasonWrongProject,
			"its resources are in project %s, region %q, but the credentials lead to project %s, region %q",
			recorded.ProjectID, recorded.Region, reached.ProjectID, reached.Region)
	}
	if c.session != session {
		c.session = session
		c.memory.ResetRetries()
	}
	return session, reconcile.Done()
}

func isSameProject(recorded, reached openstack.ProjectScope) bool {
	// A region is unknown where Nova is reached through an override, and is then no evidence.
	otherRegion := recorded.Region != "" && reached.Region != "" && recorded.Region != reached.Region
	return recorded.ProjectID == "" || recorded.ProjectID == reached.ProjectID && !otherRegion
}

// TakeSlot is done when the pass may call the cloud. An urgent one goes to the head of the queue.
func (c *Connection) TakeSlot(urgent bool) reconcile.Outcome {
	switch {
	case c.releaseSlot != nil:
	case urgent:
		c.releaseSlot, _ = c.session.EnterFirst(c.Holder)
	default:
		c.releaseSlot, _ = c.session.Enter(c.Holder)
	}
	if c.releaseSlot == nil {
		return reconcile.Waiting(v1alpha1.ReasonQueued, "waiting for other requests to this cloud").RetryAfter(retry.QueueRecheckInterval)
	}
	return reconcile.Done()
}

// ReleaseSlot gives back the slot, if the pass has taken one.
func (c *Connection) ReleaseSlot() {
	if c.releaseSlot != nil {
		c.releaseSlot()
		c.releaseSlot = nil
	}
}

// Close lets go of the session.
func (c *Connection) Close() {
	c.ReleaseSlot()
	c.session = nil
	c.connector.Disconnect(c.Holder)
}
