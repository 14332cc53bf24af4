// Package controlplane gives the nodes of a cluster's control plane what they need to hold its address with keepalived.
package controlplane

import (
	"cmp"
	"context"
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/keepalived/deploy"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
)

// VIPReconciler is the part of the cluster controller that serves spec.apiServer.keepalived. It leaves nothing to clean up.
type VIPReconciler struct {
	reconcile.Shared
	Registry *vips.Registry
	// Image is the default image of the static pod.
	Image string
}

// Ensure claims the address and a router ID on the segment, and keeps the Secret `<clusterName>-keepalived`.
// networkID is Neutron's network if the address is reserved there.
func (k *VIPReconciler) Ensure(
	ctx context.Context, pass *reconcile.Pass[*v1alpha1.IronstackCluster], clusterName string, endpoint netip.AddrPort, networkID string,
) reconcile.Outcome {
	address := endpoint.Addr()
	if !keepalived.Announceable(address) {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "spec.apiServer.fixedIP: keepalived cannot announce %s", address)
	}
	s := &scope{
		Pass: pass, options: vips.KeepalivedOf(pass.Object), address: address, port: endpoint.Port(), networkID: networkID,
		clusterName: clusterName,
		secret:      client.ObjectKey{Namespace: pass.Object.Namespace, Name: clusterName + "-keepalived"},
		applier:     k.ApplierOf(pass.Memory, v1alpha1.IronstackClusterLabel),
	}
	return reconcile.Steps(ctx, s, k.recall, k.checkPin, k.claim, k.reconcileSecret)
}

type scope struct {
	*reconcile.Pass[*v1alpha1.IronstackCluster]
	options                *v1alpha1.ControlPlaneKeepalived
	address                netip.Addr
	port                   uint16
	networkID, clusterName string
	secret                 client.ObjectKey
	applier                *reconcile.Applier

	claims []keepalived.Claim
}

// recall finds the earlier claim. If an edit has dropped the annotation, the Secret still has what the nodes were given,
// and no edit may change that address.
func (k *VIPReconciler) recall(ctx context.Context, s *scope) reconcile.Outcome {
	s.claims = vips.Recorded(s.Object)
	if recordedID(s.claims, s.address) != 0 {
		return reconcile.Done()
	}
	secret := &corev1.Secret{}
	if err := k.APIReader.Get(ctx, s.secret, secret); client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("reading Secret %s: %w", s.secret.Name, err)
	}
	if !s.applier.Owns(s.Object, secret) {
		return reconcile.Done()
	}
	s.claims = vips.Recorded(secret)
	if s.Object.Spec.ControlPlaneEndpoint != nil && len(s.claims) > 0 && s.claims[0].Address != s.address {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec,
			"spec.apiServer.fixedIP must stay %s, which nodes may have", s.claims[0].Address)
	}
	return reconcile.Done()
}

// checkPin stops an edit that the API server let pass because status was missing. With an endpoint, there may be nodes.
func (k *VIPReconciler) checkPin(_ context.Context, s *scope) reconcile.Outcome {
	pin, id := int32(s.options.RouterID), recordedID(s.claims, s.address)
	if s.Object.Spec.ControlPlaneEndpoint == nil || pin == 0 || id == 0 || pin == id {
		return reconcile.Done()
	}
	return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "spec.apiServer.keepalived.routerID must stay %d, which nodes may have", id)
}

func (k *VIPReconciler) claim(ctx context.Context, s *scope) reconcile.Outcome {
	// The others must see the claim on its own segment from the start.
	if outcome := s.SaveAnnotations(ctx, map[string]string{v1alpha1.VIPNetworkAnnotation: s.networkID}); !outcome.IsDone() {
		return outcome
	}
	given := credentials.SecretMetadata()
	if err := k.Client.Get(ctx, s.secret, given); client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("reading Secret %s: %w", s.secret.Name, err)
	}
	var decided verdict
	self := vips.Claimant{Object: s.Object, IsEstablished: given.UID != ""}
	claims, err := k.Registry.Settle(ctx, self, func(segment *keepalived.Segment) []keepalived.Claim {
		decided = decide(segment, s.claims, s.address, int32(s.options.RouterID))
		if decided.refusal != nil && !self.IsEstablished && s.Object.Spec.ControlPlaneEndpoint == nil {
			// No node has the claim, and two newcomers would keep each other out for good.
			return nil
		}
		return decided.claims
	}, s.Save)
	s.claims = claims
	switch {
	case err != nil:
		return reconcile.Failed(err)
	case decided.refusal != nil:
		// The holder may be another tenant, so it is not named. A manager of one namespace does not see it leave.
		return vips.Explain(decided.refusal).RetryAfter(time.Minute)
	}
	if decided.duplicated {
		s.Warningf(v1alpha1.ReasonAddressInUse,
			"Another cluster of the segment has recorded %s too. This one keeps it, as its nodes may have it", s.address)
	}
	if decided.contested {
		s.Warningf(v1alpha1.ReasonRouterIDInUse, "Router ID %d is on a blacklist of the segment, or an older object has it too. "+
			"This cluster's nodes cannot change it, so change it there, or name another segment", claims[0].RouterID)
	}
	return reconcile.Done()
}

func (k *VIPReconciler) reconcileSecret(ctx context.Context, s *scope) reconcile.Outcome {
	manifest, err := deploy.ControlPlane{
		Endpoint: netip.AddrPortFrom(s.address, s.port), RouterID: s.claims[0].RouterID,
		Image: cmp.Or(string(s.options.Image), k.Image), Interface: string(s.options.Interface),
		AdvertInterval: time.Duration(s.options.AdvertIntervalMilliseconds) * time.Millisecond,
	}.StaticPod()
	if err != nil {
		return reconcile.Failed(err)
	}
	return s.applier.Apply(ctx, s.Object, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.secret.Namespace, Name: s.secret.Name, Labels: map[string]string{clusterv1.ClusterNameLabel: s.clusterName},
			Annotations: map[string]string{v1alpha1.VIPsAnnotation: s.Object.Annotations[v1alpha1.VIPsAnnotation]},
		},
		Type: corev1.SecretTypeOpaque, Data: map[string][]byte{deploy.StaticPodKey: manifest},
	})
}

// Watches wake a cluster when its Secret changes, and when what it was refused may have become free.
func (k *VIPReconciler) Watches() []source.Source {
	return append(k.Registry.Changes(k.waiting), k.OnOwned(credentials.SecretMetadata(), &v1alpha1.IronstackCluster{}))
}

// waiting leaves out the clusters that are synced: they keep their claims, and a pass may cost requests to a cloud.
func (k *VIPReconciler) waiting(ctx context.Context, _ client.Object) (requests []ctrl.Request) {
	var clusters v1alpha1.IronstackClusterList
	if err := k.Client.List(ctx, &clusters, client.UnsafeDisableDeepCopy); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not list the clusters to wake")
	}
	for _, cluster := range clusters.Items {
		if vips.KeepalivedOf(&cluster) != nil && !meta.IsStatusConditionTrue(cluster.Status.Conditions, v1alpha1.SyncedCondition) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&cluster)})
		}
	}
	return requests
}
