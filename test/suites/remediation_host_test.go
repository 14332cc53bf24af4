//go:build !e2e

package suites

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/env"
)

func TestRemediationFollowsWhatBecomesOfTheHost(t *testing.T) {
	startEarly(t)
	tellSideBySide(t, map[string]testCase{
		"Machines join the evacuation, with a request or without": {name: "joined", run: machinesJoinTheEvacuation},
		"a request fences nothing, and its wait has an end":       {name: "declined", run: requestFencesNothing},
	})
}

// runCluster gives the site a cluster whose control plane is on the last host, and has its next Machines land on the first.
func (at *watchedSite) runCluster() (nodes *kubelets, endAttraction func()) {
	nodes = at.playWorkload(func(context.Context) (guests []env.Guest) {
		for _, each := range at.region.Guests() {
			if each.Runs && !each.Blank {
				guests = append(guests, env.Guest{Name: each.Name, ProviderID: "openstack:///" + each.ID})
			}
		}
		return guests
	})
	at.cluster()
	at.region.Hosts()[3].Attract()
	controlPlane, machine := at.blueprint().ControlPlane()
	at.create(machine, controlPlane)
	at.awaitReady(machine)
	return nodes, at.host.Attract()
}

func (at *watchedSite) addWorkers(name string, replicas int32, rootVolume *v1alpha1.RootVolume) *clusterv1.MachineDeployment {
	template, workers := at.blueprint().Template(at.named(name)), at.blueprint().Workers(at.named(name), replicas)
	template.Spec.Template.Spec.OpenStack.RootVolume, workers.Name = rootVolume, at.named(name)
	at.create(template, workers)
	return workers
}

func machinesJoinTheEvacuation(at *watchedSite) {
	at.applyInstanceHA(quickly, "evacuation: {replacementTimeout: 1h, rebuild: true}")
	nodes, endAttraction := at.runCluster()
	onDisk, onVolume := at.addWorkers("disk", 3, nil), at.addWorkers("volume", 1, &v1alpha1.RootVolume{SizeGiB: 10})
	at.create(at.server(at.named("pet"), fmt.Sprintf("identityRef: {name: %s, cloudName: test}", at.identity.Name)))
	pet, _ := at.boundMachine(at.named("pet"), at.named("pet"))
	local, kept := at.awaitMachines(onDisk), at.awaitMachines(onVolume)[0]
	spared := local[2]
	at.annotate(spared, clusterv1.MachineSkipRemediationAnnotation, "true")
	at.await(pet, func(g Gomega) { g.Expect(pet.Status.NodeRef.Name).NotTo(BeEmpty()) })
	endAttraction()
	// The check is too slow to make any request.
	check := at.healthCheck(func(check *clusterv1.MachineHealthCheck) {
		check.Spec.Checks.UnhealthyNodeConditions[0].TimeoutSeconds = new(int32(3600))
	})
	at.await(check, func(g Gomega) { g.Expect(check.Status.RemediationsAllowed).To(HaveValue(BeNumerically(">=", 4))) })
	at.awaitReady(at.ha)
	resumeReplacement, letMove := at.deferReplacement(local[0]), at.region.HoldEvacuations()
	revive := nodes.hang(kept.Name)
	at.host.Crash()

	for _, machine := range local[:2] {
		at.awaitStep(machine, v1alpha1.ReasonHandedBack, "its root disk was on that host")
		at.Eventually(at.isOutOfService).WithArguments(machine).Should(BeTrue())
	}
	at.awaitStep(pet, v1alpha1.ReasonNoOwner, "rebuilds it from its image")
	evacuation := at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationEvacuating)
	at.Expect(at.host.Machine.On()).To(BeFalse())

	// Deleting a request ends nothing.
	early := at.requestOf(kept)
	at.create(early)
	at.awaitStep(kept, v1alpha1.ReasonWaitingForEvacuation, "is being evacuated")
	told := []string{fmt.Sprint(early.Status, at.eventsOn(early))}
	at.remove(early)
	for _, machine := range []*clusterv1.Machine{kept, pet, spared} {
		at.Expect(at.isOutOfService(machine)).To(BeFalse(), machine.Name)
	}
	for _, machine := range []*clusterv1.Machine{local[0], local[1], pet} {
		request := at.requestOf(machine)
		at.refresh(request)
		at.refresh(machine)
		told = append(told, fmt.Sprint(request.Annotations, request.Status, machine.Status, at.eventsOn(request)))
	}
	at.Expect(told).NotTo(ContainElement(Or(ContainSubstring(at.host.Name), ContainSubstring(evacuation.Name))))

	// The taints go when the host may be powered on. Once it is back, Machines that still stand are held off for themselves.
	letMove()
	at.awaitReason(evacuation, v1alpha1.ReasonWaitingForReplacement)
	at.Expect(at.isOutOfService(local[0])).To(BeTrue())
	at.edit(at.ha, func() { at.ha.Spec.Evacuation.ReplacementTimeout = "0s" })
	at.awaitEvacuation(at.host.Name, v1alpha1.EvacuationCompleted)
	at.Eventually(at.eventsOn).WithArguments(at.awaitStep(local[0], v1alpha1.ReasonHandedBack)).
		Should(ContainElement(HavePrefix("TaintLifted")))
	resumeReplacement()
	at.awaitGone(local[0], local[1])

	// A request that comes after the evacuation leaves the guest its time to boot.
	at.remove(at.requestOf(local[0]), at.requestOf(local[1]))
	late := at.requestOf(kept)
	at.create(late)
	at.awaitStep(kept, v1alpha1.ReasonWaitingForNode, "was moved")
	revive()
	at.awaitGone(late)
	at.Expect(at.awaitMachines(onVolume)).
		To(ConsistOf(And(HaveField("Name", kept.Name), HaveField("Spec.ProviderID", kept.Spec.ProviderID))))
	at.Expect(at.actions(instanceOf(kept))).To(BeEmpty())
	at.Expect(at.region.Guest(instanceOf(kept)).Host).NotTo(Equal(at.host.Name))
	at.refresh(spared)
	at.Expect(meta.FindStatusCondition(spared.Status.Conditions, clusterv1.MachineOwnerRemediatedCondition)).To(BeNil())
	at.Expect(at.evacuations()).To(HaveLen(1))
	at.expectMovedOnce(instanceOf(kept), instanceOf(pet))
}

func requestFencesNothing(at *watchedSite) {
	at.applyInstanceHA(quickly)
	_, endAttraction := at.runCluster()
	machine := at.awaitMachines(at.addWorkers("volume", 1, &v1alpha1.RootVolume{SizeGiB: 10}))[0]
	endAttraction()
	at.awaitReady(at.ha)
	id := instanceOf(machine)
	at.region.HangGuest(id)
	at.healthCheck()
	at.Eventually(at.region.Guest).WithArguments(id).Should(And(HaveField("Boots", 2), HaveField("Runs", true)))
	at.awaitGone(at.requestOf(machine))

	at.edit(at.ha, func() { at.ha.Spec.DryRun = true })
	at.awaitReady(at.ha)
	at.host.Crash()
	request := at.awaitStep(machine, v1alpha1.ReasonWaitingForEvacuation, "does not evacuate it (DryRun)")
	at.edit(request, func() { request.Spec.EvacuationTimeout = "1s" })
	at.awaitStep(machine, v1alpha1.ReasonDeleting)
	at.Expect(at.actions(id)).To(HaveExactElements("reboot"), "nothing is sent to a dead host")
	at.Expect(at.isOutOfService(machine)).To(BeFalse())
	at.Expect(at.evacuations()).To(BeEmpty())
	at.expectUntouched(at.region.Hosts()...)
}

func TestInstanceHAHoldsUpOnlyTheNamespacesThatItAdmits(t *testing.T) {
	s := startWithoutManager(t)
	s.startManager("--watch-filter", s.namespace)
	watched := func(object client.Object) client.Object {
		object.SetLabels(map[string]string{clusterv1.WatchLabel: s.namespace})
		return object
	}
	// No manager tends it, so it never sees.
	blind := &v1alpha1.InstanceHA{Spec: overlay[v1alpha1.InstanceHASpec](s,
		fmt.Sprintf("{identityRef: {name: admin, cloudName: test}, fencingSecret: fencing, allowedNamespaces: {selector: {matchLabels: "+
			"{%s: admitted}}}}", s.namespace), nil)}
	blind.Namespace, blind.Name = s.newNamespace(), "blind"
	b, namespace := s.blueprint(), &corev1.Namespace{}
	namespace.Name = s.namespace
	s.edit(namespace, func() { namespace.Labels[s.namespace] = "admitted" })
	owner, machine := b.Machine("node")
	s.create(blind, watched(b.Infrastructure()), b.Cluster(), b.Bootstrap(), watched(machine), owner)
	s.await(owner, func(g Gomega) { g.Expect(owner.Spec.ProviderID).NotTo(BeEmpty()) })

	s.create(watched(s.requestOf(owner)))
	request := s.awaitStep(owner, v1alpha1.ReasonCheckingHost, "cannot tell")
	s.Expect(fmt.Sprint(request.Status)).NotTo(ContainSubstring(blind.Name))
	s.Expect(s.actions(instanceOf(owner))).To(BeEmpty())
	s.edit(namespace, func() { delete(namespace.Labels, s.namespace) })
	s.Eventually(s.actions).WithArguments(instanceOf(owner)).Should(HaveExactElements("reboot"))

	resume := s.pause(owner)
	s.awaitStep(owner, v1alpha1.ReasonLeftAlone, "paused")
	resume()
	s.removeAll(owner)
	s.awaitReady(request)
}
