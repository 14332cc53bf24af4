package baremetalserver

import (
	"context"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/record"
	"github.com/ironstack/ironstack/pkg/servers/power"
)

type serverRecord = v1alpha1.BareMetalServerRecord

// store reads any value of the annotation deployed as true: a server that has run must never be deployed again.
var store = record.Store[*v1alpha1.BareMetalServer, serverRecord]{
	Identity: func(r *serverRecord) (id, mark *string) { return &r.ID, &r.Mark },
	Backup:   func(server *v1alpha1.BareMetalServer) *serverRecord { return &server.Status.Record },
	Fields: func(r *serverRecord) []record.Field {
		return []record.Field{
			record.Text(v1alpha1.HostAnnotation, &r.Host),
			record.Converted(v1alpha1.DeployedAnnotation, &r.Deployed, record.FormatFlag, func(text string) bool { return text != "" }),
			record.List(v1alpha1.FailedHostsAnnotation, &r.FailedHosts),
		}
	},
}

var identify, backUp = power.Hooks(store)

// isBusy picks a server that may yet take a host, or whose claims the pools of two management clusters would answer.
func isBusy(_ context.Context, server *v1alpha1.BareMetalServer) bool {
	data := server.Spec.NetworkData
	return !store.Read(server).Deployed ||
		data != nil && slices.ContainsFunc(data.Networks, func(network v1alpha1.LinkNetwork) bool { return network.FromPool != nil })
}
