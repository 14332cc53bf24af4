// Package v1alpha1 holds Ironstack's kinds.
//
// +kubebuilder:object:generate=true
// +groupName=ironstack.cluster.x-k8s.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Group is the API group, and the prefix of Ironstack's labels, annotations and finalizers.
const Group = "ironstack.cluster.x-k8s.io"

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: Group, Version: "v1alpha1"}

// AddToScheme registers the kinds of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&OpenStackServer{}, &OpenStackServerList{},
		&OpenStackClusterIdentity{}, &OpenStackClusterIdentityList{},
		&OpenStackFloatingIPPool{}, &OpenStackFloatingIPPoolList{},
		&BareMetalServer{}, &BareMetalServerList{},
		&BareMetalHost{}, &BareMetalHostList{},
		&IronstackMachine{}, &IronstackMachineList{},
		&IronstackMachineTemplate{}, &IronstackMachineTemplateList{},
		&IronstackCluster{}, &IronstackClusterList{},
		&IronstackClusterTemplate{}, &IronstackClusterTemplateList{},
		&Ironic{}, &IronicList{},
		&KeepalivedGroup{}, &KeepalivedGroupList{},
		&InstanceHA{}, &InstanceHAList{},
		&HostEvacuation{}, &HostEvacuationList{},
		&InstanceHARemediation{}, &InstanceHARemediationList{},
		&InstanceHARemediationTemplate{}, &InstanceHARemediationTemplateList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
