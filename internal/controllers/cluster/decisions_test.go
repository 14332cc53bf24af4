package cluster

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/openstack"
)

var owner = openstack.OwnerOf("id", "shop", "demo")

// machinesOf reads "1 2:leaving". The number is a machine's name, and the end of its address.
func machinesOf(text string) (machines []machine) {
	for word := range strings.FieldsSeq(text) {
		name, flags, _ := strings.Cut(word, ":")
		m := machine{name: name, leaving: strings.Contains(flags, "leaving"), down: strings.Contains(flags, "down"), joined: strings.Contains(flags, "joined")}
		if !strings.Contains(flags, "blank") {
			m.addresses = []string{"10.6.0." + name}
		}
		machines = append(machines, m)
	}
	return machines
}

// membersOf reads "1:ONLINE 2:ERROR 3:foreign" likewise.
func membersOf(text string) (members []openstack.Member) {
	for word := range strings.FieldsSeq(text) {
		name, state, _ := strings.Cut(word, ":")
		member := openstack.Member{Common: openstack.Common{ID: name, Name: name, State: state}, Address: "10.6.0." + name, Health: state}
		if state != "foreign" {
			member.Name = openstack.Label{Purpose: name, Owner: owner}.String()
		}
		members = append(members, member)
	}
	return members
}

func TestPoolNeverLosesItsLastMemberToARollout(t *testing.T) {
	for _, c := range []struct{ why, members, machines, next string }{
		{"a new machine joins", "1", "1 2", "add 2"},
		{"one with no address yet does not", "1", "1 2:blank", ""},
		{"nor one that is leaving", "1", "1 2:leaving", ""},
		{"the old one waits for the new one's address", "1", "1:leaving 2:blank", ""},
		{"and for its member", "1", "1:leaving 2", "add 2"},
		{"and then goes", "1 2", "1:leaving 2", "remove 1"},
		{"unless it alone is online", "1:ONLINE 2:OFFLINE", "1:leaving 2", "LoadBalancerPending"},
		{"until the new one is too", "1:ONLINE 2:ONLINE", "1:leaving 2", "remove 1"},
		{"two that leave do not succeed each other", "1 2", "1:leaving 2:leaving 3:blank", ""},
		{"the last machine is drained through its own member", "1", "1:leaving", ""},
		{"whose member goes with it", "1", "", "remove 1"},
		{"a machine that is gone is not waited for", "1:ONLINE 2:OFFLINE", "2", "remove 1"},
		{"a lost status takes no member out", "1 2", "1:blank 2", ""},
		{"a user's member stays", "1 9:foreign", "1", ""},
		{"and serves a machine of its address", "1:foreign", "1", ""},
		{"a failed member is tried again, and succeeds nobody", "1 2:ERROR", "1:leaving 2", "remove 2 LoadBalancerError"},
	} {
		next, said := decideMembers(membersOf(c.members), machinesOf(c.machines), owner), ""
		if next.add != nil {
			said += " add " + next.add.name
		}
		if next.remove != nil {
			said += " remove " + next.remove.ID
		}
		NewWithT(t).Expect(strings.TrimSpace(said+" "+next.outcome.Reason())).To(Equal(c.next), c.why)
	}
}

func TestFloatingIPMovesOnlyToAMachineThatHasJoined(t *testing.T) {
	for _, c := range []struct {
		machines     string
		holder, next int
	}{
		{"", -1, -1},
		{"1 2", -1, 0},
		{"1 2:joined", -1, 1},
		{"1:down", -1, -1},
		{"1 2:joined", 0, 0},
		{"1:leaving 2", 0, 0},
		{"1:leaving 2:down,joined 3:joined", 0, 2},
		{"1:joined 2:down", 1, 0},
	} {
		NewWithT(t).Expect(nextHolder(machinesOf(c.machines), c.holder)).To(Equal(c.next), "%+v", c)
	}
}

func TestMemberIsOnThePrimarySubnetAndOfTheBalancersVersion(t *testing.T) {
	g := NewWithT(t)
	known := topology{subnets: []subnet{{"v4", netip.MustParsePrefix("10.6.0.0/24")}, {"v6", netip.MustParsePrefix("fd06::/64")}}}
	m := machine{addresses: []string{"172.16.0.4", "fd06::4", "10.6.0.4"}}
	g.Expect(memberAddress(m, known, "10.9.0.1")).To(Equal(openstack.PortAddress{SubnetID: "v4", Address: "10.6.0.4"}))
	g.Expect(memberAddress(m, known, "fd09::1")).To(Equal(openstack.PortAddress{SubnetID: "v6", Address: "fd06::4"}))
	g.Expect(memberAddress(m, topology{}, "10.9.0.1")).To(Equal(openstack.PortAddress{Address: "172.16.0.4"}))
}

func TestRecordIsReadAsItIsStoredAndOwnsNothingUnderAnotherName(t *testing.T) {
	g := NewWithT(t)
	stored := "floating-ip/api-server 1 f1 203.0.113.5\nload-balancer 0 - 10.6.0.9\nnetwork 2 n1\nrouter 1 -"
	cluster := &v1alpha1.IronstackCluster{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "demo", Annotations: map[string]string{
		v1alpha1.IDAnnotation: "id", v1alpha1.MarkAnnotation: owner, v1alpha1.ResourcesAnnotation: stored,
	}}}
	g.Expect(identify(cluster)).To(BeFalse())
	read := readRecord(cluster)
	g.Expect(fmt.Sprint(read.Resources)).To(Equal("[{floating-ip/api-server 1 f1 203.0.113.5} {load-balancer 0  10.6.0.9} {network 2 n1 } {router 1  }]"))

	cluster.Annotations, cluster.Status.Record = nil, v1alpha1.IronstackClusterRecord(read)
	g.Expect(identify(cluster)).To(BeTrue())
	g.Expect(cluster.Annotations).To(HaveKeyWithValue(v1alpha1.ResourcesAnnotation, stored), "status puts back what an edit has dropped")

	cluster.Name = "copy"
	g.Expect(identify(cluster)).To(BeTrue())
	g.Expect(readRecord(cluster)).To(And(HaveField("Mark", Not(Equal(owner))), HaveField("Resources", BeEmpty())))
}

// The digest is stored on the server: another for the same spec would replace every bastion at an upgrade.
func TestBastionsDigestNeverChanges(t *testing.T) {
	spec := &v1alpha1.Bastion{Enabled: new(true), Spec: &v1alpha1.BastionInstanceSpec{OpenStackInstanceSpec: v1alpha1.OpenStackInstanceSpec{
		Flavor: "small", Image: &v1alpha1.ImageParam{Filter: &v1alpha1.ImageFilter{Name: "ubuntu"}},
	}}}
	NewWithT(t).Expect((&bastion{spec: spec}).digest()).To(Equal("419bc79b9822a6bfbd90cebbc2812480"))
}
