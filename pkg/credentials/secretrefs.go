package credentials

import (
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
)

// AllSecretsOf returns the names of all the Secrets of its own namespace that an object refers to.
func AllSecretsOf(object client.Object) []string {
	names := SecretsOf(object)
	var userData *v1alpha1.LocalReference
	switch user := object.(type) {
	case *v1alpha1.IronstackClusterTemplate:
		return AllSecretsOf(&v1alpha1.IronstackCluster{Spec: user.Spec.Template.Spec})
	case *v1alpha1.IronstackCluster:
		if cloud := user.Spec.OpenStack; cloud != nil && cloud.Bastion != nil && cloud.Bastion.Spec != nil {
			userData = cloud.Bastion.Spec.UserDataRef
		}
	case *v1alpha1.IronstackMachineTemplate:
		if metal := user.Spec.Template.Spec.BareMetal; metal != nil {
			names = append(names, checksumCA(metal.Image)...)
		}
	case *v1alpha1.BareMetalServer:
		userData = user.Spec.UserDataRef
		names = append(names, checksumCA(user.Spec.Image)...)
	case *v1alpha1.OpenStackServer:
		userData = user.Spec.UserDataRef
	case *v1alpha1.Ironic:
		for _, name := range (&deploy.Ironic{Ironic: user}).UserSecrets() {
			if name != "" {
				names = append(names, string(name))
			}
		}
	}
	if userData != nil {
		names = append(names, string(userData.Name))
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func checksumCA(image *v1alpha1.DiskImage) []string {
	if image == nil || image.ChecksumCASecretName == "" {
		return nil
	}
	return []string{string(image.ChecksumCASecretName)}
}
