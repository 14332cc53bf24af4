package suite

import (
	"context"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/test/framework/env"
)

// Kubelets are those of one cluster. A test can hang one, which no cloud or BMC notices.
type Kubelets struct {
	hung sync.Map
}

func (k *Kubelets) Hang(machine string) (revive func()) {
	k.hung.Store(machine, true)
	return func() { k.hung.Delete(machine) }
}

// PlayWorkload gives the scenario's cluster an API server, with a Node for each guest that runs.
// Nodes are named after their cluster, so no other scenario that calls this may have the same name.
func (s *Scenario) PlayWorkload(running func(context.Context) []env.Guest) *Kubelets {
	s.T.Helper()
	workload := s.Workload()
	k, ended := &Kubelets{}, make(chan struct{})
	go func() {
		defer close(ended)
		workload.PlayKubelets(s.Ctx, func(ctx context.Context) []env.Guest {
			return slices.DeleteFunc(running(ctx), func(guest env.Guest) bool {
				_, hung := k.hung.Load(guest.Name)
				return hung
			})
		})
	}()
	s.T.Cleanup(func() {
		<-ended
		var nodes corev1.NodeList
		s.Expect(workload.Client.List(s.OutlastingContext(), &nodes)).To(Succeed())
		for _, node := range nodes.Items {
			if strings.HasPrefix(node.Name, s.Name+"-") {
				// Cluster API may be deleting it too.
				_ = workload.Client.Delete(s.OutlastingContext(), &node)
			}
		}
	})
	s.Create(workload.KubeconfigSecret(s.Namespace, s.Name))
	return k
}
