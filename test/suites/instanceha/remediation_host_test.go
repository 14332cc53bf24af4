//go:build !e2e

package instanceha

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
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestRemediationFollowsWhatBecomesOfTheHost(t *testing.T) {
	suite.StartEarly(t)
	suite.RunInRegions(t, map[string]suite.RegionCase{
		"Machines join the evacuation, with a request or without": {Name: "joined", Run: machinesJoinTheEvacuation},
		"a request fences nothing, and its wait has an end":       {Name: "declined", Run: requestFencesNothing},
	})
}

// runCluster gives the site a cluster whose control plane is on the last host, and has its next Machines land on the first.
func runCluster(at *suite.WatchedSite) (nodes *suite.Kubelets, endAttraction func()) {
	nodes = at.PlayWorkload(func(context.Context) (guests []env.Guest) {
		for _, each := range at.Region.Guests() {
			if each.Runs && !each.Blank {
				guests = append(guests, env.Guest{Name: each.Name, ProviderID: "openstack:///" + each.ID})
			}
		}
		return guests
	})
	at.Cluster()
	at.Region.Hosts()[3].Attract()
	controlPlane, machine := at.Blueprint().ControlPlane()
	at.Create(machine, controlPlane)
	at.AwaitReady(machine)
	return nodes, at.Host.Attract()
}

func addWorkers(at *suite.WatchedSite, name string, replicas int32, rootVolume *v1alpha1.RootVolume) *clusterv1.MachineDeployment {
	template, workers := at.Blueprint().Template(at.Named(name)), at.Blueprint().Workers(at.Named(name), replicas)
	template.Spec.Template.Spec.OpenStack.RootVolume, workers.Name = rootVolume, at.Named(name)
	at.Create(template, workers)
	return workers
}

func machinesJoinTheEvacuation(at *suite.WatchedSite) {
	at.ApplyInstanceHA(suite.QuickTimings, "evacuation: {replacementTimeout: 1h, rebuild: true}")
	nodes, endAttraction := runCluster(at)
	onDisk, onVolume := addWorkers(at, "disk", 3, nil), addWorkers(at, "volume", 1, &v1alpha1.RootVolume{SizeGiB: 10})
	at.Create(at.Server(at.Named("pet"), fmt.Sprintf("identityRef: {name: %s, cloudName: test}", at.Identity.Name)))
	pet, _ := at.BoundMachine(at.Named("pet"), at.Named("pet"))
	local, kept := at.AwaitMachines(onDisk), at.AwaitMachines(onVolume)[0]
	spared := local[2]
	at.Annotate(spared, clusterv1.MachineSkipRemediationAnnotation, "true")
	at.Await(pet, func(g Gomega) { g.Expect(pet.Status.NodeRef.Name).NotTo(BeEmpty()) })
	endAttraction()
	// The check is too slow to make any request.
	check := at.HealthCheck(func(check *clusterv1.MachineHealthCheck) {
		check.Spec.Checks.UnhealthyNodeConditions[0].TimeoutSeconds = new(int32(3600))
	})
	at.Await(check, func(g Gomega) { g.Expect(check.Status.RemediationsAllowed).To(HaveValue(BeNumerically(">=", 4))) })
	at.AwaitReady(at.HA)
	resumeReplacement, letMove := deferReplacement(at.Scenario, local[0]), at.Region.HoldEvacuations()
	revive := nodes.Hang(kept.Name)
	at.Host.Crash()

	for _, machine := range local[:2] {
		at.AwaitStep(machine, v1alpha1.ReasonHandedBack, "its root disk was on that host")
		at.Eventually(func() bool { return isOutOfService(at.Scenario, machine) }).Should(BeTrue())
	}
	at.AwaitStep(pet, v1alpha1.ReasonNoOwner, "rebuilds it from its image")
	evacuation := at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationEvacuating)
	at.Expect(at.Host.Machine.On()).To(BeFalse())

	// Deleting a request ends nothing.
	early := at.RequestOf(kept)
	at.Create(early)
	at.AwaitStep(kept, v1alpha1.ReasonWaitingForEvacuation, "is being evacuated")
	told := []string{fmt.Sprint(early.Status, at.EventsOn(early))}
	at.Remove(early)
	for _, machine := range []*clusterv1.Machine{kept, pet, spared} {
		at.Expect(isOutOfService(at.Scenario, machine)).To(BeFalse(), machine.Name)
	}
	for _, machine := range []*clusterv1.Machine{local[0], local[1], pet} {
		request := at.RequestOf(machine)
		at.Refresh(request)
		at.Refresh(machine)
		told = append(told, fmt.Sprint(request.Annotations, request.Status, machine.Status, at.EventsOn(request)))
	}
	at.Expect(told).NotTo(ContainElement(Or(ContainSubstring(at.Host.Name), ContainSubstring(evacuation.Name))))

	// The taints go when the host may be powered on. Once it is back, Machines that still stand are held off for themselves.
	letMove()
	at.AwaitReason(evacuation, v1alpha1.ReasonWaitingForReplacement)
	at.Expect(isOutOfService(at.Scenario, local[0])).To(BeTrue())
	at.Edit(at.HA, func() { at.HA.Spec.Evacuation.ReplacementTimeout = "0s" })
	at.AwaitEvacuation(at.Host.Name, v1alpha1.EvacuationCompleted)
	at.Eventually(at.EventsOn).WithArguments(at.AwaitStep(local[0], v1alpha1.ReasonHandedBack)).
		Should(ContainElement(HavePrefix("TaintLifted")))
	resumeReplacement()
	at.AwaitGone(local[0], local[1])

	// A request that comes after the evacuation leaves the guest its time to boot.
	at.Remove(at.RequestOf(local[0]), at.RequestOf(local[1]))
	late := at.RequestOf(kept)
	at.Create(late)
	at.AwaitStep(kept, v1alpha1.ReasonWaitingForNode, "was moved")
	revive()
	at.AwaitGone(late)
	at.Expect(at.AwaitMachines(onVolume)).
		To(ConsistOf(And(HaveField("Name", kept.Name), HaveField("Spec.ProviderID", kept.Spec.ProviderID))))
	at.Expect(at.Actions(suite.InstanceOf(kept))).To(BeEmpty())
	at.Expect(at.Region.Guest(suite.InstanceOf(kept)).Host).NotTo(Equal(at.Host.Name))
	at.Refresh(spared)
	at.Expect(meta.FindStatusCondition(spared.Status.Conditions, clusterv1.MachineOwnerRemediatedCondition)).To(BeNil())
	at.Expect(at.Evacuations()).To(HaveLen(1))
	at.ExpectMovedOnce(suite.InstanceOf(kept), suite.InstanceOf(pet))
}

func requestFencesNothing(at *suite.WatchedSite) {
	at.ApplyInstanceHA(suite.QuickTimings)
	_, endAttraction := runCluster(at)
	machine := at.AwaitMachines(addWorkers(at, "volume", 1, &v1alpha1.RootVolume{SizeGiB: 10}))[0]
	endAttraction()
	at.AwaitReady(at.HA)
	id := suite.InstanceOf(machine)
	at.Region.HangGuest(id)
	at.HealthCheck()
	at.Eventually(at.Region.Guest).WithArguments(id).Should(And(HaveField("Boots", 2), HaveField("Runs", true)))
	at.AwaitGone(at.RequestOf(machine))

	at.Edit(at.HA, func() { at.HA.Spec.DryRun = true })
	at.AwaitReady(at.HA)
	at.Host.Crash()
	request := at.AwaitStep(machine, v1alpha1.ReasonWaitingForEvacuation, "does not evacuate it (DryRun)")
	at.Edit(request, func() { request.Spec.EvacuationTimeout = "1s" })
	at.AwaitStep(machine, v1alpha1.ReasonDeleting)
	at.Expect(at.Actions(id)).To(HaveExactElements("reboot"), "nothing is sent to a dead host")
	at.Expect(isOutOfService(at.Scenario, machine)).To(BeFalse())
	at.Expect(at.Evacuations()).To(BeEmpty())
	at.ExpectUntouched(at.Region.Hosts()...)
}

func TestInstanceHAHoldsUpOnlyTheNamespacesThatItAdmits(t *testing.T) {
	s := suite.PrepareAcross(t)
	s.StartManager("--watch-filter", s.Namespace)
	watched := func(object client.Object) client.Object {
		object.SetLabels(map[string]string{clusterv1.WatchLabel: s.Namespace})
		return object
	}
	// No manager tends it, so it never sees.
	blind := &v1alpha1.InstanceHA{Spec: suite.Overlay[v1alpha1.InstanceHASpec](s,
		fmt.Sprintf("{identityRef: {name: admin, cloudName: test}, fencingSecret: fencing, allowedNamespaces: {selector: {matchLabels: "+
			"{%s: admitted}}}}", s.Namespace), nil)}
	blind.Namespace, blind.Name = s.NewNamespace(), "blind"
	b, namespace := s.Blueprint(), &corev1.Namespace{}
	namespace.Name = s.Namespace
	s.Edit(namespace, func() { namespace.Labels[s.Namespace] = "admitted" })
	owner, machine := b.Machine("node")
	s.Create(blind, watched(b.Infrastructure()), b.Cluster(), b.Bootstrap(), watched(machine), owner)
	s.Await(owner, func(g Gomega) { g.Expect(owner.Spec.ProviderID).NotTo(BeEmpty()) })

	s.Create(watched(s.RequestOf(owner)))
	request := s.AwaitStep(owner, v1alpha1.ReasonCheckingHost, "cannot tell")
	s.Expect(fmt.Sprint(request.Status)).NotTo(ContainSubstring(blind.Name))
	s.Expect(s.Actions(suite.InstanceOf(owner))).To(BeEmpty())
	s.Edit(namespace, func() { delete(namespace.Labels, s.Namespace) })
	s.Eventually(s.Actions).WithArguments(suite.InstanceOf(owner)).Should(HaveExactElements("reboot"))

	resume := s.Pause(owner)
	s.AwaitStep(owner, v1alpha1.ReasonLeftAlone, "paused")
	resume()
	s.RemoveAll(owner)
	s.AwaitReady(request)
}
