//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// restoreFromElsewhere makes objects what a restore of another management cluster's backup would make them.
func (s *scenario) restoreFromElsewhere(objects ...reconcile.Object) {
	s.t.Helper()
	for _, object := range objects {
		s.annotate(object, v1alpha1.ManagementClusterAnnotation, "another-cluster/another-uid")
		s.awaitReason(object, v1alpha1.ReasonManagedElsewhere)
	}
}

func TestCopiesAndWhatHasMovedAwayTouchNothing(t *testing.T) {
	s := start(t)
	_, infrastructure := s.cluster()
	kept, discarded, moved := s.apply("kept"), s.apply("discarded"), s.apply("moved")
	s.apply("keeps-the-polls-going")
	_, machine := s.runningMachine()
	member := &v1alpha1.OpenStackServer{ObjectMeta: s.meta(machine.Name)}
	s.awaitReady(kept, discarded, moved)
	s.awaitPolls(1)
	writes := s.proxy.Requests(faultproxy.Writes)

	// The Cluster has never been paused here, so the backup's origin may still be at work.
	s.restoreFromElsewhere(machine, member, kept, discarded)
	s.edit(member, func() { member.Spec.Power = v1alpha1.PowerStopped })
	s.annotate(kept, clusterv1.PausedAnnotation, "by hand")
	s.startDeleting(discarded)

	// clusterctl dies before it removes the finalizers.
	s.Expect(s.kube.Patch(s.ctx, moved, client.RawPatch(types.JSONPatchType,
		[]byte(`[{"op": "add", "path": "/metadata/annotations", "value": {"`+clusterctlv1.DeleteForMoveAnnotation+`": ""}}]`)))).
		To(Succeed())
	s.remove(moved)
	s.Expect(s.proxy.Requests(faultproxy.Writes)).To(Equal(writes))

	s.Expect(s.ironstack("resume")).To(ContainSubstring("discarded stays passive: it is a copy that is being deleted"))
	s.awaitState(member, "SHUTOFF")
	s.awaitPaused(kept)
	s.annotate(discarded, v1alpha1.AbandonAnnotation, "true")
	s.awaitGone(discarded)
	s.Expect(s.cloud.Instances()).To(HaveLen(5))
	s.awaitReady(infrastructure)
}

func TestPauseLetsWorkEndAndStopsIronicLast(t *testing.T) {
	d := startMetal(t)
	deployed := d.ironic("ironic", provisioning)
	api, keys := d.deployed(deployed), &corev1.Secret{ObjectMeta: d.meta("ironic-keys")}
	pod := &corev1.Pod{
		ObjectMeta: d.meta("ironic-api-1"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "api", Image: "ironic"}}},
	}
	pod.Labels = api.Spec.Template.Labels
	machine := d.mount("a")
	d.create(pod)
	d.offer(machine)
	d.refresh(keys)
	d.Expect(keys.Labels).To(HaveKey(clusterctlv1.ClusterctlMoveLabel))
	before := keys.Data

	unblock := make(chan struct{})
	d.front.Once(faultproxy.Calls("PUT", "/states/provision"), faultproxy.Hang(unblock))
	server := d.ask("db")
	d.await(machine.host, func(g Gomega) { g.Expect(machine.host.Status.State).To(Equal(v1alpha1.HostDeploying)) })
	d.refresh(server)
	d.Expect([]map[string]string{server.Annotations, machine.host.Annotations}).To(HaveEach(HaveKey(clusterctlv1.BlockMoveAnnotation)))
	_, err := d.tryIronstack("pause", "--timeout=5s")
	d.Expect(err).To(MatchError(And(ContainSubstring("/a: it is Deploying"), ContainSubstring("Nothing was changed"))))

	close(unblock)
	ended := make(chan error, 1)
	go func() {
		_, err := d.tryIronstack("pause")
		ended <- err
	}()
	d.await(deployed, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(deployed.Status.Conditions, clusterv1.PausedCondition)).
			To(HaveField("Message", ContainSubstring(pod.Name)))
	})
	d.expectAbsent(api)
	d.awaitPaused(server, machine.host)
	d.Expect(machine.host.Annotations).To(HaveKeyWithValue(v1alpha1.StateAnnotation, string(v1alpha1.HostDeployed)))
	d.Expect([]map[string]string{server.Annotations, machine.host.Annotations}).To(HaveEach(Not(HaveKey(clusterctlv1.BlockMoveAnnotation))))
	d.Expect(ended).NotTo(Receive(), "a pod still runs")
	d.remove(pod)
	d.Eventually(ended).Should(Receive(Succeed()))

	forget(machine)
	d.ironstack("resume")
	d.awaitReady(server)
	api = d.deployed(deployed)
	d.refresh(keys)
	d.Expect(keys.Data).To(Equal(before))
	d.Expect(machine.news()).To(BeEmpty())

	// A backup may bring the Deployment along.
	d.restoreFromElsewhere(deployed)
	d.awaitGone(api)
}

func TestOnlySecretsThatCanLeaveGetTheMoveLabel(t *testing.T) {
	s, watched := startAcross(t)
	provider := &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "test-", Labels: map[string]string{clusterv1.ProviderNameLabel: "infrastructure-any"}},
	}
	s.create(provider)
	use := func(namespace, name string, labels map[string]string) (*corev1.Secret, *v1alpha1.BareMetalServer) {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}}
		server := &v1alpha1.BareMetalServer{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: watched}}
		server.Spec.Image, server.Spec.UserDataRef = ubuntu, &v1alpha1.LocalReference{Name: v1alpha1.ObjectName(name)}
		s.create(secret, server)
		return secret, server
	}
	awaitLabels := func(secret *corev1.Secret, labels map[string]string) {
		t.Helper()
		s.await(secret, func(g Gomega) { g.Expect(secret.Labels).To(Equal(labels)) })
	}
	const move = clusterctlv1.ClusterctlMoveLabel
	providers, _ := use(provider.Name, "boot", nil)
	marked, markedUser := use(s.namespace, "marked", map[string]string{move: "true"})
	plain, plainUser := use(s.namespace, "plain", map[string]string{"team": "db"})
	lent, _ := use(s.namespace, "lent", nil)
	awaitLabels(plain, map[string]string{"team": "db", move: "ironstack"})
	awaitLabels(lent, map[string]string{move: "ironstack"})

	s.create(&v1alpha1.OpenStackClusterIdentity{
		ObjectMeta: metav1.ObjectMeta{Name: s.namespace}, Spec: decode[v1alpha1.OpenStackClusterIdentitySpec](s,
			"secretRef: {namespace: %s, name: lent}", s.namespace),
	})
	s.remove(markedUser, plainUser)
	awaitLabels(plain, map[string]string{"team": "db"})
	awaitLabels(lent, nil)
	awaitLabels(marked, map[string]string{move: "true"})
	awaitLabels(providers, nil)
	s.Expect(s.ironstack("pause")).To(ContainSubstring("will not move Secret %s/lent", s.namespace))

	misspelt := *s
	misspelt.namespace += "x"
	_, err := misspelt.tryIronstack("pause")
	s.Expect(err).To(MatchError(ContainSubstring("%q not found", misspelt.namespace)))
}
