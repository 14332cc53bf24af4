package remediation

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/moment"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/record"
)

// The circuit breaker opens when more than this share of a cluster's Nodes are silent, and at least so many.
const outagePercent, outageNodes = 40, 2

// outage is the circuit breaker's view of a cluster. Many Nodes that fall silent together have more likely lost their network than failed.
type outage struct {
	cluster *clusterv1.Cluster
	// silent counts the Nodes whose silence nothing accounts for, and latest is when the last of them fell silent.
	nodes, silent int
	latest        time.Time
	// suspected says that there would be an outage if nothing accounted for any Node.
	suspected bool
	// lastEnd and stillReported are what the cluster's checks remember. A request may be younger than the outage.
	lastEnd       time.Time
	stillReported bool
}

func (o outage) isOn() bool { return o.silent >= outageNodes && 100*o.silent > outagePercent*o.nodes }

func (o outage) message() string {
	text := fmt.Sprintf("%d of the cluster's %d Nodes are silent, and no failed host accounts for it, "+
		"so nothing is rebooted or replaced: look at the network first; "+
		"if those Machines have really failed, give Cluster %s the annotation %s=%s",
		o.silent, o.nodes, o.cluster.Name, v1alpha1.ConfirmFailedAnnotation, record.FormatTime(metav1.NewTime(o.latest)))
	if given := o.cluster.Annotations[v1alpha1.ConfirmFailedAnnotation]; given != "" && moment.Parse(given).IsZero() {
		text += "; its present value is no time in RFC 3339"
	} else if moment.Parse(given).After(o.latest) {
		text += "; its present value is in the future, and does not count"
	}
	return text
}

// outageOf reads servers only while many Nodes are silent.
func (r *reconciler) outageOf(ctx context.Context, cluster *clusterv1.Cluster, judge func(target) verdict) (outage, error) {
	if cluster == nil {
		return outage{}, nil
	}
	var machines clusterv1.MachineList
	ofCluster := client.MatchingLabels{clusterv1.ClusterNameLabel: cluster.Name}
	if err := r.Client.List(ctx, &machines, client.InNamespace(cluster.Namespace), ofCluster, client.UnsafeDisableDeepCopy); err != nil {
		return outage{}, fmt.Errorf("listing the Machines: %w", err)
	}
	members, now := make([]target, len(machines.Items)), r.Now()
	for i := range machines.Items {
		members[i].machine = &machines.Items[i]
	}
	if !countSilence(cluster, members, func(target) verdict { return verdict{} }, now).isOn() {
		return outage{}, nil
	}
	for i, each := range members {
		if !each.isNodeUnknown() {
			continue
		}
		var err error
		members[i], err = patientOf(ctx, r.Client, each.machine)
		if err != nil {
			return outage{}, err
		}
	}
	seen := countSilence(cluster, members, judge, now)
	seen.suspected = true
	return seen, nil
}

// countSilence takes a Node that is out of sight for silent, so that an outage does not end by spreading to the control plane.
func countSilence(cluster *clusterv1.Cluster, members []target, judge func(target) verdict, now time.Time) outage {
	o := outage{cluster: cluster}
	var unexplained, unfenced []target
	unfencedHosts := map[string]bool{}
	for _, p := range members {
		if !p.machine.Status.NodeRef.IsDefined() || p.isDeleting() ||
			p.server != nil && p.server.GetWantedPower() == v1alpha1.PowerStopped {
			continue
		}
		o.nodes++
		if !p.isNodeUnknown() || isConfirmedFailed(cluster, p, now) || p.server != nil && p.isServerGone() {
			continue
		}
		switch host := judge(p); {
		case host.fenced || host.lost != "" || host.booting:
		case host.state == hostFailed && !host.widespread:
			unfenced = append(unfenced, p)
			unfencedHosts[p.server.GetPlacement().HostID] = true
		default:
			unexplained = append(unexplained, p)
		}
	}
	// One silent host has failed. Several that nobody has seen off may share the Nodes' switch.
	if len(unfencedHosts) > 1 {
		unexplained = append(unexplained, unfenced...)
	}
	for _, p := range unexplained {
		o.silent++
		o.latest = moment.Later(o.latest, p.nodeChange())
	}
	return o
}

// isConfirmedFailed goes by a time, so an annotation that is forgotten does not cover a later outage.
// Nor does one whose time is yet to come.
func isConfirmedFailed(cluster *clusterv1.Cluster, p target, now time.Time) bool {
	if cluster == nil || !p.isNodeUnknown() {
		return false
	}
	confirmed := moment.Parse(cluster.Annotations[v1alpha1.ConfirmFailedAnnotation])
	return !p.nodeChange().After(confirmed) && !confirmed.After(now)
}

// noteOutage returns the record with the outage's start or end. A replacement that was decided before its end is taken back.
func (f facts) noteOutage() remediationRecord {
	known := f.record
	switch {
	case f.outage.isOn():
	case known.Suspended || f.outage.stillReported && known.ResumeTime.IsZero():
		known.ResumeTime = metav1.NewTime(f.now)
	case f.outage.lastEnd.After(known.ResumeTime.Time):
		known.ResumeTime = metav1.NewTime(f.outage.lastEnd)
	}
	known.Suspended = f.outage.isOn()
	if known.Suspended || known.GiveUpTime.Before(&known.ResumeTime) {
		return known.withoutGiveUp()
	}
	return known
}

// suspend only starts a server that is off, which can harm nothing.
func (f facts) suspend() plan {
	if f.isStopped() && f.host.state == hostFine && f.maxReboots() > 0 {
		return f.awaitHost()
	}
	f.record.WaitTime = metav1.Time{}
	return f.waitWithoutActing(reconcile.Blocked(v1alpha1.ReasonTooManySilentNodes, "%s", f.outage.message()))
}
