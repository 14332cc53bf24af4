package baremetal

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/controllers/server/power"
	"github.com/ironstack/ironstack/internal/openstack"
	"github.com/ironstack/ironstack/internal/reconcile"
)

type record = v1alpha1.BareMetalServerRecord

// identify gives a server its identity, and reports whether that changed its annotations.
func identify(server *v1alpha1.BareMetalServer) bool {
	// Either `kubectl replace` has dropped the annotations, or they came along in a copy, which owns nothing.
	for origin, known := range []record{power.Annotated: readRecord(server), power.Restored: server.Status.Record} {
		if openstack.IsOwn(server, known.ID, known.Mark) {
			changed := writeRecord(server, known)
			return power.Prepare(server, power.Origin(origin)) || changed
		}
	}
	power.Prepare(server, power.New)
	id := uuid.NewString()
	return writeRecord(server, record{ID: id, Mark: openstack.OwnerOf(id, server.Namespace, server.Name)})
}

func backUp(server *v1alpha1.BareMetalServer) {
	server.Status.Record = readRecord(server)
	power.BackUp(server)
}

func readRecord(server *v1alpha1.BareMetalServer) record {
	noted := server.Annotations
	return record{
		ID:          noted[v1alpha1.IDAnnotation],
		Mark:        noted[v1alpha1.MarkAnnotation],
		Host:        noted[v1alpha1.HostAnnotation],
		Deployed:    noted[v1alpha1.DeployedAnnotation] != "",
		FailedHosts: reconcile.ParseList(noted[v1alpha1.FailedHostsAnnotation]),
	}
}

func writeRecord(server *v1alpha1.BareMetalServer, known record) bool {
	deployed := ""
	if known.Deployed {
		deployed = "true"
	}
	return reconcile.Annotate(server, map[string]string{
		v1alpha1.IDAnnotation:          known.ID,
		v1alpha1.MarkAnnotation:        known.Mark,
		v1alpha1.HostAnnotation:        known.Host,
		v1alpha1.DeployedAnnotation:    deployed,
		v1alpha1.FailedHostsAnnotation: strings.Join(known.FailedHosts, ","),
	})
}

// isBusy picks a server that may yet take a host, or whose claims the pools of two management clusters would answer.
func isBusy(_ context.Context, server *v1alpha1.BareMetalServer) bool {
	data := server.Spec.NetworkData
	return !readRecord(server).Deployed ||
		data != nil && slices.ContainsFunc(data.Networks, func(network v1alpha1.LinkNetwork) bool { return network.FromPool != nil })
}
