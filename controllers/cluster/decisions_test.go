package cluster

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/record"
)

var owner = record.MarkOf("id", "shop", "demo")

// machinesOf reads "1 2:leaving". The number is a machine's name, and the end of its address.
func machinesOf(text string) (machines []machine) {
	for word := range strings.FieldsSeq(text) {
		name, flags, _ := strings.Cut(word, ":")
		m := machine{
			name: name, leaving: strings.Contains(flags, "leaving"), down: strings.Contains(flags, "down"),
			joined: strings.Contains(flags, "joined"),
		}
		m.unreachable, m.unhealthy = strings.Contains(flags, "unreachable"), strings.Contains(flags, "unhealthy")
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
			member.Name = openstack.OwnerDescription{Purpose: name, Owner: owner}.String()
		}
		members = append(members, member)
	}
	return members
}

// verdict tells what a roster makes of the API's pool and others, which are written as "8132=1 2", or "0=1 2" if retired.
func verdict(r roster, api string, others ...string) string {
	var pools []openstack.Backend
	for _, each := range others {
		port, members, _ := strings.Cut(each, "=")
		pools = append(pools, openstack.Backend{ID: "in " + port, Port: record.ParseCount(port), Members: membersOf(members)})
	}
	r.owner = owner
	next, said := r.decide(openstack.Backend{Port: 6443, Members: membersOf(api)}, pools), ""
	switch change := next.change; {
	case change == nil:
	case change.add != nil:
		said = "add " + change.add.name + " " + change.pool.ID
	case change.remove != nil:
		said = "remove " + change.remove.ID + " " + change.pool.ID
	default:
		said = "delete all " + change.pool.ID
	}
	for _, name := range next.pending {
		said += " pending " + name
	}
	return strings.Join(strings.Fields(said+" "+next.outcome.Reason()), " ")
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
		NewWithT(t).Expect(verdict(roster{machines: machinesOf(c.machines)}, c.members)).To(Equal(c.next), c.why)
	}
}

func TestPoolHasOnlyMachinesThatServeWhileAnyDoes(t *testing.T) {
	for _, c := range []struct{ why, members, machines, next string }{
		{"the first machine needs the endpoint to come up", "", "1:down", "add 1"},
		{"a later one waits for its Node", "1", "1:joined 2", "pending 2"},
		{"and for its API server", "1", "1:joined 2:joined,unhealthy", "pending 2"},
		{"even if the member's own health is in doubt", "1", "1:joined,unhealthy 2", "pending 2"},
		{"or the member is leaving", "1", "1:joined,leaving,unhealthy 2", "pending 2"},
		{"and joins when it serves", "1", "1:joined 2:joined", "add 2"},
		{"it does not wait behind a dead member", "1", "1:joined,down 2", "add 2"},
		{"a new load balancer starts with one that serves", "", "1:joined,unreachable 2:joined", "add 2 pending 1"},
		{"ONLINE alone makes no successor", "1:ONLINE 2:ONLINE", "1:joined,leaving,unhealthy 2", ""},
		{"serving does", "1:ONLINE 2:ONLINE", "1:joined,leaving,unhealthy 2:joined", "remove 1"},
		{"a dead machine that leaves needs no proof", "1:ONLINE 2:ONLINE", "1:joined,leaving,unreachable 2", "remove 1"},
		{"an unreachable one is taken out", "1:ONLINE 2:ONLINE", "1:joined,unreachable 2:joined", "remove 1"},
		{"as is a stopped one", "1:ONLINE 2:ONLINE", "1:joined,down 2:joined", "remove 1"},
		{"unless no other serves", "1:ONLINE 2:ONLINE", "1:joined,unreachable 2:joined,unhealthy", ""},
		{"it stays out", "2", "1:joined,unreachable 2:joined", "pending 1"},
		{"until the other dies too", "2", "1:joined,unreachable 2:joined,down", "add 1"},
		{"an API server that restarts is left to the monitor", "1 2", "1:joined,unhealthy 2:joined", ""},
	} {
		NewWithT(t).Expect(verdict(roster{machines: machinesOf(c.machines)}, c.members)).To(Equal(c.next), c.why)
	}
	stale := roster{machines: machinesOf("1:joined,unreachable 2:joined"), disconnected: true}
	NewWithT(t).Expect(verdict(stale, "2")).To(Equal("add 1"), "any machine may be the way back into a cluster that is out of reach")
	NewWithT(t).Expect(verdict(stale, "1 2")).To(BeEmpty())
}

func TestOtherPoolsNeverTakeAPortMappingFromTheAPIs(t *testing.T) {
	for _, c := range []struct{ why, api, other, machines, next string }{
		{"they follow the API's pool", "1 2", "8132=1", "1 2", "add 2 in 8132"},
		{"and do not lead", "1", "8132=1", "1:joined 2", "pending 2"},
		{"all have the successor before any loses a member", "1 2", "8132=1", "1:leaving 2", "add 2 in 8132"},
		{"a member stays while the API's does", "1:ONLINE 2:OFFLINE", "8132=1:ONLINE 2:ONLINE", "1:leaving 2", "LoadBalancerPending"},
		{"and goes after it", "2", "8132=1 2", "1:leaving 2", "remove 1 in 8132"},
		{"a failed one is only reported", "1", "8132=1:ERROR", "1", "LoadBalancerError"},
		{"a retired pool keeps its members, and gets no more", "1 2", "0=1", "1 2", ""},
		{"but for those that have left", "2 3", "0=1 2", "2 3", "remove 1 in 0"},
		{"and goes with the last", "3", "0=2", "3", "delete all in 0"},
	} {
		NewWithT(t).Expect(verdict(roster{machines: machinesOf(c.machines), ovn: true}, c.api, c.other)).To(Equal(c.next), c.why)
	}
	g := NewWithT(t)
	g.Expect(verdict(roster{machines: machinesOf("1")}, "1", "8132=1:ERROR")).
		To(Equal("remove 1 in 8132 LoadBalancerError"), "amphora's pools share nothing")

	heir := roster{machines: []machine{{name: "heir", addresses: []string{"10.6.0.1"}}}, ovn: true}
	g.Expect(verdict(heir, "1", "8132=1")).To(Equal("remove 1"), "the member of an address's former holder leads to a port that is gone")
	g.Expect(verdict(heir, "", "8132=1")).To(Equal("remove 1 in 8132"))
	g.Expect(verdict(heir, "", "8132=")).To(Equal("add heir"))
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
		{"1:leaving 2:joined,unreachable 3:joined", 0, 2},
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
	g.Expect(store.Prepare(cluster)).To(BeFalse())
	read := store.Read(cluster)
	g.Expect(fmt.Sprint(read.Resources)).
		To(Equal("[{floating-ip/api-server 1 f1 203.0.113.5} {load-balancer 0  10.6.0.9} {network 2 n1 } {router 1  }]"))

	cluster.Annotations, cluster.Status.Record = nil, v1alpha1.IronstackClusterRecord(read)
	g.Expect(store.Prepare(cluster)).To(BeTrue())
	g.Expect(cluster.Annotations).To(HaveKeyWithValue(v1alpha1.ResourcesAnnotation, stored), "status puts back what an edit has dropped")

	cluster.Name = "copy"
	g.Expect(store.Prepare(cluster)).To(BeTrue())
	g.Expect(store.Read(cluster)).To(And(HaveField("Mark", Not(Equal(owner))), HaveField("Resources", BeEmpty())))
}

// The digest is stored on the server: another for the same spec would replace every bastion at an upgrade.
func TestBastionsDigestNeverChanges(t *testing.T) {
	spec := &v1alpha1.Bastion{Enabled: new(true), Spec: &v1alpha1.BastionInstanceSpec{OpenStackInstanceSpec: v1alpha1.OpenStackInstanceSpec{
		Flavor: "small", Image: &v1alpha1.ImageParam{Filter: &v1alpha1.ImageFilter{Name: "ubuntu"}},
	}}}
	NewWithT(t).Expect((&bastion{spec: spec}).digest()).To(Equal("419bc79b9822a6bfbd90cebbc2812480"))
}
