package convert

import (
	"cmp"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

var instanceRules = rules{
	{from: "flavor.id", to: "flavorID"},
	{from: "flavor.filter.name", to: "flavor"},
	{from: "image.imageRef"},
	{from: "ports.*.disablePortSecurity", to: "ports.*.enablePortSecurity", inverted: true},
	{from: "floatingIPPoolRef.apiGroup", to: "floatingIPPoolRef.apiGroup", words: map[string]string{infrastructure: v1alpha1.Group}},
}

var openStackMachineRules = instanceRules.into("openStack")

func refuseImageRef(instance field) {
	if ref := instance.at("image.imageRef"); ref.exists() {
		ref.refuse("needs the OpenStack Resource Controller, which Ironstack does not use: give the image's id or a filter")
	}
}

func openStackMachineSpec(from field, to place) {
	refuseImageRef(from)
	to.carry(from, openStackMachineRules)
}

func convertOpenStackServer(d *document) {
	from, instance := d.at("spec"), d.at("status.instanceID")
	switch state := d.at("status.instanceState").text(); {
	case d.isOwned("OpenStackMachine", "OpenStackCluster"):
		d.leaveOut("it is a machine's or a bastion, and stays with CAPO until that is replaced")
	case !d.isLive():
		refuseImageRef(from)
		d.become("OpenStackServer").at("spec").carry(from, instanceRules)
		d.warn("has no status, so it makes a new instance; to adopt one that runs, import what kubectl get -o yaml prints")
	case instance.text() == "" || slices.Contains([]string{"BUILD", "DELETED", "SOFT_DELETED"}, state):
		instance.refuse("CAPO has no finished instance for it (%s): wait for one, or delete the server and import its manifest",
			cmp.Or(state, "no state"))
	default:
		adoptInstance(d, d.become("OpenStackServer").at("spec"))
	}
}

func adoptInstance(d *document, to place) {
	from := d.at("spec")
	to.at("identityRef").carry(from.at("identityRef"), nil)
	to.at("adopt.id").copy(d.at("status.instanceID"))
	if from.at("identityRef.type").text() == string(v1alpha1.IdentityCluster) {
		from.at("identityRef").warn("the OpenStackClusterIdentity needs allowAdoption")
	}
	if pool := from.at("floatingIPPoolRef"); pool.exists() {
		pool.warn("the floating IP stays on its port for as long as you keep CAPO's IPAddressClaim")
	}
	// The rest describes an instance that exists.
	from.drop()
	d.run.steps.releaseServer(d)
}

func convertClusterIdentity(d *document) {
	to := d.become("OpenStackClusterIdentity").at("spec")
	to.carry(d.at("spec"), nil)
	if !to.at("namespaceSelector").exists() {
		to.at("namespaceSelector").open()
		d.at("spec.namespaceSelector").
			warn("is unset, which in CAPO admits every namespace, so the output has an empty one, which does that here")
	}
}

func convertFloatingIPPool(d *document) {
	d.become("OpenStackFloatingIPPool").at("spec").carry(d.at("spec"), nil)
	if d.isLive() {
		d.warn("the addresses that CAPO's pool has allocated stay its own; two pools must not give out the same preAllocatedFloatingIPs")
	}
}
