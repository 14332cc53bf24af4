package suites

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/test/framework/env"
)

// startWorkload starts, for the first scenario that asks, the API server that stands for every workload cluster.
var startWorkload = sync.OnceValue(func() (err error) {
	world.workload, err = env.StartAPIServer(context.Background(), world.assets, filepath.Join(world.dir, "workload.log"), "")
	return err
})

// kubelets are those of one cluster. A test can hang one, which no cloud or BMC notices.
type kubelets struct {
	hung sync.Map
}

func (k *kubelets) hang(machine string) (revive func()) {
	k.hung.Store(machine, true)
	return func() { k.hung.Delete(machine) }
}

// playWorkload gives the scenario's cluster an API server, with a Node for each guest that runs.
// Nodes are named after their cluster, so no other scenario that calls this may have the same name.
func (s *scenario) playWorkload(running func(context.Context) []env.Guest) *kubelets {
	s.t.Helper()
	s.Expect(startWorkload()).To(Succeed())
	k, ended := &kubelets{}, make(chan struct{})
	go func() {
		defer close(ended)
		world.workload.PlayKubelets(s.ctx, func(ctx context.Context) []env.Guest {
			return slices.DeleteFunc(running(ctx), func(guest env.Guest) bool {
				_, hung := k.hung.Load(guest.Name)
				return hung
			})
		})
	}()
	s.t.Cleanup(func() {
		<-ended
		var nodes corev1.NodeList
		s.Expect(world.workload.Client.List(s.outlastingContext(), &nodes)).To(Succeed())
		for _, node := range nodes.Items {
			if strings.HasPrefix(node.Name, s.name+"-") {
				// Cluster API may be deleting it too.
				_ = world.workload.Client.Delete(s.outlastingContext(), &node)
			}
		}
	})
	s.create(world.workload.KubeconfigSecret(s.namespace, s.name))
	return k
}
