package convert

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

const infrastructure = "infrastructure.cluster.x-k8s.io"

var (
	secretKind       = schema.GroupKind{Kind: "Secret"}
	configMapKind    = schema.GroupKind{Kind: "ConfigMap"}
	serviceKind      = schema.GroupKind{Kind: "Service"}
	dataTemplateKind = infrastructureKind("Metal3DataTemplate")
	standaloneIronic = schema.GroupKind{Group: "ironic.metal3.io", Kind: "Ironic"}
	openStackIronic  = schema.GroupKind{Group: "ironic.openstack.org", Kind: "Ironic"}
	keepalivedKind   = schema.GroupKind{Group: "redhatcop.redhat.io", Kind: "KeepalivedGroup"}
	instanceHAKind   = schema.GroupKind{Group: "instanceha.openstack.org", Kind: "InstanceHA"}
)

// peerGroups are those beside Metal3's own.
var peerGroups = []string{infrastructure, openStackIronic.Group, instanceHAKind.Group, keepalivedKind.Group}

func infrastructureKind(kind string) schema.GroupKind {
	return schema.GroupKind{Group: infrastructure, Kind: kind}
}

func coreKind(kind string) schema.GroupKind {
	return schema.GroupKind{Group: "cluster.x-k8s.io", Kind: kind}
}

// converter turns one kind of a peer into one of ours.
type converter struct {
	versions []string
	convert  func(*document)
}

var (
	alpha = []string{"v1alpha1"}
	beta  = []string{"v1beta1", "v1beta2"}
)

var converters = map[schema.GroupKind]*converter{
	infrastructureKind("OpenStackCluster"):          {beta, convertOpenStackCluster},
	infrastructureKind("OpenStackClusterTemplate"):  {beta, templateOf(openStackClusterSpec)},
	infrastructureKind("OpenStackMachine"):          {beta, machineOf(openStackMachineSpec)},
	infrastructureKind("OpenStackMachineTemplate"):  {beta, templateOf(openStackMachineSpec)},
	infrastructureKind("OpenStackServer"):           {alpha, convertOpenStackServer},
	infrastructureKind("OpenStackClusterIdentity"):  {alpha, convertClusterIdentity},
	infrastructureKind("OpenStackFloatingIPPool"):   {alpha, convertFloatingIPPool},
	infrastructureKind("Metal3Cluster"):             {beta, convertMetal3Cluster},
	infrastructureKind("Metal3ClusterTemplate"):     {beta, templateOf(metal3ClusterSpec)},
	infrastructureKind("Metal3Machine"):             {beta, machineOf(metal3MachineSpec)},
	infrastructureKind("Metal3MachineTemplate"):     {beta, templateOf(metal3MachineSpec)},
	infrastructureKind("Metal3RemediationTemplate"): {beta, templateOf(metal3RemediationSpec)},
	{Group: "metal3.io", Kind: "BareMetalHost"}:     {alpha, convertHost},
	standaloneIronic: {alpha, convertStandaloneIronic},
	openStackIronic:  {beta[:1], convertOpenStackIronic},
	instanceHAKind:   {beta[:1], convertInstanceHA},
	keepalivedKind:   {alpha, convertKeepalivedGroup},
}

// counterparts has our kind for each of the group infrastructure that others refer to.
var counterparts = map[string]string{
	"OpenStackCluster": "IronstackCluster", "OpenStackClusterTemplate": "IronstackClusterTemplate",
	"OpenStackMachine": "IronstackMachine", "OpenStackMachineTemplate": "IronstackMachineTemplate",
	"Metal3Cluster": "IronstackCluster", "Metal3ClusterTemplate": "IronstackClusterTemplate",
	"Metal3Machine": "IronstackMachine", "Metal3MachineTemplate": "IronstackMachineTemplate",
	"Metal3RemediationTemplate": "InstanceHARemediationTemplate", "OpenStackFloatingIPPool": "OpenStackFloatingIPPool",
}

func (d *document) checkVersion(known []string) bool {
	if !slices.Contains(known, d.version) {
		d.at("apiVersion").refuse("only %s can be read: have the peer convert the object, with kubectl get", strings.Join(known, " and "))
		return false
	}
	return true
}

// specConverter fills in the spec of an object, or that of a template's objects.
type specConverter func(from field, to place)

func templateOf(convert specConverter) func(*document) {
	return func(d *document) {
		if d.leaveToTopology() {
			return
		}
		template := d.become(counterparts[d.kind.Kind]).at("spec.template")
		template.carry(d.at("spec.template").enter(), rules{{from: "spec"}})
		convert(d.at("spec.template.spec").enter(), template.at("spec").open())
	}
}

func machineOf(convert specConverter) func(*document) {
	return func(d *document) {
		if d.isLive() || d.at("spec.providerID").text() != "" {
			d.leaveOut("its Machine stays with the peer until a rollout replaces it")
			return
		}
		convert(d.at("spec").enter(), d.become("IronstackMachine").at("spec").open())
	}
}
