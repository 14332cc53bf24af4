//go:build !e2e

package cli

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
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestCopiesAndWhatHasMovedAwayTouchNothing(t *testing.T) {
	s := suite.Start(t)
	_, infrastructure := s.Cluster()
	kept, discarded, moved := s.Apply("kept"), s.Apply("discarded"), s.Apply("moved")
	s.Apply("keeps-the-polls-going")
	_, machine := s.RunningMachine()
	member := &v1alpha1.OpenStackServer{ObjectMeta: s.Meta(machine.Name)}
	s.AwaitReady(kept, discarded, moved)
	s.AwaitPolls(1)
	writes := s.Proxy.Requests(faultproxy.Writes)

	// The Cluster has never been paused here, so the backup's origin may still be at work.
	s.RestoreFromElsewhere(machine, member, kept, discarded)
	s.Edit(member, func() { member.Spec.Power = v1alpha1.PowerStopped })
	s.Annotate(kept, clusterv1.PausedAnnotation, "by hand")
	s.StartDeleting(discarded)

	// clusterctl dies before it removes the finalizers.
	s.Expect(s.Kube.Patch(s.Ctx, moved, client.RawPatch(types.JSONPatchType,
		[]byte(`[{"op": "add", "path": "/metadata/annotations", "value": {"`+clusterctlv1.DeleteForMoveAnnotation+`": ""}}]`)))).
		To(Succeed())
	s.Remove(moved)
	s.Expect(s.Proxy.Requests(faultproxy.Writes)).To(Equal(writes))

	s.Expect(s.Ironstack("resume")).To(ContainSubstring("discarded stays passive: it is a copy that is being deleted"))
	s.AwaitState(member, "SHUTOFF")
	s.AwaitPaused(kept)
	s.Annotate(discarded, v1alpha1.AbandonAnnotation, "true")
	s.AwaitGone(discarded)
	s.Expect(s.Cloud.Instances()).To(HaveLen(5))
	s.AwaitReady(infrastructure)
}

func TestPauseLetsWorkEndAndStopsIronicLast(t *testing.T) {
	d := suite.StartMetal(t)
	deployed := d.Ironic("ironic", suite.Provisioning)
	api, keys := d.Deployed(deployed), &corev1.Secret{ObjectMeta: d.Meta("ironic-keys")}
	pod := &corev1.Pod{
		ObjectMeta: d.Meta("ironic-api-1"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "api", Image: "ironic"}}},
	}
	pod.Labels = api.Spec.Template.Labels
	machine := d.Mount("a")
	d.Create(pod)
	d.Offer(machine)
	d.Refresh(keys)
	d.Expect(keys.Labels).To(HaveKey(clusterctlv1.ClusterctlMoveLabel))
	before := keys.Data

	unblock := make(chan struct{})
	d.Front.Once(faultproxy.Calls("PUT", "/states/provision"), faultproxy.Hang(unblock))
	server := d.Ask("db")
	d.Await(machine.Host, func(g Gomega) { g.Expect(machine.Host.Status.State).To(Equal(v1alpha1.HostDeploying)) })
	d.Refresh(server)
	d.Expect([]map[string]string{server.Annotations, machine.Host.Annotations}).To(HaveEach(HaveKey(clusterctlv1.BlockMoveAnnotation)))
	_, err := d.TryIronstack("pause", "--timeout=5s")
	d.Expect(err).To(MatchError(And(ContainSubstring("/a: it is Deploying"), ContainSubstring("Nothing was changed"))))

	close(unblock)
	ended := make(chan error, 1)
	go func() {
		_, err := d.TryIronstack("pause")
		ended <- err
	}()
	d.Await(deployed, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(deployed.Status.Conditions, clusterv1.PausedCondition)).
			To(HaveField("Message", ContainSubstring(pod.Name)))
	})
	d.ExpectAbsent(api)
	d.AwaitPaused(server, machine.Host)
	d.Expect(machine.Host.Annotations).To(HaveKeyWithValue(v1alpha1.StateAnnotation, string(v1alpha1.HostDeployed)))
	d.Expect([]map[string]string{server.Annotations, machine.Host.Annotations}).To(HaveEach(Not(HaveKey(clusterctlv1.BlockMoveAnnotation))))
	d.Expect(ended).NotTo(Receive(), "a pod still runs")
	d.Remove(pod)
	d.Eventually(ended).Should(Receive(Succeed()))

	suite.Forget(machine)
	d.Ironstack("resume")
	d.AwaitReady(server)
	api = d.Deployed(deployed)
	d.Refresh(keys)
	d.Expect(keys.Data).To(Equal(before))
	d.Expect(machine.News()).To(BeEmpty())

	// A backup may bring the Deployment along.
	d.RestoreFromElsewhere(deployed)
	d.AwaitGone(api)
}

func TestOnlySecretsThatCanLeaveGetTheMoveLabel(t *testing.T) {
	s, watched := suite.StartAcross(t)
	provider := &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "test-", Labels: map[string]string{clusterv1.ProviderNameLabel: "infrastructure-any"}},
	}
	s.Create(provider)
	use := func(namespace, name string, labels map[string]string) (*corev1.Secret, *v1alpha1.BareMetalServer) {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}}
		server := &v1alpha1.BareMetalServer{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: watched}}
		server.Spec.Image, server.Spec.UserDataRef = suite.Ubuntu, &v1alpha1.LocalReference{Name: v1alpha1.ObjectName(name)}
		s.Create(secret, server)
		return secret, server
	}
	awaitLabels := func(secret *corev1.Secret, labels map[string]string) {
		t.Helper()
		s.Await(secret, func(g Gomega) { g.Expect(secret.Labels).To(Equal(labels)) })
	}
	const move = clusterctlv1.ClusterctlMoveLabel
	providers, _ := use(provider.Name, "boot", nil)
	marked, markedUser := use(s.Namespace, "marked", map[string]string{move: "true"})
	plain, plainUser := use(s.Namespace, "plain", map[string]string{"team": "db"})
	lent, _ := use(s.Namespace, "lent", nil)
	awaitLabels(plain, map[string]string{"team": "db", move: "ironstack"})
	awaitLabels(lent, map[string]string{move: "ironstack"})

	s.Create(&v1alpha1.OpenStackClusterIdentity{
		ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}, Spec: suite.Decode[v1alpha1.OpenStackClusterIdentitySpec](s,
			"secretRef: {namespace: %s, name: lent}", s.Namespace),
	})
	s.Remove(markedUser, plainUser)
	awaitLabels(plain, map[string]string{"team": "db"})
	awaitLabels(lent, nil)
	awaitLabels(marked, map[string]string{move: "true"})
	awaitLabels(providers, nil)
	s.Expect(s.Ironstack("pause")).To(ContainSubstring("will not move Secret %s/lent", s.Namespace))

	misspelt := *s
	misspelt.Namespace += "x"
	_, err := misspelt.TryIronstack("pause")
	s.Expect(err).To(MatchError(ContainSubstring("%q not found", misspelt.Namespace)))
}
