package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/servers"
	"github.com/ironstack/ironstack/pkg/servers/defaults"
)

const bastionSuffix = "-bastion"

// bastion is one look at a cluster's bastion.
type bastion struct {
	*reconciler
	spec *v1alpha1.Bastion
	// server is the cluster's own, if it exists, and taken says that another has its name.
	server *v1alpha1.OpenStackServer
	taken  bool
}

func clusterOfBastion(_ context.Context, server client.Object) []ctrl.Request {
	if name, found := strings.CutSuffix(server.GetName(), bastionSuffix); found {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: server.GetNamespace(), Name: name}}}
	}
	return nil
}

func (s *scope) bastionKey() client.ObjectKey {
	return client.ObjectKey{Namespace: s.cluster.Namespace, Name: s.cluster.Name + bastionSuffix}
}

func (b *bastion) owner(s *scope) servers.Owner {
	return servers.Owner{Client: b.Client, Object: s.cluster}
}

// reconcileBastion starts once the cluster is provisioned, so that the bastion cannot take the last of a quota from it.
func (r *reconciler) reconcileBastion(ctx context.Context, s *scope) reconcile.Outcome {
	if s.cluster.Spec.OpenStack == nil || !s.isInUse() {
		return reconcile.Done()
	}
	b := &bastion{reconciler: r, spec: s.cluster.Spec.OpenStack.Bastion}
	steps := []step{b.read(r.Client), b.deleteServer, b.releaseParts}
	if b.spec.IsEnabled() {
		steps = []step{
			b.read(r.Client), b.replaceIfChanged, b.makeGroup, b.createServer, b.holdServer, b.mirrorStatus, b.reconcileFloatingIP,
		}
	}
	return s.aside(v1alpha1.BastionReadyCondition, b.spec.IsEnabled(), reconcile.Steps(ctx, s, steps...))
}

func (b *bastion) read(reader client.Reader) step {
	return func(ctx context.Context, s *scope) reconcile.Outcome {
		server := &v1alpha1.OpenStackServer{}
		switch err := reader.Get(ctx, s.bastionKey(), server); {
		case apierrors.IsNotFound(err):
		case err != nil:
			return reconcile.Failedf("reading the bastion's server: %w", err)
		case b.owner(s).HasCreated(server):
			b.server = server
		default:
			b.taken = true
		}
		return reconcile.Done()
	}
}

// digest covers only what the user wrote, so that no change of the cluster's defaults replaces the bastion.
func (b *bastion) digest() string {
	described := *b.spec
	described.Enabled = nil
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(fingerprint(described))))
}

func (b *bastion) replaceIfChanged(ctx context.Context, s *scope) reconcile.Outcome {
	if b.taken {
		return reconcile.Blocked(v1alpha1.ReasonServerTaken, "server %s exists, and was not made by this cluster", s.bastionKey().Name)
	}
	if b.server == nil {
		return reconcile.Done()
	}
	madeFrom := b.server.Annotations[v1alpha1.BastionSpecAnnotation]
	if madeFrom != "" && madeFrom != b.digest() || !b.server.DeletionTimestamp.IsZero() {
		return b.deleteServer(ctx, s)
	}
	return reconcile.Done()
}

func (b *bastion) deleteServer(ctx context.Context, s *scope) reconcile.Outcome {
	if b.server == nil {
		return reconcile.Done()
	}
	if reconcile.IsOrphaned(b.server, s.cluster) {
		return b.keepOrphan(s)
	}
	if outcome := b.holdServer(ctx, s); !outcome.IsDone() {
		return outcome
	}
	return b.owner(s).Delete(ctx, b.server)
}

// keepOrphan holds the cluster's deletion, which would take the bastion's floating IP and network away, unless that is abandoned.
func (b *bastion) keepOrphan(s *scope) reconcile.Outcome {
	if reconcile.AnnotationIsTrue(s.cluster, v1alpha1.AbandonAnnotation) {
		return reconcile.Done()
	}
	return reconcile.Blocked(v1alpha1.ReasonInUse,
		"the deletion orphans the bastion, which needs the cluster's network: delete OpenStackServer %s", b.server.Name)
}

// releaseParts removes the floating IP and the security group of a bastion that is gone.
func (b *bastion) releaseParts(ctx context.Context, s *scope) reconcile.Outcome {
	s.seen.Bastion = nil
	group := securityGroupRole(bastions)
	if !s.record.has(bastionFloatingRole) && !s.record.has(group) {
		return reconcile.Done()
	}
	return s.run(ctx, &s.bastion, "removed", b.release(bastionFloatingRole), b.release(group))
}

// makeGroup is done once the network's task has taken the group up, and let it reach the machines.
func (b *bastion) makeGroup(ctx context.Context, s *scope) reconcile.Outcome {
	if b.server != nil || !slices.Contains(wantedGroups(&s.cluster.Spec), bastions) {
		return reconcile.Done()
	}
	if s.record.entry(securityGroupRole(bastions)).ID == "" {
		if outcome := s.run(ctx, &s.bastion, "group", func(ctx context.Context, s *scope) reconcile.Outcome {
			_, outcome := securityGroup(ctx, s, bastions).obtain(ctx, s)
			return outcome
		}); !outcome.IsDone() {
			return outcome
		}
	}
	if !s.networkIsCurrent || !slices.ContainsFunc(s.seen.OpenStack.SecurityGroups, func(each v1alpha1.SecurityGroupStatus) bool {
		return each.Role == bastions
	}) {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForCluster, "waiting for the bastion's security group")
	}
	return reconcile.Done()
}

func (b *bastion) createServer(ctx context.Context, s *scope) reconcile.Outcome {
	if b.server != nil {
		return reconcile.Done()
	}
	if !s.networkIsCurrent {
		return reconcile.Waiting(v1alpha1.ReasonWaitingForCluster, "waiting for the cluster's network")
	}
	key, spec := s.bastionKey(), b.spec.Spec.DeepCopy()
	server := &v1alpha1.OpenStackServer{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name},
		Spec:       v1alpha1.OpenStackServerSpec{OpenStackInstanceSpec: spec.OpenStackInstanceSpec, UserDataRef: spec.UserDataRef},
	}
	server.Spec.AvailabilityZone = cmp.Or(b.spec.AvailabilityZone, spec.AvailabilityZone)
	defaults.Apply(&server.Spec.OpenStackInstanceSpec, s.cluster.Spec.OpenStack, &s.seen, bastions)
	b.claim(s, server)
	b.server = server
	return b.owner(s).Create(ctx, server)
}

// claim brings the server under the cluster and its credentials.
func (b *bastion) claim(s *scope, server *v1alpha1.OpenStackServer) {
	server.Spec.IdentityRef = s.cluster.Spec.OpenStack.IdentityRef
	b.owner(s).Claim(server)
	b.owner(s).PassOnAbandon(server)
	if b.spec.IsEnabled() && server.Annotations[v1alpha1.BastionSpecAnnotation] == "" {
		reconcile.Annotate(server, map[string]string{v1alpha1.BastionSpecAnnotation: b.digest()})
	}
}

func (b *bastion) holdServer(ctx context.Context, s *scope) reconcile.Outcome {
	if outcome := b.ConfirmOwner(ctx, b.server, s.cluster); !outcome.IsDone() {
		return outcome
	}
	return reconcile.Check(client.IgnoreNotFound(reconcile.Edit(ctx, b.Client, b.server, func() { b.claim(s, b.server) })))
}

func (b *bastion) mirrorStatus(_ context.Context, s *scope) reconcile.Outcome {
	if outcome := servers.Readiness(b.server); !outcome.IsDone() {
		return outcome
	}
	s.seen.Bastion = cmp.Or(s.seen.Bastion, &v1alpha1.BastionStatus{})
	s.seen.Bastion.FixedIP = b.address(corev1.NodeInternalIP)
	return reconcile.Done()
}

func (b *bastion) address(kind corev1.NodeAddressType) string {
	for _, each := range b.server.Status.Addresses {
		if each.Type == kind {
			return each.Address
		}
	}
	return ""
}

// reconcileFloatingIP gives the bastion the address that the spec names, or else the one that it had before it was replaced.
func (b *bastion) reconcileFloatingIP(ctx context.Context, s *scope) reconcile.Outcome {
	const field = "openStack.bastion.floatingIP"
	wanted, had := string(b.spec.FloatingIP), s.record.entry(bastionFloatingRole).Address
	own := hasExternalNetwork(s.cluster.Spec.OpenStack) && b.server.Spec.FloatingIPPoolRef == nil
	var steps []step
	if had != "" && (!own || had != cmp.Or(wanted, had)) {
		steps = append(steps, b.release(bastionFloatingRole))
	}
	if !own {
		s.seen.Bastion.FloatingIP = b.address(corev1.NodeExternalIP)
		return s.run(ctx, &s.bastion, "none", steps...)
	}
	return s.run(ctx, &s.bastion, b.server.Status.InstanceID+wanted+fingerprint(s.tags()),
		append(steps, func(ctx context.Context, s *scope) reconcile.Outcome {
			var floating openstack.FloatingIP
			portID, address, outcome := s.reachablePort(ctx, field, b.server.Status.InstanceID)
			if outcome.IsDone() {
				floating, outcome = b.obtainFloatingIP(ctx, s, bastionFloatingRole, field, wanted)
			}
			if outcome.IsDone() {
				outcome = s.point(ctx, field, floating, portID, address)
			}
			if outcome.IsDone() {
				s.seen.Bastion.FloatingIP = floating.Address
			}
			return outcome
		})...)
}
