package instanceha

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestPassForAnotherInstanceHAEndsNoWatchOfThePod(t *testing.T) {
	g, own := NewWithT(t), client.ObjectKey{Namespace: "ha", Name: "prod"}
	watch, stop := context.WithCancel(t.Context())
	pod := &inPod{watched: map[secretWatch]context.CancelFunc{{own, "fencing"}: stop}}

	pod.forget(client.ObjectKey{Namespace: "ha", Name: "staging"})
	g.Expect(watch.Err()).To(Succeed())
	pod.forget(own)
	g.Expect(watch.Err()).To(MatchError(context.Canceled))
	g.Expect(pod.watched).To(BeEmpty())
}
