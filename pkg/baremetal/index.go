package baremetal

import (
	"context"
	"fmt"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

const (
	// ClaimIndex finds hosts by the namespace and name of their server.
	ClaimIndex = "claim"
	// IronicIndex finds hosts by the namespace and name of their Ironic.
	IronicIndex = "ironic"
)

// Departures is a source of the hosts that give up the identity that they were accepted with.
func Departures(manager ctrl.Manager, wake handler.TypedMapFunc[*v1alpha1.BareMetalHost, ctrl.Request]) source.Source {
	return source.Kind(manager.GetCache(), &v1alpha1.BareMetalHost{}, handler.TypedEnqueueRequestsFromMapFunc(wake),
		predicate.TypedFuncs[*v1alpha1.BareMetalHost]{
			CreateFunc: func(event.TypedCreateEvent[*v1alpha1.BareMetalHost]) bool { return false },
			UpdateFunc: func(update event.TypedUpdateEvent[*v1alpha1.BareMetalHost]) bool {
				before, after := ReadRecord(update.ObjectOld), ReadRecord(update.ObjectNew)
				moved := IronicOf(update.ObjectOld) != IronicOf(update.ObjectNew)
				return before.BMC != "" && (moved || before.BMC != after.BMC || before.BootMAC != after.BootMAC)
			},
		})
}

// Enrolled returns the hosts that may have a node in an Ironic. The caller must not change them.
// Those that it does not admit are left out: anyone can write a record.
func Enrolled(ctx context.Context, cache client.Reader, ironic *v1alpha1.Ironic) (enrolled []v1alpha1.BareMetalHost, err error) {
	var hosts v1alpha1.BareMetalHostList
	if err := cache.List(ctx, &hosts, client.MatchingFields{IronicIndex: client.ObjectKeyFromObject(ironic).String()},
		client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the hosts: %w", err)
	}
	for i := range hosts.Items {
		admitted, err := Admits(ctx, cache, ironic, hosts.Items[i].Namespace)
		if err != nil {
			return nil, err
		}
		if admitted && ReadRecord(&hosts.Items[i]).BMC != "" {
			enrolled = append(enrolled, hosts.Items[i])
		}
	}
	return enrolled, nil
}
