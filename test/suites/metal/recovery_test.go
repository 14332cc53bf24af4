//go:build !e2e

package metal

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// estate is a rack in use: two servers with data, of which the second is stopped, and a free host.
type estate struct {
	machines []*suite.Racked
	servers  []*v1alpha1.BareMetalServer
}

func newEstate(d *suite.DataCentre) estate {
	d.T.Helper()
	machines := []*suite.Racked{d.Mount("running"), d.Mount("stopped"), d.Mount("free")}
	machines[1].Host.Spec.BMC.Address = d.BmcHost("stopped")
	d.Offer(machines...)
	e := estate{machines, d.DeployOn(machines[:2])}
	d.Edit(e.servers[1], func() { e.servers[1].Spec.Power = v1alpha1.PowerStopped })
	awaitPower(d, machines[1], v1alpha1.PowerStopped)
	for _, machine := range machines {
		machine.Store("ceph")
	}
	suite.Forget(machines...)
	return e
}

func (e estate) objects() (objects []client.Object) {
	for _, server := range e.servers {
		objects = append(objects, server)
	}
	for _, machine := range e.machines {
		objects = append(objects, machine.Host)
	}
	return objects
}

func expectRecovered(d *suite.DataCentre, e estate) {
	d.T.Helper()
	for i, state := range []string{"active", "active", "available"} {
		d.AwaitNode(e.machines[i], state)
		d.Expect(d.Node(e.machines[i]).MACs).To(ContainElement(e.machines[i].Hardware().NICs[0].MAC))
		d.AwaitReady(e.machines[i].Host)
		d.Expect(e.machines[i].Host.Status.Hardware).NotTo(BeNil())
	}
	d.AwaitReady(e.servers[0])
	d.Await(e.servers[1], func(g Gomega) {
		g.Expect(e.servers[1].Status).To(And(HaveField("HostName", "stopped"), HaveField("Power", v1alpha1.PowerStopped)))
	})
	d.ExpectUntouched(e.machines...)
}

func TestLosingStatusManagerAndDatabaseAtOnceTouchesNoMachine(t *testing.T) {
	d := suite.StartMetal(t)
	e := newEstate(d)
	d.KillManager()
	for _, object := range append(e.objects(), d.Service) {
		d.EraseStatus(object)
	}
	d.Backend.LoseDatabase()
	d.RestartManager()
	expectRecovered(d, e)

	// Neither works without the ports.
	d.Remove(e.servers[1])
	d.DeployOn(e.machines[2:])
	d.AwaitFree(e.machines[1])
	d.Expect(e.machines[1].Contents()).To(HaveExactElements(metal.Content{}, suite.Ceph))
	d.Expect(e.machines[2].Disk(1).Data).To(Equal("ceph"))
}

func backUp(d *suite.DataCentre, objects ...client.Object) (backup []client.Object) {
	d.T.Helper()
	for _, object := range objects {
		d.Refresh(object)
		saved, _ := object.DeepCopyObject().(client.Object)
		saved.SetResourceVersion("")
		saved.SetFinalizers(nil)
		backup = append(backup, saved)
	}
	return backup
}

func TestRestoredBackupTouchesNoMachine(t *testing.T) {
	d := suite.StartMetal(t)
	e := newEstate(d)
	d.KillManager()
	backup := backUp(d, e.objects()...)
	d.Lose(e.objects()...)
	d.RestartManager()
	// The servers come first, and find no host.
	d.Create(backup[:2]...)
	d.Await(e.servers[0], func(g Gomega) { g.Expect(suite.Readiness(e.servers[0])).NotTo(BeEmpty()) })
	d.Create(backup[2:]...)
	expectRecovered(d, e)
}

func TestBackupFromBeforeADeployTouchesNoMachine(t *testing.T) {
	d := suite.StartMetal(t)
	free, inspecting, cleaning := d.Mount("free", "online: true", "inspection: None"), d.Mount("inspecting"), d.Mount("cleaning")
	machines := []*suite.Racked{free, inspecting, cleaning}
	releases := []func(){inspecting.Hold(metal.Inspection), cleaning.Hold(metal.Cleaning)}
	d.Register(machines...)
	leaving := d.DeployOn(machines[2:])[0]
	// A backup is not of one moment: it has this server from before its deletion, and its host from after.
	backup := backUp(d, leaving)
	d.StartDeleting(leaving)
	d.AwaitFree(free)
	d.AwaitNode(inspecting, "inspect wait")
	d.AwaitNode(cleaning, "clean wait")
	backup = append(backup, backUp(d, free.Host, inspecting.Host, cleaning.Host)...)
	for _, release := range releases {
		release()
	}
	d.AwaitGone(leaving)
	e := estate{machines, d.DeployOn(machines)}

	d.KillManager()
	d.Lose(e.objects()...)
	d.Backend.LoseDatabase()
	d.Create(backup...)
	eager := d.Ask("eager")
	d.RestartManager()
	d.AwaitReason(free.Host, v1alpha1.ReasonHostOccupied)
	d.AwaitReason(inspecting.Host, v1alpha1.ReasonHostOccupied)
	d.AwaitReason(cleaning.Host, v1alpha1.ReasonServerMissing)
	d.AwaitReason(eager, v1alpha1.ReasonNoHostAvailable)
	d.ExpectUntouched(machines...)
}

// reapply plays a new management cluster that gets only the manifests, as their author wrote them.
func reapply(d *suite.DataCentre, e estate, meanwhile func()) {
	d.T.Helper()
	d.KillManager()
	var manifests []client.Object
	for _, server := range e.servers {
		manifests = append(manifests, &v1alpha1.BareMetalServer{ObjectMeta: d.Watched(server.Name), Spec: *server.Spec.DeepCopy()})
	}
	for _, machine := range e.machines {
		host := &v1alpha1.BareMetalHost{ObjectMeta: d.Watched(machine.Name()), Spec: *machine.Host.Spec.DeepCopy()}
		host.Spec.Hardware = nil
		manifests = append(manifests, host)
	}
	manifests = append(manifests, &v1alpha1.Ironic{ObjectMeta: d.Watched(d.Service.Name), Spec: *d.Service.Spec.DeepCopy()})
	d.Lose(append(e.objects(), d.Service)...)
	meanwhile()
	d.Create(manifests...)
	d.RestartManager()
}

func TestBareManifestsAndANewIronicTouchNoRunningMachine(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	server := d.InService(machine)
	reapply(d, estate{[]*suite.Racked{machine}, []*v1alpha1.BareMetalServer{server}}, d.Backend.LoseDatabase)
	d.AwaitReason(machine.Host, v1alpha1.ReasonHostOccupied)
	d.AwaitReason(server, v1alpha1.ReasonNoHostAvailable)
	d.ExpectUntouched(machine)

	d.Remove(server)
	adopter := d.Ask("web", "hostName: web", "adopt: {}")
	d.AwaitReady(adopter)
	d.Expect(adopter.Status.ProviderID).To(Equal(machine.Disk(0).ConfigDrive.Meta("provider_id")))
	d.Expect(machine.News()).To(BeEmpty())
}

func TestBareManifestsAndTheOldIronicTouchNoMachine(t *testing.T) {
	d := suite.StartMetal(t)
	e := newEstate(d)
	reapply(d, e, func() {})
	for _, machine := range e.machines {
		d.AwaitMessage(machine.Host, v1alpha1.ReasonNodeTaken, d.Node(machine).UUID, v1alpha1.ReplaceNodeAnnotation)
	}
	for _, machine := range e.machines[:2] {
		d.Annotate(machine.Host, v1alpha1.ReplaceNodeAnnotation, d.Node(machine).UUID)
	}
	// One of them is off, but its old node showed that it holds a system.
	for _, machine := range e.machines[:2] {
		d.AwaitReason(machine.Host, v1alpha1.ReasonHostOccupied)
	}
	d.ExpectUntouched(e.machines...)
}

func TestNoEditTouchesADeployedMachine(t *testing.T) {
	d := suite.StartMetal(t)
	machine := d.Mount("web")
	server := d.InService(machine)
	d.Expect(d.TryPatch(server, "image: {url: 'https://images.example/other.qcow2'}")).To(MatchError(ContainSubstring("is immutable")))
	d.Expect(d.TryPatch(machine.Host, `bootMode: legacy, inspection: Redfish, hardware: null, rootDeviceHints: {rotational: true},
 online: false, maintenance: true, externallyProvisioned: true, architecture: aarch64`)).To(Succeed())
	// As kubectl replace does.
	d.Edit(machine.Host, func() { machine.Host.Annotations = nil })
	d.Edit(server, func() { server.Annotations = nil })
	d.Await(machine.Host, func(g Gomega) {
		g.Expect(machine.Host.Annotations).To(HaveKeyWithValue(v1alpha1.ClaimAnnotation, d.Namespace+"/web"))
	})
	d.ExpectUntouched(machine)
	d.AwaitReady(server)
}

func TestDatabaseIsLostInTheMiddleOfEachJob(t *testing.T) {
	d := suite.StartMetal(t)
	inspecting, deploying, cleaning := d.Mount("inspecting"), d.Mount("deploying"), d.Mount("cleaning")
	finishInspection := inspecting.Hold(metal.Inspection)
	finishDeploy := deploying.Hold(metal.Deploy)
	finishCleaning := cleaning.Hold(metal.Cleaning)
	d.Register(inspecting, deploying)
	server, leaving := d.Ask("web", "hostName: deploying"), d.InService(cleaning)
	d.StartDeleting(leaving)
	d.AwaitNode(inspecting, "inspect wait")
	d.AwaitNode(deploying, "wait call-back")
	d.AwaitNode(cleaning, "clean wait")
	// The manager sees these jobs unfinished, so it can start them again.
	d.AwaitNodeListings()
	d.Backend.LoseDatabase()
	finishInspection()
	finishCleaning()
	d.AwaitFree(inspecting, cleaning)
	d.Expect(inspecting.Host.Status.Hardware).NotTo(BeNil())
	d.Expect(cleaning.News().Of(metal.Erased)).To(HaveLen(1))
	d.AwaitGone(leaving)
	d.AwaitNode(deploying, "wait call-back")

	// This time the deploy ends unseen. The system may have been in use since, so it is not written again on a guess.
	d.KillManager()
	finishDeploy()
	d.AwaitNode(deploying, "active")
	suite.Forget(deploying)
	d.Backend.LoseDatabase()
	d.RestartManager()
	d.AwaitMessage(server, v1alpha1.ReasonDeployInterrupted, v1alpha1.ConsentAnnotation)
	d.Expect(deploying.News()).To(BeEmpty())
	d.Annotate(deploying.Host, v1alpha1.ConsentAnnotation, "true")
	d.AwaitReady(server)
	d.Expect(deploying.News().Of(metal.ImageWritten)).To(HaveLen(1))
}
