//go:build !e2e

package suites

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// estate is a rack in use: two servers with data, of which the second is stopped, and a free host.
type estate struct {
	machines []*racked
	servers  []*v1alpha1.BareMetalServer
}

func (d *dataCentre) estate() estate {
	d.t.Helper()
	machines := []*racked{d.mount("running"), d.mount("stopped"), d.mount("free")}
	machines[1].host.Spec.BMC.Address = d.bmcHost("stopped")
	d.offer(machines...)
	e := estate{machines, d.deployOn(machines[:2])}
	d.edit(e.servers[1], func() { e.servers[1].Spec.Power = v1alpha1.PowerStopped })
	d.awaitPower(machines[1], v1alpha1.PowerStopped)
	for _, machine := range machines {
		machine.store("ceph")
	}
	forget(machines...)
	return e
}

func (e estate) objects() (objects []client.Object) {
	for _, server := range e.servers {
		objects = append(objects, server)
	}
	for _, machine := range e.machines {
		objects = append(objects, machine.host)
	}
	return objects
}

func (d *dataCentre) expectRecovered(e estate) {
	d.t.Helper()
	for i, state := range []string{"active", "active", "available"} {
		d.awaitNode(e.machines[i], state)
		d.Expect(d.node(e.machines[i]).MACs).To(ContainElement(e.machines[i].Hardware().NICs[0].MAC))
		d.awaitReady(e.machines[i].host)
		d.Expect(e.machines[i].host.Status.Hardware).NotTo(BeNil())
	}
	d.awaitReady(e.servers[0])
	d.await(e.servers[1], func(g Gomega) {
		g.Expect(e.servers[1].Status).To(And(HaveField("HostName", "stopped"), HaveField("Power", v1alpha1.PowerStopped)))
	})
	d.expectUntouched(e.machines...)
}

func TestLosingStatusManagerAndDatabaseAtOnceTouchesNoMachine(t *testing.T) {
	d := startMetal(t)
	e := d.estate()
	d.killManager()
	for _, object := range append(e.objects(), d.service) {
		d.eraseStatus(object)
	}
	d.backend.LoseDatabase()
	d.restartManager()
	d.expectRecovered(e)

	// Neither works without the ports.
	d.remove(e.servers[1])
	d.deployOn(e.machines[2:])
	d.awaitFree(e.machines[1])
	d.Expect(e.machines[1].contents()).To(HaveExactElements(metal.Content{}, ceph))
	d.Expect(e.machines[2].disk(1).Data).To(Equal("ceph"))
}

func (d *dataCentre) backUp(objects ...client.Object) (backup []client.Object) {
	d.t.Helper()
	for _, object := range objects {
		d.refresh(object)
		saved, _ := object.DeepCopyObject().(client.Object)
		saved.SetResourceVersion("")
		saved.SetFinalizers(nil)
		backup = append(backup, saved)
	}
	return backup
}

func TestRestoredBackupTouchesNoMachine(t *testing.T) {
	d := startMetal(t)
	e := d.estate()
	d.killManager()
	backup := d.backUp(e.objects()...)
	d.lose(e.objects()...)
	d.restartManager()
	// The servers come first, and find no host.
	d.create(backup[:2]...)
	d.await(e.servers[0], func(g Gomega) { g.Expect(readiness(e.servers[0])).NotTo(BeEmpty()) })
	d.create(backup[2:]...)
	d.expectRecovered(e)
}

func TestBackupFromBeforeADeployTouchesNoMachine(t *testing.T) {
	d := startMetal(t)
	free, inspecting, cleaning := d.mount("free", "online: true", "inspection: None"), d.mount("inspecting"), d.mount("cleaning")
	machines, releases := []*racked{free, inspecting, cleaning}, []func(){inspecting.Hold(metal.Inspection), cleaning.Hold(metal.Cleaning)}
	d.register(machines...)
	leaving := d.deployOn(machines[2:])[0]
	// A backup is not of one moment: it has this server from before its deletion, and its host from after.
	backup := d.backUp(leaving)
	d.startDeleting(leaving)
	d.awaitFree(free)
	d.awaitNode(inspecting, "inspect wait")
	d.awaitNode(cleaning, "clean wait")
	backup = append(backup, d.backUp(free.host, inspecting.host, cleaning.host)...)
	for _, release := range releases {
		release()
	}
	d.awaitGone(leaving)
	e := estate{machines, d.deployOn(machines)}

	d.killManager()
	d.lose(e.objects()...)
	d.backend.LoseDatabase()
	d.create(backup...)
	eager := d.ask("eager")
	d.restartManager()
	d.awaitReason(free.host, v1alpha1.ReasonHostOccupied)
	d.awaitReason(inspecting.host, v1alpha1.ReasonHostOccupied)
	d.awaitReason(cleaning.host, v1alpha1.ReasonServerMissing)
	d.awaitReason(eager, v1alpha1.ReasonNoHostAvailable)
	d.expectUntouched(machines...)
}

// reapply plays a new management cluster that gets only the manifests, as their author wrote them.
func (d *dataCentre) reapply(e estate, meanwhile func()) {
	d.t.Helper()
	d.killManager()
	var manifests []client.Object
	for _, server := range e.servers {
		manifests = append(manifests, &v1alpha1.BareMetalServer{ObjectMeta: d.watched(server.Name), Spec: *server.Spec.DeepCopy()})
	}
	for _, machine := range e.machines {
		host := &v1alpha1.BareMetalHost{ObjectMeta: d.watched(machine.Name()), Spec: *machine.host.Spec.DeepCopy()}
		host.Spec.Hardware = nil
		manifests = append(manifests, host)
	}
	manifests = append(manifests, &v1alpha1.Ironic{ObjectMeta: d.watched(d.service.Name), Spec: *d.service.Spec.DeepCopy()})
	d.lose(append(e.objects(), d.service)...)
	meanwhile()
	d.create(manifests...)
	d.restartManager()
}

func TestBareManifestsAndANewIronicTouchNoRunningMachine(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	server := d.inService(machine)
	d.reapply(estate{[]*racked{machine}, []*v1alpha1.BareMetalServer{server}}, d.backend.LoseDatabase)
	d.awaitReason(machine.host, v1alpha1.ReasonHostOccupied)
	d.awaitReason(server, v1alpha1.ReasonNoHostAvailable)
	d.expectUntouched(machine)

	d.remove(server)
	adopter := d.ask("web", "hostName: web", "adopt: {}")
	d.awaitReady(adopter)
	d.Expect(adopter.Status.ProviderID).To(Equal(machine.disk(0).ConfigDrive.Meta("provider_id")))
	d.Expect(machine.news()).To(BeEmpty())
}

func TestBareManifestsAndTheOldIronicTouchNoMachine(t *testing.T) {
	d := startMetal(t)
	e := d.estate()
	d.reapply(e, func() {})
	for _, machine := range e.machines {
		d.awaitMessage(machine.host, v1alpha1.ReasonNodeTaken, d.node(machine).UUID, v1alpha1.ReplaceNodeAnnotation)
	}
	for _, machine := range e.machines[:2] {
		d.annotate(machine.host, v1alpha1.ReplaceNodeAnnotation, d.node(machine).UUID)
	}
	// One of them is off, but its old node showed that it holds a system.
	for _, machine := range e.machines[:2] {
		d.awaitReason(machine.host, v1alpha1.ReasonHostOccupied)
	}
	d.expectUntouched(e.machines...)
}

func TestNoEditTouchesADeployedMachine(t *testing.T) {
	d := startMetal(t)
	machine := d.mount("web")
	server := d.inService(machine)
	d.Expect(d.tryPatch(server, "image: {url: 'https://images.example/other.qcow2'}")).To(MatchError(ContainSubstring("is immutable")))
	d.Expect(d.tryPatch(machine.host, `bootMode: legacy, inspection: Redfish, hardware: null, rootDeviceHints: {rotational: true},
 online: false, maintenance: true, externallyProvisioned: true, architecture: aarch64`)).To(Succeed())
	// As kubectl replace does.
	d.edit(machine.host, func() { machine.host.Annotations = nil })
	d.edit(server, func() { server.Annotations = nil })
	d.await(machine.host, func(g Gomega) {
		g.Expect(machine.host.Annotations).To(HaveKeyWithValue(v1alpha1.ClaimAnnotation, d.namespace+"/web"))
	})
	d.expectUntouched(machine)
	d.awaitReady(server)
}

func TestDatabaseIsLostInTheMiddleOfEachJob(t *testing.T) {
	d := startMetal(t)
	inspecting, deploying, cleaning := d.mount("inspecting"), d.mount("deploying"), d.mount("cleaning")
	finishInspection := inspecting.Hold(metal.Inspection)
	finishDeploy := deploying.Hold(metal.Deploy)
	finishCleaning := cleaning.Hold(metal.Cleaning)
	d.register(inspecting, deploying)
	server, leaving := d.ask("web", "hostName: deploying"), d.inService(cleaning)
	d.startDeleting(leaving)
	d.awaitNode(inspecting, "inspect wait")
	d.awaitNode(deploying, "wait call-back")
	d.awaitNode(cleaning, "clean wait")
	// The manager sees these jobs unfinished, so it can start them again.
	d.awaitNodeListings()
	d.backend.LoseDatabase()
	finishInspection()
	finishCleaning()
	d.awaitFree(inspecting, cleaning)
	d.Expect(inspecting.host.Status.Hardware).NotTo(BeNil())
	d.Expect(cleaning.news().Of(metal.Erased)).To(HaveLen(1))
	d.awaitGone(leaving)
	d.awaitNode(deploying, "wait call-back")

	// This time the deploy ends unseen. The system may have been in use since, so it is not written again on a guess.
	d.killManager()
	finishDeploy()
	d.awaitNode(deploying, "active")
	forget(deploying)
	d.backend.LoseDatabase()
	d.restartManager()
	d.awaitMessage(server, v1alpha1.ReasonDeployInterrupted, v1alpha1.ConsentAnnotation)
	d.Expect(deploying.news()).To(BeEmpty())
	d.annotate(deploying.host, v1alpha1.ConsentAnnotation, "true")
	d.awaitReady(server)
	d.Expect(deploying.news().Of(metal.ImageWritten)).To(HaveLen(1))
}
