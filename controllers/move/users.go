package move

import (
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
)

type kind struct {
	object client.Object
	list   client.ObjectList
}

// users returns the kinds that SecretsOf knows. A machine's Secrets are its server's.
func users() []kind {
	return []kind{
		{&v1alpha1.IronstackCluster{}, &v1alpha1.IronstackClusterList{}},
		{&v1alpha1.IronstackClusterTemplate{}, &v1alpha1.IronstackClusterTemplateList{}},
		{&v1alpha1.IronstackMachineTemplate{}, &v1alpha1.IronstackMachineTemplateList{}},
		{&v1alpha1.OpenStackFloatingIPPool{}, &v1alpha1.OpenStackFloatingIPPoolList{}},
		{&v1alpha1.Ironic{}, &v1alpha1.IronicList{}},
		{&v1alpha1.InstanceHA{}, &v1alpha1.InstanceHAList{}},
		{&v1alpha1.BareMetalHost{}, &v1alpha1.BareMetalHostList{}},
		{&v1alpha1.BareMetalServer{}, &v1alpha1.BareMetalServerList{}},
		{&v1alpha1.OpenStackServer{}, &v1alpha1.OpenStackServerList{}},
	}
}

// SecretsOf returns the names of the Secrets of its own namespace that an object refers to.
func SecretsOf(object client.Object) []string {
	var names secretNames
	switch user := object.(type) {
	case *v1alpha1.IronstackCluster:
		names.addCluster(&user.Spec)
	case *v1alpha1.IronstackClusterTemplate:
		names.addCluster(&user.Spec.Template.Spec)
	case *v1alpha1.IronstackMachineTemplate:
		if cloud := user.Spec.Template.Spec.OpenStack; cloud != nil {
			names.addIdentity(cloud.IdentityRef)
		}
	case *v1alpha1.OpenStackFloatingIPPool:
		names.addIdentity(&user.Spec.IdentityRef)
	case *v1alpha1.Ironic:
		names.addIronic(user)
	case *v1alpha1.InstanceHA:
		names = user.Secrets()
	case *v1alpha1.BareMetalHost:
		names.add(user.Spec.BMC.CredentialsName)
	case *v1alpha1.BareMetalServer:
		names.addUserData(user.Spec.UserDataRef)
	case *v1alpha1.OpenStackServer:
		names.addIdentity(&user.Spec.IdentityRef)
		names.addUserData(user.Spec.UserDataRef)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// LentSecret returns the key of an identity's Secret.
func LentSecret(identity *v1alpha1.OpenStackClusterIdentity) client.ObjectKey {
	return client.ObjectKey{Namespace: string(identity.Spec.SecretRef.Namespace), Name: string(identity.Spec.SecretRef.Name)}
}

type secretNames []string

func (n *secretNames) add(names ...v1alpha1.ObjectName) {
	for _, name := range names {
		if name != "" {
			*n = append(*n, string(name))
		}
	}
}

func (n *secretNames) addIdentity(ref *v1alpha1.OpenStackIdentityReference) {
	if ref != nil && ref.Type != v1alpha1.IdentityCluster {
		n.add(ref.Name)
	}
}

func (n *secretNames) addUserData(ref *v1alpha1.LocalReference) {
	if ref != nil {
		n.add(ref.Name)
	}
}

func (n *secretNames) addCluster(spec *v1alpha1.IronstackClusterSpec) {
	if spec.OpenStack != nil {
		n.addIdentity(&spec.OpenStack.IdentityRef)
		if bastion := spec.OpenStack.Bastion; bastion != nil && bastion.Spec != nil {
			n.addUserData(bastion.Spec.UserDataRef)
		}
	}
}

func (n *secretNames) addIronic(ironic *v1alpha1.Ironic) {
	n.add((&deploy.Ironic{Ironic: ironic}).UserSecrets()...)
	if external := ironic.Spec.External; external != nil {
		n.addIdentity(&external.IdentityRef)
	}
	if keystone := ironic.Spec.Keystone; keystone != nil {
		n.addIdentity(&keystone.IdentityRef)
	}
}
