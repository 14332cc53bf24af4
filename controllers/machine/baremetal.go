package machine

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// newBareMetalServer fills a machine's spec with what its Machine supplies.
func newBareMetalServer(machine *v1alpha1.IronstackMachine, owner *clusterv1.Machine) v1alpha1.Server {
	spec := v1alpha1.BareMetalServerSpec{
		BareMetalInstanceSpec: *machine.Spec.BareMetal.BareMetalInstanceSpec.DeepCopy(), UserDataRef: userDataOf(owner),
	}
	spec.FailureDomain = cmp.Or(owner.Spec.FailureDomain, spec.FailureDomain)
	if machine.Spec.BareMetal.ReuseHost {
		spec.ReuseGroup = reuseGroup(owner)
	}
	return &v1alpha1.BareMetalServer{ObjectMeta: metav1.ObjectMeta{Namespace: machine.Namespace, Name: machine.Name}, Spec: spec}
}

// reuseGroup names what outlasts a rollout. It has the kind, because a control plane and a MachineDeployment may share a name.
// A Machine that belongs to nothing is a group of its own, and so gets its host back when it is made again.
func reuseGroup(owner *clusterv1.Machine) string {
	for _, group := range []struct{ kind, label string }{
		{"ControlPlane", clusterv1.MachineControlPlaneNameLabel},
		{"MachineDeployment", clusterv1.MachineDeploymentNameLabel},
		{"MachineSet", clusterv1.MachineSetNameLabel},
	} {
		if name := owner.Labels[group.label]; name != "" {
			return owner.Spec.ClusterName + "/" + group.kind + "/" + name
		}
	}
	return owner.Spec.ClusterName + "/Machine/" + owner.Name
}
