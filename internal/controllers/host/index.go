package host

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
	ClaimIndex  = "claim"
	ironicIndex = "ironic"
	// guestIndex finds, by their namespace, the hosts that use the Ironic of another.
	guestIndex = "guest"
	// identityIndex finds hosts by what they were accepted with.
	identityIndex = "identity"
	// unaccepted is the value in identityIndex of the hosts whose spec asks for something else.
	unaccepted = "unaccepted"
)

var indexes = map[string]func(*v1alpha1.BareMetalHost) []string{
	ironicIndex: func(host *v1alpha1.BareMetalHost) []string { return []string{IronicOf(host).String()} },
	ClaimIndex: func(host *v1alpha1.BareMetalHost) []string {
		if claim := ReadRecord(host).Claim; claim != "" {
			return []string{claim}
		}
		return nil
	},
	guestIndex: func(host *v1alpha1.BareMetalHost) []string {
		if IronicOf(host).Namespace != host.Namespace {
			return []string{host.Namespace}
		}
		return nil
	},
	identityIndex: func(host *v1alpha1.BareMetalHost) []string {
		recorded := recordedIdentity(host)
		if wanted, _, err := wantedIdentity(host); err == nil && wanted != recorded {
			return append(recorded.keys(), unaccepted)
		}
		return recorded.keys()
	},
}

// Departures wakes an Ironic when a host leaves it.
func Departures(manager ctrl.Manager) source.Source {
	return departures(manager, func(_ context.Context, host *v1alpha1.BareMetalHost) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: IronicOf(host)}}
	})
}

// departures is a source of the hosts that give up the identity that they were accepted with.
func departures(manager ctrl.Manager, wake handler.TypedMapFunc[*v1alpha1.BareMetalHost, ctrl.Request]) source.Source {
	return source.Kind(manager.GetCache(), &v1alpha1.BareMetalHost{}, handler.TypedEnqueueRequestsFromMapFunc(wake),
		predicate.TypedFuncs[*v1alpha1.BareMetalHost]{
			CreateFunc: func(event.TypedCreateEvent[*v1alpha1.BareMetalHost]) bool { return false },
			UpdateFunc: func(update event.TypedUpdateEvent[*v1alpha1.BareMetalHost]) bool {
				before := recordedIdentity(update.ObjectOld)
				return before.bmc != "" && before != recordedIdentity(update.ObjectNew)
			},
		})
}

// Enrolled returns the hosts that may have a node in an Ironic. The caller must not change them.
// Those that it does not admit are left out: anyone can write a record.
func Enrolled(ctx context.Context, cache client.Reader, ironic *v1alpha1.Ironic) (enrolled []v1alpha1.BareMetalHost, err error) {
	var hosts v1alpha1.BareMetalHostList
	if err := cache.List(ctx, &hosts, client.MatchingFields{ironicIndex: client.ObjectKeyFromObject(ironic).String()}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the hosts: %w", err)
	}
	for i := range hosts.Items {
		admitted, err := admits(ctx, cache, ironic, hosts.Items[i].Namespace)
		if err != nil {
			return nil, err
		}
		if admitted && ReadRecord(&hosts.Items[i]).BMC != "" {
			enrolled = append(enrolled, hosts.Items[i])
		}
	}
	return enrolled, nil
}
