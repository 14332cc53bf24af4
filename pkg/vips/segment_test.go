package vips

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
)

func claiming(namespace, name string, age time.Duration, claim string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: namespace, Name: name, CreationTimestamp: metav1.NewTime(time.Now().Add(-age)),
		Annotations: map[string]string{v1alpha1.VIPsAnnotation: claim},
	}
}

func clusterWith(meta metav1.ObjectMeta) *v1alpha1.IronstackCluster {
	return &v1alpha1.IronstackCluster{
		ObjectMeta: meta,
		Spec:       v1alpha1.IronstackClusterSpec{APIServer: &v1alpha1.APIServerSpec{Keepalived: &v1alpha1.ControlPlaneKeepalived{}}},
	}
}

func TestWhoKeepsAClaimThatTwoHave(t *testing.T) {
	const old, young, claim = time.Hour, time.Minute, "192.0.2.10 7"
	cluster := func(namespace string, age time.Duration) client.Object {
		return clusterWith(claiming(namespace, age.String(), age, claim))
	}
	group := func(age time.Duration) client.Object {
		return &v1alpha1.KeepalivedGroup{ObjectMeta: claiming("", age.String(), age, claim)}
	}
	ironic := &v1alpha1.Ironic{ObjectMeta: claiming("admin", "ironic", young, claim)}
	for name, c := range map[string]struct {
		self  Claimant
		other client.Object
		keeps bool
	}{
		"a group, beside an older cluster":          {Claimant{Object: group(young)}, cluster("a", old), true},
		"an Ironic, beside an older cluster":        {Claimant{Object: ironic}, cluster("a", old), true},
		"a cluster, beside a younger group":         {Claimant{cluster("a", old), true}, group(young), false},
		"a group, beside an older one":              {Claimant{Object: group(young)}, group(old), false},
		"a group, beside a younger one":             {Claimant{Object: group(old)}, group(young), true},
		"a cluster in service, beside a stranger's": {Claimant{cluster("a", young), true}, cluster("b", old), true},
		"a new cluster, beside a stranger's":        {Claimant{cluster("a", old), false}, cluster("b", young), false},
		"a cluster, beside its namespace's older":   {Claimant{cluster("a", young), true}, cluster("a", old), false},
	} {
		recorded := Recorded(c.self.Object)[0]
		kept, keeps := c.self.segment([]client.Object{c.other, c.self.Object}).Keep(recorded, "self")
		NewWithT(t).Expect(keeps).To(Equal(c.keeps), name)
		if keeps && !isCluster(c.self.Object) {
			NewWithT(t).Expect(kept).To(Equal(recorded), name)
		}
	}
}

func TestOneNamespaceCannotUseUpASegmentOrAnothersNetwork(t *testing.T) {
	g, address := NewWithT(t), netip.MustParseAddr("192.0.2.10")
	onNetwork := func(meta metav1.ObjectMeta) *v1alpha1.IronstackCluster {
		meta.Annotations[v1alpha1.VIPNetworkAnnotation] = "network"
		return clusterWith(meta)
	}
	var squatters []client.Object
	for id := 1; id <= keepalived.MaxRouterID; id++ {
		squatters = append(squatters,
			onNetwork(claiming("greedy", fmt.Sprint(id), time.Duration(1000-id)*time.Hour, fmt.Sprint(address, " ", id))))
	}
	segment, claim := Claimant{Object: onNetwork(claiming("shop", "shop", 0, ""))}.segment(squatters), keepalived.Claim{Address: address}
	g.Expect(segment.Take(address, "self")).To(BeNil())
	g.Expect(segment.Route(&claim, 0, "self")).To(BeNil())
	g.Expect(claim.RouterID).To(BeNumerically(">", firmRouterIDs))

	segment = Claimant{Object: onNetwork(claiming("shop", "shop", 0, ""))}.segment(squatters[:keepalived.MaxRouterID-1])
	claim.RouterID = 0
	g.Expect(segment.Route(&claim, 0, "self")).To(BeNil())
	g.Expect(claim.RouterID).To(BeEquivalentTo(keepalived.MaxRouterID), "one that is really free comes first")
}
