package env

import (
	"crypto/sha256"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// KubernetesVersion is what a blueprint's machines claim to run.
const KubernetesVersion = "v1.34.3"

// Blueprint makes the objects of a cluster that needs only Cluster API's core: its bootstrap data is a fixed Secret.
type Blueprint struct {
	Namespace, Name        string
	Identity               v1alpha1.OpenStackIdentityReference
	Network, Flavor, Image string
}

func (b Blueprint) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: b.Namespace, Name: name}
}

func refTo(kind, name string) clusterv1.ContractVersionedObjectReference {
	return clusterv1.ContractVersionedObjectReference{APIGroup: v1alpha1.Group, Kind: kind, Name: name}
}

// Cluster returns the Cluster.
func (b Blueprint) Cluster() *clusterv1.Cluster {
	return &clusterv1.Cluster{ObjectMeta: b.meta(b.Name), Spec: clusterv1.ClusterSpec{InfrastructureRef: refTo("IronstackCluster", b.Name)}}
}

// Infrastructure returns the IronstackCluster. Its endpoint is never dialled: the kubeconfig Secret says where the API is.
func (b Blueprint) Infrastructure() *v1alpha1.IronstackCluster {
	return &v1alpha1.IronstackCluster{ObjectMeta: b.meta(b.Name), Spec: v1alpha1.IronstackClusterSpec{
		ControlPlaneEndpoint: &v1alpha1.APIEndpoint{Host: "api.invalid", Port: 6443},
		OpenStack: &v1alpha1.OpenStackClusterSpec{
			IdentityRef: b.Identity,
			Network:     &v1alpha1.NetworkParam{Filter: &v1alpha1.NeutronFilter{Name: b.Network}},
		},
	}}
}

// Bootstrap returns the Secret with every machine's bootstrap data.
func (b Blueprint) Bootstrap() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: b.meta(b.Name + "-bootstrap"), Data: map[string][]byte{"value": []byte("#cloud-config\n{}\n")}}
}

func (b Blueprint) instance() *v1alpha1.OpenStackMachineSpec {
	return &v1alpha1.OpenStackMachineSpec{OpenStackInstanceSpec: v1alpha1.OpenStackInstanceSpec{
		Flavor: b.Flavor, Image: &v1alpha1.ImageParam{Filter: &v1alpha1.ImageFilter{Name: b.Image}},
	}}
}

func (b Blueprint) machineSpec(kind, name string) clusterv1.MachineSpec {
	return clusterv1.MachineSpec{
		ClusterName: b.Name, Version: KubernetesVersion, InfrastructureRef: refTo(kind, name),
		Bootstrap: clusterv1.Bootstrap{DataSecretName: new(b.Bootstrap().Name)},
	}
}

// Machine returns a Machine and its IronstackMachine.
func (b Blueprint) Machine(name string) (*clusterv1.Machine, *v1alpha1.IronstackMachine) {
	return &clusterv1.Machine{ObjectMeta: b.meta(name), Spec: b.machineSpec("IronstackMachine", name)},
		&v1alpha1.IronstackMachine{ObjectMeta: b.meta(name), Spec: v1alpha1.IronstackMachineSpec{OpenStack: b.instance()}}
}

// ControlPlane is Machine for the one machine of the control plane.
func (b Blueprint) ControlPlane() (*clusterv1.Machine, *v1alpha1.IronstackMachine) {
	machine, infrastructure := b.Machine(b.Name + "-control-plane")
	machine.Labels = map[string]string{clusterv1.MachineControlPlaneLabel: ""}
	return machine, infrastructure
}

// Template returns a machine template.
func (b Blueprint) Template(name string) *v1alpha1.IronstackMachineTemplate {
	template := &v1alpha1.IronstackMachineTemplate{ObjectMeta: b.meta(name)}
	template.Spec.Template.Spec.OpenStack = b.instance()
	return template
}

// VolumeTemplate is Template for machines that boot from a volume.
func (b Blueprint) VolumeTemplate(name string) *v1alpha1.IronstackMachineTemplate {
	template := b.Template(name)
	template.Spec.Template.Spec.OpenStack.RootVolume = &v1alpha1.RootVolume{SizeGiB: 10}
	return template
}

// Workers returns a MachineDeployment of the named template.
func (b Blueprint) Workers(template string, replicas int32) *clusterv1.MachineDeployment {
	return &clusterv1.MachineDeployment{ObjectMeta: b.meta(b.Name + "-workers"), Spec: clusterv1.MachineDeploymentSpec{
		ClusterName: b.Name, Replicas: &replicas,
		Template: clusterv1.MachineTemplateSpec{Spec: b.machineSpec("IronstackMachineTemplate", template)},
	}}
}

// DiskImage returns an image for a simulated rack, which fetches nothing.
func DiskImage(name string) *v1alpha1.DiskImage {
	return &v1alpha1.DiskImage{URL: "https://images.example/" + name + ".qcow2", Checksum: fmt.Sprintf("%x", sha256.Sum256([]byte(name)))}
}

// MetalTemplate returns a machine template for any free host, with the image of the same name.
func (b Blueprint) MetalTemplate(name string) *v1alpha1.IronstackMachineTemplate {
	template := &v1alpha1.IronstackMachineTemplate{ObjectMeta: b.meta(name)}
	template.Spec.Template.Spec.BareMetal = &v1alpha1.BareMetalMachineSpec{
		BareMetalInstanceSpec: v1alpha1.BareMetalInstanceSpec{Image: DiskImage(name)},
	}
	return template
}

// MetalWorkers is Workers under another name, so that a cluster can have both.
func (b Blueprint) MetalWorkers(template string, replicas int32) *clusterv1.MachineDeployment {
	workers := b.Workers(template, replicas)
	workers.Name = b.Name + "-metal"
	return workers
}
