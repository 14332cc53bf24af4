//go:build !e2e

package chaos

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/test/framework/chaos"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// trial is one run of a life cycle, under a manager whose way to Kubernetes leads through a tap.
type trial struct {
	*suite.Scenario
	plan     chaos.Case
	kubeTap  *faultproxy.Proxy
	taps     []*faultproxy.Proxy
	injector *chaos.Injector
	// standbyWanted gets a value when the leader is frozen.
	standbyWanted chan struct{}
	// replaced has the objects that have lost a finalizer to the fault.
	replaced []unstructured.Unstructured
	// settled says that a check has passed since the fault ended.
	settled bool
	// clean is the run with no fault, unless this is it.
	clean *trial
	// findings are what must be alike in both, by their names.
	findings map[string][]string
}

func try(t testing.TB, plan chaos.Case, clean *trial, programs string) *trial {
	t.Helper()
	r := &trial{plan: plan, clean: clean, findings: map[string][]string{}, standbyWanted: make(chan struct{}, 1)}
	// This runs last, so it knows of a failure in any other clean-up. It prints at once, as the whole takes long.
	t.Cleanup(func() {
		if t.Failed() {
			fmt.Printf("chaos: failed; to replay: make chaos ONLY='%s'\n", plan)
		}
	})
	r.Scenario = suite.Prepare(t, suite.SharedManagement(t))
	// Nodes are named after their cluster, and all scenarios share their API server.
	r.Name, r.Programs = r.Namespace, programs

	if plan.Fault == chaos.Frozen {
		r.startElected()
	} else {
		r.kubeTap = r.StartBehindTap(chaos.Management)
	}

	defer r.end()
	lifeCycles[plan.Cycle](r)
	r.Expect(r.kubeTap.Requests(faultproxy.Calls("GET", "/secrets"))).
		To(HaveEach(HaveField("Accept", ContainSubstring("as=PartialObjectMetadata"))),
			"the data of Secrets is never listed or watched")
	return r
}

// begin makes each write from now on, to Kubernetes or through the taps, a place for a fault.
func (r *trial) begin(taps ...*faultproxy.Proxy) {
	args := r.Args
	r.taps = taps
	r.injector = chaos.Arm(r.plan, chaos.Victim{
		Kill: r.KillManager, Start: func() { r.StartManager(args...) }, Freeze: r.freezeLeader,
		EraseStatus: r.eraseAllStatus, Replace: r.replaceAll, Kubernetes: r.kubeTap,
	}, taps...)
}

// end lets what follows pass with no fault.
func (r *trial) end() {
	if r.injector != nil {
		r.injector.Disarm()
	}
}

func (r *trial) eraseAllStatus() {
	for _, object := range r.OwnObjects() {
		err := r.Kube.Status().Patch(r.Ctx, &object, client.RawPatch(types.MergePatchType, []byte(`{"status":null}`)))
		if client.IgnoreNotFound(err) != nil {
			r.T.Errorf("erasing the status of %s: %v", object.GetName(), err)
		}
	}
}

// reach waits for a state. If the fault has struck on the way, the state must be reached again once that is over.
func (r *trial) reach(await func()) {
	r.T.Helper()
	await()
	if !r.settled && r.injector.AwaitCalm() {
		r.settled = true
		r.awaitFinalizers()
		await()
	}
}

// expectAsClean checks that something is as it was in the run with no fault.
func (r *trial) expectAsClean(what string, found []string) {
	r.T.Helper()
	for _, each := range found {
		r.findings[what] = append(r.findings[what], strings.ReplaceAll(each, r.Namespace, "NAMESPACE"))
	}
	r.Expect(found).NotTo(BeEmpty(), what)
	if r.clean != nil {
		r.Expect(r.findings[what]).To(ConsistOf(r.clean.findings[what]), what)
	}
}

// expectUnnamed checks that no write has named any of the IDs.
func (r *trial) expectUnnamed(foreign ...string) {
	r.T.Helper()
	for _, each := range r.taps {
		r.Expect(each.Requests(func(request faultproxy.Request) bool {
			return request.Method != http.MethodGet &&
				slices.ContainsFunc(foreign, func(id string) bool { return strings.Contains(request.Path+string(request.Body), id) })
		})).To(BeEmpty(), "something foreign was touched")
	}
}
