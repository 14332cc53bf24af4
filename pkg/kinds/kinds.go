// Package kinds is the one table of Ironstack's kinds. Whatever goes through several kinds takes them from here.
package kinds

import (
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Kind says what the manager and the command must know of a kind.
type Kind struct {
	Name string
	// New and NewList return an empty object and an empty list.
	New     func() client.Object
	NewList func() client.ObjectList
	Traits
}

// Traits are what sets a kind apart from the others.
type Traits struct {
	// ClusterScoped kinds are not served by a manager that keeps to one namespace.
	ClusterScoped bool
	// Template kinds stand for nothing themselves, so neither the metrics nor `ironstack status` show them.
	Template bool
	// UsesCredentials kinds hold their credential Secret or identity with a finalizer.
	UsesCredentials bool
	// UsesSecrets kinds have their Secrets labelled for `clusterctl move`. A machine's are its server's.
	UsesSecrets bool
	// Abandonable kinds heed the annotation abandon.
	Abandonable bool
	// Pause says when `ironstack pause` pauses the kind.
	Pause PauseStage
}

// PauseStage orders a pause, so that each kind is paused while those that it works through still answer.
type PauseStage int

// The stages, in order.
const (
	// NeverPaused kinds need no pause for a move.
	NeverPaused PauseStage = iota
	PauseFencing
	// PauseHosts comes before PauseServers, so that a host can finish what it is doing.
	PauseHosts
	PauseServers
	PauseIronics
	// PausedByOwner kinds follow their Cluster or their InstanceHA.
	PausedByOwner
)

// table has a line for each kind, owners before what they own.
var table = []Kind{
	kind[v1alpha1.IronstackCluster, v1alpha1.IronstackClusterList](Traits{
		UsesCredentials: true, UsesSecrets: true, Abandonable: true, Pause: PausedByOwner,
	}),
	kind[v1alpha1.IronstackMachine, v1alpha1.IronstackMachineList](Traits{Abandonable: true, Pause: PausedByOwner}),
	kind[v1alpha1.InstanceHARemediation, v1alpha1.InstanceHARemediationList](Traits{Abandonable: true, Pause: PausedByOwner}),
	kind[v1alpha1.OpenStackServer, v1alpha1.OpenStackServerList](Traits{
		UsesCredentials: true, UsesSecrets: true, Abandonable: true, Pause: PauseServers,
	}),
	kind[v1alpha1.BareMetalServer, v1alpha1.BareMetalServerList](Traits{UsesSecrets: true, Abandonable: true, Pause: PauseServers}),
	kind[v1alpha1.OpenStackFloatingIPPool, v1alpha1.OpenStackFloatingIPPoolList](Traits{
		UsesCredentials: true, UsesSecrets: true, Abandonable: true, Pause: PauseServers,
	}),
	kind[v1alpha1.Ironic, v1alpha1.IronicList](Traits{UsesCredentials: true, UsesSecrets: true, Abandonable: true, Pause: PauseIronics}),
	kind[v1alpha1.BareMetalHost, v1alpha1.BareMetalHostList](Traits{
		UsesCredentials: true, UsesSecrets: true, Abandonable: true, Pause: PauseHosts,
	}),
	kind[v1alpha1.InstanceHA, v1alpha1.InstanceHAList](Traits{
		UsesCredentials: true, UsesSecrets: true, Abandonable: true, Pause: PauseFencing,
	}),
	kind[v1alpha1.HostEvacuation, v1alpha1.HostEvacuationList](Traits{Abandonable: true, Pause: PausedByOwner}),
	kind[v1alpha1.KeepalivedGroup, v1alpha1.KeepalivedGroupList](Traits{ClusterScoped: true}),
	kind[v1alpha1.OpenStackClusterIdentity, v1alpha1.OpenStackClusterIdentityList](Traits{ClusterScoped: true}),
	kind[v1alpha1.IronstackClusterTemplate, v1alpha1.IronstackClusterTemplateList](Traits{Template: true, UsesSecrets: true}),
	kind[v1alpha1.IronstackMachineTemplate, v1alpha1.IronstackMachineTemplateList](Traits{
		Template: true, UsesCredentials: true, UsesSecrets: true,
	}),
	kind[v1alpha1.InstanceHARemediationTemplate, v1alpha1.InstanceHARemediationTemplateList](Traits{Template: true}),
}

type objectOf[T any] interface {
	*T
	client.Object
}

type listOf[T any] interface {
	*T
	client.ObjectList
}

func kind[T, L any, Object objectOf[T], List listOf[L]](traits Traits) Kind {
	return Kind{
		Name:    reflect.TypeFor[T]().Name(),
		New:     func() client.Object { return Object(new(T)) },
		NewList: func() client.ObjectList { return List(new(L)) },
		Traits:  traits,
	}
}

// Where returns the kinds that match, in the table's order.
func Where(matches func(Kind) bool) []Kind {
	return slices.DeleteFunc(slices.Clone(table), func(each Kind) bool { return !matches(each) })
}

// Lists returns an empty list of each kind that matches.
func Lists(matches func(Kind) bool) (lists []client.ObjectList) {
	for _, each := range Where(matches) {
		lists = append(lists, each.NewList())
	}
	return lists
}

// NameOf returns an object's kind. A typed client leaves its TypeMeta empty.
func NameOf(object runtime.Object) string { return reflect.TypeOf(object).Elem().Name() }

// Of returns the kind of a type that points to an object. It panics for one that the table lacks.
func Of[T client.Object]() Kind {
	return Where(func(each Kind) bool { return each.Name == reflect.TypeFor[T]().Elem().Name() })[0]
}

// List returns the objects of a list's kind that the options select. The list is only a sample.
func List(ctx context.Context, from client.Reader, kind client.ObjectList, options ...client.ListOption) ([]client.Object, error) {
	list, _ := kind.DeepCopyObject().(client.ObjectList)
	if err := from.List(ctx, list, options...); err != nil {
		return nil, err
	}
	var objects []client.Object
	err := meta.EachListItem(list, func(item runtime.Object) error {
		object, _ := item.(client.Object)
		objects = append(objects, object)
		return nil
	})
	return objects, err
}
