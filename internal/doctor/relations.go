package doctor

import (
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// placement is what the other objects of the manifests say of a machine template.
type placement struct {
	// cluster is the spec of its IronstackCluster, if that is known and has openStack.
	cluster        *v1alpha1.IronstackClusterSpec
	isControlPlane bool
	// failureDomains has that of each MachineDeployment that uses it. One may be empty.
	failureDomains []string
}

func (v *visit) placementOf(template object) (p placement) {
	isTemplate := func(ref object) bool {
		return ref.text("kind") == template.GetKind() && ref.text("name") == template.GetName()
	}
	var owner object
	for _, user := range v.objects {
		machine, controlPlane := user.at("spec", "template", "spec"), user.at("spec", "machineTemplate")
		switch {
		case user.GetNamespace() != template.GetNamespace():
		case isTemplate(machine.at("infrastructureRef")):
			p.failureDomains = append(p.failureDomains, machine.text("failureDomain"))
			owner, _ = v.find("Cluster", user.GetNamespace(), user.text("spec", "clusterName"))
		case isTemplate(controlPlane.at("spec", "infrastructureRef")), isTemplate(controlPlane.at("infrastructureRef")):
			p.isControlPlane = true
			owner, _ = v.clusterOf(user, "controlPlaneRef")
		}
	}
	if infrastructure, exists := v.find("IronstackCluster", template.GetNamespace(), owner.text("spec", "infrastructureRef", "name")); exists {
		if spec := specOf[v1alpha1.IronstackClusterSpec](infrastructure, "spec"); spec.OpenStack != nil {
			p.cluster = &spec
		}
	}
	return p
}

// clusterOf returns the Cluster that refers to an object by a field of its spec.
func (v *visit) clusterOf(o object, field string) (object, bool) {
	return v.first(func(each object) bool {
		ref := each.at("spec", field)
		return each.isClusterAPIs("Cluster") && each.GetNamespace() == o.GetNamespace() && ref.text("kind") == o.GetKind() && ref.text("name") == o.GetName()
	})
}

func (v *visit) podCIDRsOf(infrastructure object) []string {
	owner, _ := v.clusterOf(infrastructure, "infrastructureRef")
	return specOf[struct {
		Blocks []string `json:"cidrBlocks"`
	}](owner, "spec", "clusterNetwork", "pods").Blocks
}

func (v *visit) clusterIdentities(namespace string) (found []v1alpha1.OpenStackIdentityReference) {
	for _, each := range v.objects {
		if each.GetKind() != "IronstackCluster" || each.GetNamespace() != namespace {
			continue
		}
		if cloud := specOf[v1alpha1.IronstackClusterSpec](each, "spec").OpenStack; cloud != nil && !slices.Contains(found, cloud.IdentityRef) {
			found = append(found, cloud.IdentityRef)
		}
	}
	return found
}
