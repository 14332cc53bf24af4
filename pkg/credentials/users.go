package credentials

import (
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
)

const (
	// SecretIndex finds objects by the name of a credential Secret in their namespace.
	SecretIndex = "identityRef.name"
	// IdentityIndex finds objects by the name of their OpenStackClusterIdentity.
	IdentityIndex = "identityRef.clusterIdentity"
)

// referenceOf returns an object's identityRef, or nil.
func referenceOf(object client.Object) *v1alpha1.OpenStackIdentityReference {
	switch user := object.(type) {
	case *v1alpha1.OpenStackServer:
		return &user.Spec.IdentityRef
	case *v1alpha1.OpenStackFloatingIPPool:
		return &user.Spec.IdentityRef
	case *v1alpha1.IronstackCluster:
		if user.Spec.OpenStack != nil {
			return &user.Spec.OpenStack.IdentityRef
		}
	case *v1alpha1.IronstackMachineTemplate:
		if spec := user.Spec.Template.Spec.OpenStack; spec != nil {
			return spec.IdentityRef
		}
	case *v1alpha1.Ironic:
		if user.Spec.External != nil {
			return &user.Spec.External.IdentityRef
		}
		if user.Spec.Keystone != nil {
			return &user.Spec.Keystone.IdentityRef
		}
	}
	return nil
}

// SecretsOf returns the names of the credential Secrets that an object has in its own namespace.
func SecretsOf(object client.Object) (names []string) {
	switch user := object.(type) {
	case *v1alpha1.IronstackCluster:
		if cloud := user.Spec.OpenStack; cloud != nil && cloud.CloudProvider != nil && cloud.CloudProvider.IdentityRef != nil {
			names = append(names, string(cloud.CloudProvider.IdentityRef.Name))
		}
	case *v1alpha1.BareMetalHost:
		return []string{string(user.Spec.BMC.CredentialsName)}
	case *v1alpha1.InstanceHA:
		return user.Secrets()
	}
	if ref := referenceOf(object); ref != nil && ref.Type != v1alpha1.IdentityCluster {
		names = append(names, string(ref.Name))
	}
	return names
}

// IdentitiesOf returns the name of an object's OpenStackClusterIdentity, if it has one.
func IdentitiesOf(object client.Object) []string {
	if ref := referenceOf(object); ref != nil && ref.Type == v1alpha1.IdentityCluster {
		return []string{string(ref.Name)}
	}
	return nil
}

// LetsGo passes the events by which an object may stop using credentials.
func LetsGo() predicate.Predicate {
	return predicate.GenerationChangedPredicate{TypedFuncs: predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }}}
}

// Changes wakes the objects of a kind whose credential Secret has changed. Those of an identity are woken as they have asked in Connect.
func (c *Connector) Changes(kind client.ObjectList) source.Source {
	return c.On(SecretMetadata(), c.Referrers(kind, SecretIndex))
}

// UserKinds returns the kinds that refer to credentials.
func UserKinds() []kinds.Kind {
	return kinds.Where(func(kind kinds.Kind) bool { return kind.UsesCredentials })
}
