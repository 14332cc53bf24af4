package ipam

import (
	"net/netip"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/fakeloop"
)

func newClaim() Claim {
	server := &v1alpha1.OpenStackServer{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
	server.Labels = map[string]string{clusterv1.ClusterNameLabel: "shop", "app.kubernetes.io/instance": "argo"}
	pool := v1alpha1.PoolReference{Kind: "InClusterIPPool", Name: "nodes"}
	return Claim{Owner: server, Mark: "0123456789abcdef", Suffix: "0-0", Pool: pool}
}

func claimsWith(objects ...client.Object) *Claims {
	return &Claims{Shared: fakeloop.New(objects...).Shared, watch: func() error { return nil }}
}

func TestClaimsNameIsValidAndDiffersForALaterOwnerOfTheSameName(t *testing.T) {
	// The name is cut just after a dot in one of these.
	for _, name := range []string{"web", strings.Repeat("a.", 126) + "a", "b" + strings.Repeat("a.", 125) + "a"} {
		g, first := NewWithT(t), newClaim()
		first.Owner.SetName(name)
		later := first
		later.Mark = "fedcba9876543210"
		g.Expect(validation.IsDNS1123Subdomain(first.Key().Name)).To(BeEmpty())
		g.Expect(later.Key()).NotTo(Equal(first.Key()))
	}
}

func TestOnlyItsOwnerRemovesAClaim(t *testing.T) {
	g, claims, wanted, stored := NewWithT(t), claimsWith(), newClaim(), &ipamv1.IPAddressClaim{}
	_, outcome := claims.Lease(t.Context(), wanted)
	g.Expect(outcome.Reason()).To(Equal(v1alpha1.ReasonWaitingForAddress))
	g.Expect(claims.Client.Get(t.Context(), wanted.Key(), stored)).To(Succeed())
	g.Expect(stored.OwnerReferences).To(BeEmpty(), "a foreground deletion would remove it")
	g.Expect(stored.Labels).To(Equal(map[string]string{
		clusterv1.ClusterNameLabel: "shop", clusterctlv1.ClusterctlMoveHierarchyLabel: v1alpha1.ManagedBy,
	}), "a prune would remove it")
	g.Expect(stored.Annotations).To(HaveKeyWithValue(v1alpha1.CreatedByAnnotation, "OpenStackServer/web"))
	g.Expect(stored.Finalizers).To(ConsistOf(v1alpha1.InUseFinalizer))

	g.Expect(claims.AwaitGone(t.Context(), wanted).IsDone()).To(BeFalse())
	g.Expect(claims.Return(t.Context(), wanted)).To(BeZero())
	g.Expect(claims.AwaitGone(t.Context(), wanted).IsDone()).To(BeTrue())
}

func TestRetainedClaimStaysAndCanBeDeletedByHand(t *testing.T) {
	g, claims, wanted, stored := NewWithT(t), claimsWith(), newClaim(), &ipamv1.IPAddressClaim{}
	claims.Lease(t.Context(), wanted)
	stays, _ := claims.Retain(t.Context(), wanted)
	g.Expect(stays).To(BeTrue())
	g.Expect(claims.Client.Get(t.Context(), wanted.Key(), stored)).To(Succeed())
	g.Expect(stored.Finalizers).To(BeEmpty())
}

func TestLostClaimOfAnAddressInUseIsNotMadeAgain(t *testing.T) {
	g, claims, wanted := NewWithT(t), claimsWith(), newClaim()
	_, outcome := claims.Hold(t.Context(), wanted)
	g.Expect(outcome.Reason()).To(Equal(v1alpha1.ReasonWaitingForAddress))
	g.Expect(claims.Client.Get(t.Context(), wanted.Key(), &ipamv1.IPAddressClaim{})).To(Satisfy(apierrors.IsNotFound))
}

func TestPoolsAnswerCountsOnlyIfItIsAnAddress(t *testing.T) {
	for name, c := range map[string]struct {
		spec   ipamv1.IPAddressSpec
		reason string
	}{
		"with a gateway": {ipamv1.IPAddressSpec{Address: "192.0.2.5", Prefix: new(int32(24)), Gateway: "192.0.2.1"}, ""},
		"with none":      {ipamv1.IPAddressSpec{Address: "192.0.2.5", Prefix: new(int32(24))}, ""},
		"no prefix":      {ipamv1.IPAddressSpec{Address: "192.0.2.5"}, v1alpha1.ReasonInvalidAddress},
		"a bad gateway":  {ipamv1.IPAddressSpec{Address: "192.0.2.5", Prefix: new(int32(24)), Gateway: "x"}, v1alpha1.ReasonInvalidAddress},
	} {
		g, wanted := NewWithT(t), newClaim()
		named := metav1.ObjectMeta{Namespace: "shop", Name: wanted.Key().Name}
		answered := &ipamv1.IPAddressClaim{ObjectMeta: named}
		answered.Status.AddressRef.Name = named.Name
		lease, outcome := claimsWith(answered, &ipamv1.IPAddress{ObjectMeta: named, Spec: c.spec}).Lease(t.Context(), wanted)
		g.Expect(outcome.Reason()).To(Equal(c.reason), name)
		if c.reason == "" {
			g.Expect(lease.Address).To(Equal(netip.MustParsePrefix("192.0.2.5/24")), name)
			g.Expect(lease.Gateway.IsValid()).To(Equal(c.spec.Gateway != ""), name)
		}
	}
}
