package cluster

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const groupsField = "openStack.managedSecurityGroups"

func securityGroup(ctx context.Context, s *scope, whose v1alpha1.ManagedGroup) resource[openstack.SecurityGroup] {
	return resource[openstack.SecurityGroup]{role: securityGroupRole(whose), in: openstack.SecurityGroups, field: groupsField,
		create: func(label openstack.OwnerDescription) (openstack.SecurityGroup, error) {
			return s.session.CreateSecurityGroup(ctx, s.name(string(whose)), label)
		}}
}

// makeGroups leaves it to the bastion to make its own group, because the cluster never waits for that.
func (v *survey) makeGroups(ctx context.Context, s *scope) reconcile.Outcome {
	for _, whose := range wantedGroups(&s.cluster.Spec) {
		if whose == bastions && s.record.entry(securityGroupRole(whose)).ID == "" {
			continue
		}
		group, outcome := securityGroup(ctx, s, whose).obtain(ctx, s)
		if !outcome.IsDone() {
			return outcome
		}
		v.groups = append(v.groups, group)
		v.status.SecurityGroups = append(v.status.SecurityGroups,
			v1alpha1.SecurityGroupStatus{Role: whose, OpenStackResource: v1alpha1.OpenStackResource{ID: group.ID, Name: group.Name}})
	}
	return reconcile.Done()
}

func (v *survey) reconcileRules(ctx context.Context, s *scope) reconcile.Outcome {
	book := rulebook{
		spec: &s.cluster.Spec, port: s.port(), subnets: v.subnets, groups: v.status.SecurityGroups, podCIDRs: v.status.PodCIDRs,
	}
	book.hasUnfilteredServers = len(s.unfiltered) > 0
	for i, group := range v.groups {
		s.tolerate(failed(groupsField, s.session.KeepRules(ctx, group, book.rulesOf(v.status.SecurityGroups[i].Role), s.record.Mark)))
	}
	return reconcile.Done()
}

// rulebook works out the rules of a cluster's groups.
type rulebook struct {
	spec     *v1alpha1.IronstackClusterSpec
	port     int32
	subnets  []subnet
	groups   []v1alpha1.SecurityGroupStatus
	podCIDRs []v1alpha1.CIDR
	// hasUnfilteredServers says that some of the cluster's servers are in no group, so that no rule with a remote group matches them.
	hasUnfilteredServers bool
}

const (
	ipv4, ipv6 = "IPv4", "IPv6"
	vrrp       = "112"

	sshPort, kubeletPort           = 22, 10250
	firstEtcdPort, lastEtcdPort    = 2379, 2380
	firstNodePort, lastNodePort    = 30000, 32767
	controlPlane, worker, bastions = v1alpha1.ManagedGroupControlPlane, v1alpha1.ManagedGroupWorker, v1alpha1.ManagedGroupBastion
)

func ingress(name, protocol string, from ...v1alpha1.ManagedGroup) v1alpha1.SecurityGroupRule {
	return v1alpha1.SecurityGroupRule{Name: name, Direction: "ingress", Protocol: protocol, RemoteManagedGroups: from}
}

func onPorts(rule v1alpha1.SecurityGroupRule, first, last int32) v1alpha1.SecurityGroupRule {
	rule.PortRangeMin, rule.PortRangeMax = &first, &last
	return rule
}

func (b rulebook) rulesOf(whose v1alpha1.ManagedGroup) (rules []openstack.Rule) {
	var stated []v1alpha1.SecurityGroupRule
	switch whose {
	case controlPlane:
		stated = append(b.ofEndpoint(), b.ofNodes(whose)...)
	case worker:
		stated = b.ofNodes(whose)
	case bastions:
		stated = b.fromAnywhere("SSH", sshPort)
	}
	for _, rule := range stated {
		rules = append(rules, b.expand(rule)...)
	}
	return rules
}

func (b rulebook) ofEndpoint() []v1alpha1.SecurityGroupRule {
	rules := b.fromAnywhere("Kubernetes API", b.port)
	switch endpointKindOf(b.spec) {
	case byKeepalived:
		rules = append(rules, ingress("VRRP", vrrp, controlPlane))
		if slices.Contains(b.etherTypes(), ipv6) {
			// Adverts over IPv6 come from link-local addresses, which a remote group need not match.
			local := ingress("VRRP", vrrp)
			local.RemoteIPPrefix = "fe80::/10"
			rules = append(rules, local)
		}
	case byLoadBalancer:
		for _, port := range b.spec.APIServer.ManagedLoadBalancer.AdditionalPorts {
			rules = append(rules, b.fromAnywhere("Additional port of the load balancer", port)...)
		}
	}
	return rules
}

func (b rulebook) ofNodes(whose v1alpha1.ManagedGroup) []v1alpha1.SecurityGroupRule {
	managed := b.spec.OpenStack.ManagedSecurityGroups
	if managed == nil {
		return nil
	}
	rules := []v1alpha1.SecurityGroupRule{
		onPorts(ingress("Kubelet", "tcp", controlPlane, worker), kubeletPort, kubeletPort),
		onPorts(ingress("SSH from the bastion", "tcp", bastions), sshPort, sshPort),
	}
	if managed.AllowAllInClusterTraffic {
		rules = append(rules, ingress("All traffic in the cluster", "", controlPlane, worker))
	}
	for _, cidr := range b.podCIDRs {
		// Open vSwitch's firewall counts a port's address pairs as members of its groups, but OVN does not.
		rule := ingress("Pods", "")
		rule.RemoteIPPrefix = string(cidr)
		rules = append(rules, rule)
	}
	if b.hasUnfilteredServers {
		for _, each := range b.subnets {
			rule := ingress("Servers without port security", "")
			rule.RemoteIPPrefix = each.prefix.String()
			rules = append(rules, rule)
		}
	}
	if whose == controlPlane {
		rules = append(rules, onPorts(ingress("etcd", "tcp", controlPlane), firstEtcdPort, lastEtcdPort))
		return slices.Concat(rules, managed.ClusterNodesSecurityGroupRules, managed.ControlPlaneNodesSecurityGroupRules)
	}
	for _, each := range b.subnets {
		for _, protocol := range []string{"tcp", "udp"} {
			rule := onPorts(ingress("Node ports", protocol), firstNodePort, lastNodePort)
			rule.RemoteIPPrefix = each.prefix.String()
			rules = append(rules, rule)
		}
	}
	return slices.Concat(rules, managed.ClusterNodesSecurityGroupRules, managed.WorkerNodesSecurityGroupRules)
}

func (b rulebook) fromAnywhere(name string, port int32) (rules []v1alpha1.SecurityGroupRule) {
	for _, etherType := range b.etherTypes() {
		rule := onPorts(ingress(name, "tcp"), port, port)
		rule.EtherType = etherType
		rules = append(rules, rule)
	}
	return rules
}

func etherTypeOf(address string) string {
	if strings.Contains(address, ":") {
		return ipv6
	}
	return ipv4
}

// etherTypes returns the IP versions of the cluster.
func (b rulebook) etherTypes() (types []string) {
	for _, each := range b.subnets {
		types = append(types, etherTypeOf(each.prefix.String()))
	}
	if len(types) == 0 {
		return []string{ipv4}
	}
	return slices.Compact(slices.Sorted(slices.Values(types)))
}

// expand returns Neutron's rules for one of a spec: one for each remote group that exists, and each IP version.
func (b rulebook) expand(rule v1alpha1.SecurityGroupRule) (rules []openstack.Rule) {
	remotes, etherTypes := []string{string(rule.RemoteGroupID)}, []string{cmp.Or(rule.EtherType, etherTypeOf(rule.RemoteIPPrefix))}
	if len(rule.RemoteManagedGroups) > 0 {
		remotes = nil
		for _, group := range b.groups {
			if slices.Contains(rule.RemoteManagedGroups, group.Role) {
				remotes = append(remotes, group.ID)
			}
		}
	}
	if rule.EtherType == "" && len(rule.RemoteManagedGroups)+len(rule.RemoteGroupID) > 0 {
		etherTypes = b.etherTypes()
	}
	for _, remote := range remotes {
		for _, etherType := range etherTypes {
			rules = append(rules, openstack.Rule{
				Description: cmp.Or(rule.Description, rule.Name), Direction: rule.Direction, EtherType: etherType, Protocol: rule.Protocol,
				PortMin: rule.PortRangeMin, PortMax: rule.PortRangeMax, RemoteGroupID: remote, RemotePrefix: rule.RemoteIPPrefix,
			})
		}
	}
	return rules
}
