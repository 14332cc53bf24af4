package suites

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
)

// The parts of a cluster's spec that most scenarios have.
const (
	ownNetwork      = "managedSubnets: [{cidr: 10.6.0.0/24}]"
	ownGroups       = "managedSecurityGroups: {}"
	existingNetwork = "network: {filter: {name: private}}"
	byBalancer      = "managedLoadBalancer: {}"
	byKeepalived    = "keepalived: {}"
)

// wholeCluster is a Cluster with its IronstackCluster.
type wholeCluster struct {
	*v1alpha1.IronstackCluster
	owner *clusterv1.Cluster
}

// applyCluster creates a cluster with the fields of an apiServer, and those of openStack.
func (s *scenario) applyCluster(apiServer string, openStack ...string) wholeCluster {
	s.t.Helper()
	b := s.blueprint()
	c := wholeCluster{b.Infrastructure(), b.Cluster()}
	c.Spec = v1alpha1.IronstackClusterSpec{
		APIServer: new(overlay[v1alpha1.APIServerSpec](s, "{"+apiServer+"}", nil)),
		OpenStack: new(overlay[v1alpha1.OpenStackClusterSpec](s, "{}", openStack)),
	}
	c.Spec.OpenStack.IdentityRef = s.identity
	s.setSecret(b.Bootstrap().Name, map[string]string{"value": string(b.Bootstrap().Data["value"])})
	s.create(c.IronstackCluster, c.owner)
	return c
}

// provisionedCluster also waits until Cluster API has the endpoint.
func (s *scenario) provisionedCluster(apiServer string, openStack ...string) wholeCluster {
	s.t.Helper()
	c := s.applyCluster(apiServer, openStack...)
	s.awaitProvisioned(c)
	return c
}

func (s *scenario) awaitProvisioned(c wholeCluster) {
	s.t.Helper()
	s.awaitReady(c.IronstackCluster)
	s.await(c.owner, func(g Gomega) {
		g.Expect(c.owner.Status.Initialization.InfrastructureProvisioned).To(HaveValue(BeTrue()))
	})
}

// awaitNotSynced waits for a provisioned cluster's trouble, which leaves it ready, and returns its condition Synced.
func (s *scenario) awaitNotSynced(cluster *v1alpha1.IronstackCluster, reason string) metav1.Condition {
	s.t.Helper()
	s.Expect(s.awaitReason(cluster, reason).Status).To(Equal(metav1.ConditionTrue))
	synced := meta.FindStatusCondition(cluster.Status.Conditions, v1alpha1.SyncedCondition)
	s.Expect(synced).To(And(Not(BeNil()), HaveField("Reason", reason), HaveField("Status", Not(Equal(metav1.ConditionTrue)))))
	return *synced
}

func (s *scenario) editCluster(c wholeCluster, change func(*v1alpha1.IronstackClusterSpec)) {
	s.t.Helper()
	s.edit(c.IronstackCluster, func() { change(&c.Spec) })
}

func (s *scenario) awaitBastion(c wholeCluster, reason string) metav1.Condition {
	s.t.Helper()
	return s.awaitClusterCondition(c, v1alpha1.BastionReadyCondition, reason)
}

func (s *scenario) awaitClusterCondition(c wholeCluster, condition, reason string) metav1.Condition {
	s.t.Helper()
	s.await(c.IronstackCluster, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(c.Status.Conditions, condition)).
			To(And(Not(BeNil()), HaveField("Reason", reason), HaveField("ObservedGeneration", c.Generation)))
	})
	return *meta.FindStatusCondition(c.Status.Conditions, condition)
}

// nextDoor returns a scenario in another namespace, with a manager of its own and the same project.
func (s *scenario) nextDoor() *scenario {
	other := *s
	other.namespace, other.managerRuns = s.createNamespace(), &managerRuns{}
	other.proxy = other.newProxy(faultproxy.Options{})
	other.setCredentials(s.cloud.CloudsYAML(other.proxy.AuthURL()))
	s.t.Cleanup(other.finish)
	other.startManager("--namespace", other.namespace)
	return &other
}

// node is a Machine with its IronstackMachine.
type node struct {
	*v1alpha1.IronstackMachine
	owner *clusterv1.Machine
}

func (n node) address() string { return n.Status.Addresses[0].Address }

func (s *scenario) applyControlPlane(suffix string, changes ...func(node)) node {
	s.t.Helper()
	return s.applyNode(suffix,
		append(changes, func(n node) { n.owner.Labels = map[string]string{clusterv1.MachineControlPlaneLabel: ""} })...)
}

func (s *scenario) applyNode(suffix string, changes ...func(node)) node {
	s.t.Helper()
	var n node
	n.owner, n.IronstackMachine = s.blueprint().Machine(s.name + "-" + suffix)
	for _, change := range changes {
		change(n)
	}
	s.create(n.IronstackMachine, n.owner)
	return n
}

func (s *scenario) awaitNodes(nodes ...node) {
	s.t.Helper()
	for _, n := range nodes {
		s.awaitReady(n.IronstackMachine)
	}
}

// portOf returns the first port of the server with a name, in this scenario's namespace.
func (s *scenario) portOf(name string) project.Port {
	s.t.Helper()
	server := &v1alpha1.OpenStackServer{ObjectMeta: s.meta(name)}
	s.refresh(server)
	ports := s.cloud.Ports()
	at := slices.IndexFunc(ports, func(port project.Port) bool { return port.DeviceID == server.Status.InstanceID })
	s.Expect(at).NotTo(Equal(-1), "server %s has no port", name)
	return ports[at]
}

// floatingTargets returns the fixed address that each of the project's floating IPs leads to.
func (s *scenario) floatingTargets() map[string]string {
	targets := map[string]string{}
	for _, each := range s.cloud.FloatingIPs() {
		targets[each.FloatingIP] = each.FixedIP
	}
	return targets
}

// members returns "address:port" for each member of a cluster's load balancer.
func (s *scenario) members(c wholeCluster) (all []string) {
	for _, pool := range s.cloud.Pools(c.Status.APIServer.LoadBalancer.ID) {
		for _, member := range s.cloud.Members(pool.ID) {
			all = append(all, fmt.Sprint(member.Address, ":", member.ProtocolPort))
		}
	}
	return all
}

func (c wholeCluster) groupID(whose v1alpha1.ManagedGroup) string {
	groups := c.Status.OpenStack.SecurityGroups
	return groups[slices.IndexFunc(groups, func(group v1alpha1.SecurityGroupStatus) bool { return group.Role == whose })].ID
}

// ingress returns what a managed group lets in, as "IPv4 tcp 22-22 from bastion".
func (s *scenario) ingress(c wholeCluster, whose v1alpha1.ManagedGroup) (rules []string) {
	roles := map[string]string{"": ""}
	for _, group := range c.Status.OpenStack.SecurityGroups {
		roles[group.ID] = string(group.Role)
	}
	for _, group := range s.cloud.SecurityGroups() {
		for _, rule := range group.Rules {
			if group.ID == c.groupID(whose) && rule.Direction == "ingress" {
				text := fmt.Sprintf("%s %s %d-%d from %s%s", rule.EtherType, rule.Protocol, rule.PortRangeMin, rule.PortRangeMax,
					roles[rule.RemoteGroupID], rule.RemoteIPPrefix)
				rules = append(rules, strings.TrimSuffix(strings.TrimSuffix(text, "0.0.0.0/0"), " from "))
			}
		}
	}
	return rules
}

var (
	memberAdds    = faultproxy.Calls("POST", "/members")
	memberDrops   = faultproxy.Calls("DELETE", "/members/.*")
	instanceDrops = faultproxy.Calls("DELETE", "/servers/.*")
	balancerMakes = faultproxy.Calls("POST", "/loadbalancers")
)
