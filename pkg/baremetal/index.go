package baremetal

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	// ClaimIndex finds hosts by the namespace and name of their server.
	ClaimIndex = "claim"
	// IronicIndex finds hosts by the namespace and name of their Ironic.
	IronicIndex = "ironic"
)

// Departs passes the events by which a host gives up the identity that it was accepted with.
func Departs() predicate.Predicate {
	departs := reconcile.Changed(func(old, updated *v1alpha1.BareMetalHost) bool {
		before, after := ReadRecord(old), ReadRecord(updated)
		return before.BMC != "" && (IronicOf(old) != IronicOf(updated) || before.BMC != after.BMC || before.BootMAC != after.BootMAC)
	})
	departs.CreateFunc = func(event.CreateEvent) bool { return false }
	return departs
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
