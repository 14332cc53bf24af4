package suite

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived/deploy"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
)

// LabelCluster gives a Cluster the label by which its ClusterResourceSet selects it.
func (s *Scenario) LabelCluster(owner *clusterv1.Cluster) {
	s.T.Helper()
	s.Edit(owner, func() { metav1.SetMetaDataLabel(&owner.ObjectMeta, clusterv1.ClusterNameLabel, owner.Name) })
}

func (s *Scenario) ResourceSetSecret() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: s.Meta(s.Name + "-cloud-provider")}
}

func (s *Scenario) ApplicationCloudsYAML(in *project.Project, name string) (file, idLine string) {
	id, secret := in.AddApplicationCredential(name)
	return fmt.Sprintf("{clouds: {test: {region_name: RegionOne, auth: {auth_url: %q, application_credential_id: "+
			"%q, application_credential_secret: %q}}}}", s.Proxy.AuthURL(), id, secret),
		fmt.Sprintf("application-credential-id = %q", id)
}

// The parts of a cluster's spec that most scenarios have.
const (
	OwnNetwork      = "managedSubnets: [{cidr: 10.6.0.0/24}]"
	OwnGroups       = "managedSecurityGroups: {}"
	ExistingNetwork = "network: {filter: {name: private}}"
	ByBalancer      = "managedLoadBalancer: {}"
	ByKeepalived    = "keepalived: {}"
)

// WholeCluster is a Cluster with its IronstackCluster.
type WholeCluster struct {
	*v1alpha1.IronstackCluster
	Owner *clusterv1.Cluster
}

// ApplyCluster creates a cluster with the fields of an apiServer, and those of openStack.
func (s *Scenario) ApplyCluster(apiServer string, openStack ...string) WholeCluster {
	s.T.Helper()
	b := s.Blueprint()
	c := WholeCluster{IronstackCluster: b.Infrastructure(), Owner: b.Cluster()}
	c.Spec = v1alpha1.IronstackClusterSpec{
		APIServer: new(Overlay[v1alpha1.APIServerSpec](s, "{"+apiServer+"}", nil)),
		OpenStack: new(Overlay[v1alpha1.OpenStackClusterSpec](s, "{}", openStack)),
	}
	c.Spec.OpenStack.IdentityRef = s.Identity
	s.SetSecret(b.Bootstrap().Name, map[string]string{"value": string(b.Bootstrap().Data["value"])})
	s.Create(c.IronstackCluster, c.Owner)
	return c
}

// ProvisionedCluster also waits until Cluster API has the endpoint.
func (s *Scenario) ProvisionedCluster(apiServer string, openStack ...string) WholeCluster {
	s.T.Helper()
	c := s.ApplyCluster(apiServer, openStack...)
	s.AwaitProvisioned(c)
	return c
}

func (s *Scenario) AwaitProvisioned(c WholeCluster) {
	s.T.Helper()
	s.AwaitReady(c.IronstackCluster)
	s.Await(c.Owner, func(g Gomega) {
		g.Expect(c.Owner.Status.Initialization.InfrastructureProvisioned).To(HaveValue(BeTrue()))
	})
}

func (s *Scenario) EditCluster(c WholeCluster, change func(*v1alpha1.IronstackClusterSpec)) {
	s.T.Helper()
	s.Edit(c.IronstackCluster, func() { change(&c.Spec) })
}

func (s *Scenario) AwaitBastion(c WholeCluster, reason string) metav1.Condition {
	s.T.Helper()
	return s.AwaitClusterCondition(c, v1alpha1.BastionReadyCondition, reason)
}

func (s *Scenario) AwaitClusterCondition(c WholeCluster, condition, reason string) metav1.Condition {
	s.T.Helper()
	s.Await(c.IronstackCluster, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(c.Status.Conditions, condition)).
			To(And(Not(BeNil()), HaveField("Reason", reason), HaveField("ObservedGeneration", c.Generation)))
	})
	return *meta.FindStatusCondition(c.Status.Conditions, condition)
}

// Node is a Machine with its IronstackMachine.
type Node struct {
	*v1alpha1.IronstackMachine
	Owner *clusterv1.Machine
}

func (n Node) Address() string { return n.Status.Addresses[0].Address }

func (s *Scenario) ApplyControlPlane(suffix string, changes ...func(Node)) Node {
	s.T.Helper()
	return s.ApplyNode(suffix,
		append(changes, func(n Node) { n.Owner.Labels = map[string]string{clusterv1.MachineControlPlaneLabel: ""} })...)
}

func (s *Scenario) ApplyNode(suffix string, changes ...func(Node)) Node {
	s.T.Helper()
	var n Node
	n.Owner, n.IronstackMachine = s.Blueprint().Machine(s.Name + "-" + suffix)
	for _, change := range changes {
		change(n)
	}
	s.Create(n.IronstackMachine, n.Owner)
	return n
}

func (s *Scenario) AwaitNodes(nodes ...Node) {
	s.T.Helper()
	for _, n := range nodes {
		s.AwaitReady(n.IronstackMachine)
	}
}

// FloatingTargets returns the fixed address that each of the project's floating IPs leads to.
func (s *Scenario) FloatingTargets() map[string]string {
	targets := map[string]string{}
	for _, each := range s.Cloud.FloatingIPs() {
		targets[each.FloatingIP] = each.FixedIP
	}
	return targets
}

// Members returns "address:port" for each member of a cluster's load balancer.
func (s *Scenario) Members(c WholeCluster) (all []string) {
	for _, pool := range s.Cloud.Pools(c.Status.APIServer.LoadBalancer.ID) {
		for _, member := range s.Cloud.Members(pool.ID) {
			all = append(all, fmt.Sprint(member.Address, ":", member.ProtocolPort))
		}
	}
	return all
}

func (c WholeCluster) GroupID(whose v1alpha1.ManagedGroup) string {
	groups := c.Status.OpenStack.SecurityGroups
	return groups[slices.IndexFunc(groups, func(group v1alpha1.SecurityGroupStatus) bool { return group.Role == whose })].ID
}

// Ingress returns what a managed group lets in, as "IPv4 tcp 22-22 from bastion".
func (s *Scenario) Ingress(c WholeCluster, whose v1alpha1.ManagedGroup) (rules []string) {
	roles := map[string]string{"": ""}
	for _, group := range c.Status.OpenStack.SecurityGroups {
		roles[group.ID] = string(group.Role)
	}
	for _, group := range s.Cloud.SecurityGroups() {
		for _, rule := range group.Rules {
			if group.ID == c.GroupID(whose) && rule.Direction == "ingress" {
				text := fmt.Sprintf("%s %s %d-%d from %s%s", rule.EtherType, rule.Protocol, rule.PortRangeMin, rule.PortRangeMax,
					roles[rule.RemoteGroupID], rule.RemoteIPPrefix)
				rules = append(rules, strings.TrimSuffix(strings.TrimSuffix(text, "0.0.0.0/0"), " from "))
			}
		}
	}
	return rules
}

var (
	MemberAdds    = faultproxy.Calls("POST", "/members")
	MemberDrops   = faultproxy.Calls("DELETE", "/members/.*")
	InstanceDrops = faultproxy.Calls("DELETE", "/servers/.*")
	BalancerMakes = faultproxy.Calls("POST", "/loadbalancers")
)

// KeepalivedCluster creates a cluster on hosts, on the scenario's own segment.
func (s *Scenario) KeepalivedCluster(name, address, options string) *v1alpha1.IronstackCluster {
	return s.ClusterNamed(name, "apiServer: {fixedIP: %s, port: 8443, keepalived: {segment: %s, %s}}", address, s.Namespace, options)
}

// ClusterNamed gives the IronstackCluster another name than the Cluster, as a ClusterClass does.
func (s *Scenario) ClusterNamed(name, spec string, args ...any) *v1alpha1.IronstackCluster {
	b := s.Blueprint()
	b.Name = name + "-infra"
	cluster, infrastructure := b.Cluster(), b.Infrastructure()
	cluster.Name = name
	infrastructure.Spec = Decode[v1alpha1.IronstackClusterSpec](s, spec, args...)
	s.Create(infrastructure, cluster)
	return infrastructure
}

func (s *Scenario) AwaitStaticPod(cluster string, expected OmegaMatcher) (manifest string) {
	s.T.Helper()
	secret := &corev1.Secret{ObjectMeta: s.Meta(cluster + "-keepalived")}
	s.Await(secret, func(g Gomega) {
		manifest = string(secret.Data[deploy.StaticPodKey])
		g.Expect(manifest).To(expected)
	})
	return manifest
}
