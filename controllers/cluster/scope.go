package cluster

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/retry"
	"github.com/ironstack/ironstack/pkg/vips"
)

// scope is what one pass knows of a cluster.
type scope struct {
	*reconcile.Pass[*v1alpha1.IronstackCluster]
	*state
	cluster  *v1alpha1.IronstackCluster
	owner    *clusterv1.Cluster
	machines []machine
	record   clusterRecord
	// disconnected says that Cluster API cannot reach the cluster, so what its Machines say of their Nodes is stale.
	disconnected bool

	connection *credentials.Connection
	session    *openstack.Session

	// networkIsCurrent says that the network in seen is that of the spec.
	networkIsCurrent bool
	// tolerated is the first problem that a task has gone on in spite of.
	tolerated reconcile.Outcome
	// knownDelay is set by a step of a task that knows how long it has to wait.
	knownDelay time.Duration
}

func (r *reconciler) newScope(pass *reconcile.Pass[*v1alpha1.IronstackCluster]) *scope {
	cluster := pass.Object
	return &scope{
		Pass: pass, state: stateOf(pass), cluster: cluster, record: store.Read(cluster),
		connection: r.connector.ConnectionOf(pass.Memory, cluster),
	}
}

// close reports all that is known, so a status that was erased or not saved costs no request.
func (s *scope) close() {
	s.connection.ReleaseSlot()
	if s.networkIsCurrent {
		s.seen.OpenStack.ObservedGeneration = s.cluster.Generation
	}
	s.report(&s.cluster.Status)
	backUp(s.cluster)
}

// report copies into a status what has been seen of the cloud.
func (m *state) report(status *v1alpha1.IronstackClusterStatus) {
	seen := m.seen.DeepCopy()
	seen.Conditions, seen.Record = status.Conditions, status.Record
	*status = *seen
}

func (r *reconciler) findOwner(ctx context.Context, s *scope) reconcile.Outcome {
	var err error
	s.owner, err = util.GetOwnerCluster(ctx, r.Client, s.cluster.ObjectMeta)
	if client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("reading the Cluster: %w", err)
	}
	if s.owner == nil {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForCluster, "no Cluster owns this object yet")
	}
	return reconcile.Done()
}

// connect finds the session for the project that the cluster's resources are in.
func (r *reconciler) connect(ctx context.Context, s *scope) (outcome reconcile.Outcome) {
	if cloud := s.cluster.Spec.OpenStack; cloud != nil {
		recorded := openstack.ProjectScope{ProjectID: s.record.ProjectID, Region: s.record.Region}
		s.session, outcome = s.connection.Open(ctx, cloud.IdentityRef, recorded, s.Wake)
	}
	return outcome
}

// isInUse reports whether anything may rely on the cluster as it is. It holds with every status erased.
func (s *scope) isInUse() bool { return s.isProvisioned() || s.hasPublished() }

func (s *scope) isProvisioned() bool {
	return ptr.Deref(s.seen.Initialization.Provisioned, false) ||
		s.owner != nil && ptr.Deref(s.owner.Status.Initialization.InfrastructureProvisioned, false) || s.hasMachinesThatRan()
}

// wasProvisioned picks the clusters whose Ready stays True. While it is not, Cluster API takes every Machine for healthy,
// and deletes the remediations under way. It needs neither a status nor the cloud, so it holds for the copy that a move has made.
func (r *reconciler) wasProvisioned(ctx context.Context, cluster *v1alpha1.IronstackCluster) bool {
	if meta.IsStatusConditionTrue(cluster.Status.Conditions, v1alpha1.ReadyCondition) {
		return true
	}
	s := &scope{state: &state{seen: cluster.Status}, cluster: cluster, record: store.Read(cluster)}
	// What cannot be read is no evidence, and the pass reports it.
	r.findOwner(ctx, s)
	r.listMachines(ctx, s)
	// The endpoint is published a little before the cluster is provisioned, so it counts only where no status says otherwise.
	return s.isProvisioned() || s.hasPublished() && !meta.IsStatusConditionFalse(cluster.Status.Conditions, v1alpha1.ReadyCondition)
}

// hasPublished reports whether the endpoint is an address that the cloud or a pool has chosen. One from the spec may have
// been there from the start.
func (s *scope) hasPublished() bool {
	endpoint, api := s.cluster.Spec.ControlPlaneEndpoint, ptr.Deref(s.cluster.Spec.APIServer, v1alpha1.APIServerSpec{})
	announced := api.Keepalived == nil || len(vips.Recorded(s.cluster)) > 0
	return endpoint != nil && announced && endpoint.Host != string(api.FixedIP) && endpoint.Host != string(api.FloatingIP) &&
		slices.ContainsFunc(s.record.Resources, func(made v1alpha1.ClusterResource) bool { return made.Address == endpoint.Host })
}

func (s *scope) hasMachinesThatRan() bool {
	return slices.ContainsFunc(s.machines, func(each machine) bool { return each.providerID != "" })
}

// gravestFirst keeps a lesser problem, such as a refused rule, from hiding that the endpoint may be down.
func gravestFirst(earlier, later reconcile.Outcome) reconcile.Outcome {
	reason := later.Reason()
	if earlier.Reason() != v1alpha1.ReasonEndpointLost &&
		(reason == v1alpha1.ReasonLoadBalancerError || reason == v1alpha1.ReasonEndpointLost) {
		return later.Then(earlier)
	}
	return earlier.Then(later)
}

// conclude keeps a failure on the way to the cloud from counting as a failure of a cluster that works.
func (s *scope) conclude(outcome reconcile.Outcome) reconcile.Outcome {
	// A cluster that has lost its status is provisioned as before, whatever setting the cloud still refuses.
	if outcome.IsDone() || s.hasMachinesThatRan() && s.networkIsCurrent && (s.cluster.Spec.APIServer == nil || s.seen.APIServer != nil) {
		s.seen.Initialization.Provisioned = new(true)
	}
	if reconcile.Ready(s.cluster) == nil || !ptr.Deref(s.seen.Initialization.Provisioned, false) {
		return outcome
	}
	switch outcome.Reason() {
	case v1alpha1.ReasonConnecting, v1alpha1.ReasonQueued:
		return outcome.KeepCondition()
	case v1alpha1.ReasonCloudUnavailable, v1alpha1.ReasonAuthenticationFailed, v1alpha1.ReasonServiceNotFound,
		v1alpha1.ReasonCredentialsNotFound, v1alpha1.ReasonInvalidCredentials, v1alpha1.ReasonWrongProject:
		return outcome.AsUnknown()
	}
	return outcome
}

// aside gives a part a condition of its own, and keeps it out of Ready.
func (s *scope) aside(condition string, wanted bool, outcome reconcile.Outcome) reconcile.Outcome {
	status, reason, message := outcome.Condition(v1alpha1.ReasonReady)
	switch {
	case outcome.Reason() == v1alpha1.ReasonQueued:
	case outcome.IsDone() && !wanted:
		s.cluster.Status.Conditions = slices.DeleteFunc(s.cluster.Status.Conditions, func(each metav1.Condition) bool {
			return each.Type == condition
		})
	case status != "":
		s.SetCondition(condition, status, reason, message)
	}
	return outcome.NonBlocking()
}

// failed explains an error of the cloud, and names the field that it concerns.
func failed(field string, err error) reconcile.Outcome {
	if err == nil {
		return reconcile.Done()
	}
	return retry.Explain(fmt.Errorf("%s: %w", field, err))
}
