package remediation

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

var now = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

func ago(age time.Duration) metav1.Time { return metav1.NewTime(now.Add(-age)) }

// worker is a MachineSet's Machine on compute1, whose Node has been silent for three minutes and whose request is a minute old.
func worker() facts {
	server := &v1alpha1.OpenStackServer{}
	server.Annotations = map[string]string{
		v1alpha1.CreatedByAnnotation: "IronstackMachine/node", v1alpha1.ProjectIDAnnotation: "project", v1alpha1.RegionAnnotation: "north",
	}
	server.Status.InstanceID, server.Status.HostID = "instance", fmt.Sprintf("%x", sha256.Sum224([]byte("projectcompute1")))
	server.Status.Power = v1alpha1.PowerRunning
	machine := &clusterv1.Machine{}
	machine.CreationTimestamp, machine.Annotations, machine.Labels = ago(48*time.Hour), map[string]string{}, map[string]string{}
	machine.OwnerReferences = []metav1.OwnerReference{{Kind: "MachineSet", Name: "workers", Controller: new(true)}}
	machine.Spec.ProviderID, machine.Status.NodeRef.Name = "openstack:///instance", "node"
	f := facts{
		target: target{machine: machine, server: server}, record: remediationRecord{ID: "id"}, cloned: true, watched: true,
		spec: v1alpha1.InstanceHARemediationSpec{
			EvacuationTimeout: "15m", BootTimeout: "10m", PowerOffTimeout: "2m", SilenceTimeout: "1m", PostTimeout: "10m",
		},
		now: now, created: ago(time.Minute).Time, started: ago(time.Hour).Time,
	}
	f.setNode(clusterv1.MachineNodeReadyUnknownReason, 3*time.Minute)
	f.set(clusterv1.MachineHealthCheckSucceededCondition, metav1.ConditionFalse, "", time.Minute)
	return f
}

func (p target) set(kind string, status metav1.ConditionStatus, reason string, age time.Duration) {
	meta.RemoveStatusCondition(&p.machine.Status.Conditions, kind)
	meta.SetStatusCondition(&p.machine.Status.Conditions,
		metav1.Condition{Type: kind, Status: status, Reason: reason, LastTransitionTime: ago(age)})
}

func (p target) setNode(reason string, age time.Duration) {
	status := metav1.ConditionUnknown
	switch reason {
	case clusterv1.MachineNodeReadyReason:
		status = metav1.ConditionTrue
	case clusterv1.MachineNodeNotReadyReason:
		status = metav1.ConditionFalse
	}
	p.set(clusterv1.MachineNodeReadyCondition, status, reason, age)
}

func (p target) instance() *v1alpha1.OpenStackServer {
	server, _ := p.server.(*v1alpha1.OpenStackServer)
	return server
}

// change is one way in which a case differs from worker.
type change func(*facts)

func workerWith(changes ...change) facts {
	f := worker()
	for _, each := range changes {
		each(&f)
	}
	return f
}

func nodeIs(reason string, age time.Duration) change {
	return func(f *facts) { f.setNode(reason, age) }
}

func hostIs(v verdict) change { return func(f *facts) { f.host = v } }

func waited(age time.Duration) change { return func(f *facts) { f.record.WaitTime = ago(age) } }

func requested(age time.Duration) change { return func(f *facts) { f.created = ago(age).Time } }

func marked(key string) change { return func(f *facts) { f.machine.Annotations[key] = "" } }

func noted(key, value string) change {
	return func(f *facts) { f.server.GetAnnotations()[key] = value }
}

func serverSays(reason string) change {
	return func(f *facts) {
		server, _ := f.server.(reconcile.Object)
		server.SetConditions([]metav1.Condition{{Type: v1alpha1.ReadyCondition, Reason: reason}})
	}
}

func rebooted(age time.Duration, result v1alpha1.RebootResult) change {
	return func(f *facts) {
		f.record.Reboots, f.record.RebootTime, f.created = 1, ago(age), ago(age).Time
		f.server.GetAnnotations()[v1alpha1.RebootAnnotation] = f.record.rebootToken()
		f.server.GetServerStatus().Reboot = v1alpha1.RebootStatus{Token: f.record.rebootToken(), Result: result}
	}
}

func givenUp(age time.Duration) change { return func(f *facts) { f.record.GiveUpTime = ago(age) } }

func held(f *facts) { f.server.GetAnnotations()[v1alpha1.HoldOffAnnotation] = f.record.holdToken() }

func confirmed(f *facts) {
	held(f)
	stopped(f)
	f.server.GetServerStatus().HeldOff = f.record.holdToken()
}

func tainted(f *facts) { f.record.TaintedNode = "node" }

func stopped(f *facts) { f.server.GetServerStatus().Power = v1alpha1.PowerStopped }

// onMetal comes before other changes of the server. The Node has been silent for longer than a POST takes.
func onMetal(f *facts) {
	server := &v1alpha1.BareMetalServer{}
	server.Annotations, server.Status.Power = map[string]string{
		v1alpha1.CreatedByAnnotation: "IronstackMachine/node",
	}, v1alpha1.PowerRunning
	f.server = server
	f.setNode(clusterv1.MachineNodeReadyUnknownReason, time.Hour)
}

func handedBack(f *facts) {
	f.set(clusterv1.MachineOwnerRemediatedCondition, metav1.ConditionFalse, "", 0)
}

func orphaned(f *facts) { f.machine.OwnerReferences = nil }

func deleting(f *facts) { f.machine.DeletionTimestamp = new(ago(0)) }

func ofControlPlane(f *facts) {
	f.machine.Labels[clusterv1.MachineControlPlaneLabel], f.machine.OwnerReferences[0].Kind = "", "KubeadmControlPlane"
}

func sound(changes ...change) peer {
	return peer{target: workerWith(append(changes, nodeIs(clusterv1.MachineNodeReadyReason, time.Hour), passed)...).target}
}

func passed(f *facts) {
	f.set(clusterv1.MachineHealthCheckSucceededCondition, metav1.ConditionTrue, "", time.Hour)
}

// repaired notes reboots by earlier requests.
func repaired(ages ...time.Duration) change {
	var lines []string
	for i, age := range ages {
		lines = append(lines, fmt.Sprint(i, " ", record.FormatTime(ago(age))))
	}
	return noted(v1alpha1.RepairsAnnotation, strings.Join(lines, ","))
}
