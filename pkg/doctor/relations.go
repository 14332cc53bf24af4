package doctor

import (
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
	var owner object
	for _, user := range v.users[template.reference()] {
		if user.refersTo("spec", "template", "spec", "infrastructureRef") == template.reference() {
			p.failureDomains = append(p.failureDomains, user.text("spec", "template", "spec", "failureDomain"))
			owner, _ = v.find("Cluster", user.GetNamespace(), user.text("spec", "clusterName"))
		} else {
			p.isControlPlane = true
			owner = v.clusterOf(user, "controlPlaneRef")
		}
	}
	infrastructure, exists := v.find("IronstackCluster", template.GetNamespace(), owner.text("spec", "infrastructureRef", "name"))
	if exists {
		if spec := specOf[v1alpha1.IronstackClusterSpec](infrastructure, "spec"); spec.OpenStack != nil {
			p.cluster = &spec
		}
	}
	return p
}

// clusterOf returns the Cluster that refers to an object by a field of its spec. It has no fields if there is none.
func (v *visit) clusterOf(o object, field string) object {
	return v.clusters[clusterField{field, o.reference()}]
}

func (v *visit) podCIDRsOf(infrastructure object) []string {
	owner := v.clusterOf(infrastructure, "infrastructureRef")
	return specOf[struct {
		Blocks []string `json:"cidrBlocks"`
	}](owner, "spec", "clusterNetwork", "pods").Blocks
}
