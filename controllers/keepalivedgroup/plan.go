package keepalivedgroup

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/reconcile"
	"github.com/ironstack/ironstack/pkg/vips"
	"github.com/ironstack/ironstack/pkg/workload"
)

// publishPlan tells the members what to announce, and drops the reports of those that have gone.
func (r *reconciler) publishPlan(ctx context.Context, s *scope) reconcile.Outcome {
	spec := s.Object.Spec
	s.plan = keepalived.Plan{
		Generation: s.Object.Generation, Interface: string(spec.Interface), InterfaceFromIP: vips.Address(spec.InterfaceFromIP),
		Unicast:        spec.UnicastEnabled,
		AdvertInterval: time.Duration(spec.AdvertIntervalMilliseconds) * time.Millisecond,
		Members:        planMembers(spec.UnicastEnabled, s.pods, s.reports, s.lastPlan, s.Now()),
	}
	for _, old := range slices.Concat(s.lastPlan.Members, s.lastPlan.Lost) {
		if spec.UnicastEnabled && slices.Contains(s.lost, old.Pod) {
			s.plan.Lost = append(s.plan.Lost, old)
		}
	}
	var spread []int
	nodes := nodesOf(s.plan)
	for _, each := range s.requests {
		spreads, _ := strconv.ParseBool(strings.TrimSpace(each.service.Annotations[v1alpha1.SpreadVIPsAnnotation]))
		for _, claim := range each.claims {
			vip, err := r.planVIP(ctx, each.service, claim, nodes)
			if err != nil {
				return reconcile.Failed(err)
			}
			vip.Pinned = s.policy.pins[claim.Address] != 0
			if spreads {
				spread = append(spread, len(s.plan.VIPs))
			}
			s.plan.VIPs = append(s.plan.VIPs, vip)
		}
	}
	planHomes(&s.plan, spread, s.lastPlan)

	reports := s.group.Reports()
	reports.ResourceVersion, reports.Data = s.reportsMap.ResourceVersion, s.reportsMap.Data
	maps.DeleteFunc(reports.Data, func(name, _ string) bool {
		return !slices.ContainsFunc(s.pods, func(pod corev1.Pod) bool { return pod.Name == name })
	})
	outcome := s.applier.Apply(ctx, s.Object, s.group.Plan(s.plan.Encode()), reports)
	if slices.ContainsFunc(s.plan.Members, func(member keepalived.Member) bool { return member.Joining }) {
		return outcome.Then(reconcile.Done().RetryAfter(surveyTime / 4))
	}
	return outcome
}

func (r *reconciler) planVIP(
	ctx context.Context, service *corev1.Service, claim keepalived.Claim, members []string,
) (keepalived.VIP, error) {
	vip := keepalived.VIP{Address: claim.Address, RouterID: claim.RouterID, Service: claim.Service, Local: isLocal(service)}
	if !vip.Local {
		return vip, nil
	}
	var endpoints discoveryv1.EndpointSliceList
	err := r.Client.List(ctx, &endpoints, client.InNamespace(service.Namespace),
		client.MatchingLabels{discoveryv1.LabelServiceName: service.Name})
	if err != nil {
		return vip, fmt.Errorf("listing the endpoints of Service %s: %w", claim.Service, err)
	}
	// A tenant can write any name into an EndpointSlice, and enough of them would burst the ConfigMap.
	vip.Nodes = slices.DeleteFunc(servingNodes(endpoints.Items, claim.Address), func(node string) bool {
		return !slices.Contains(members, node)
	})
	return vip, nil
}

// servingNodes returns the nodes with a ready endpoint or, as kube-proxy does if there is none, with one that is ending but still serves.
func servingNodes(endpoints []discoveryv1.EndpointSlice, address netip.Addr) []string {
	var ready, serving []string
	for _, slice := range endpoints {
		if (slice.AddressType == discoveryv1.AddressTypeIPv4) != address.Is4() {
			continue
		}
		for _, endpoint := range slice.Endpoints {
			switch {
			case endpoint.NodeName == nil:
			case ptr.Deref(endpoint.Conditions.Ready, true):
				ready = append(ready, *endpoint.NodeName)
			case ptr.Deref(endpoint.Conditions.Serving, false):
				serving = append(serving, *endpoint.NodeName)
			}
		}
	}
	if len(ready) == 0 {
		ready = serving
	}
	slices.Sort(ready)
	return slices.Compact(ready)
}

// planHomes gives the addresses at the given places in a plan their home nodes.
func planHomes(plan *keepalived.Plan, places []int, last keepalived.Plan) {
	var spread []*keepalived.VIP
	for _, place := range places {
		vip := &plan.VIPs[place]
		if at := slices.IndexFunc(last.VIPs, func(old keepalived.VIP) bool { return old.Address == vip.Address }); at >= 0 {
			vip.Home = last.VIPs[at].Home
		}
		spread = append(spread, vip)
	}
	// A change of one Service moves no address of another.
	nodes := nodesOf(*plan)
	keepalived.Spread(spread, nodes, !slices.Equal(nodes, nodesOf(last)))
}

func nodesOf(plan keepalived.Plan) (nodes []string) {
	for _, member := range plan.Members {
		nodes = append(nodes, member.Node)
	}
	return nodes
}

// surveyTime is how long a new member waits for another pod's first report.
const surveyTime = time.Minute

// planMembers keeps a new member out of the elections until the nodes' own addresses are known, which it must not announce.
// With unicast it also waits until every running member sends its adverts to it.
func planMembers(
	unicast bool, pods []corev1.Pod, reports map[string]keepalived.Report, last keepalived.Plan, now time.Time,
) (members []keepalived.Member) {
	before := map[string]keepalived.Member{}
	for _, member := range last.Members {
		before[member.Pod] = member
	}
	active := last.Stands
	surveying := slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
		_, reported := reports[pod.Name]
		return !reported && !active(pod.Name) && now.Sub(pod.CreationTimestamp.Time) < surveyTime
	})
	for _, pod := range pods {
		if pod.Spec.NodeName == "" || len(members) == keepalived.MaxPriority {
			continue
		}
		report, reported := reports[pod.Name]
		member := keepalived.Member{Pod: pod.Name, Node: pod.Spec.NodeName, Joining: !active(pod.Name) && (surveying || !reported)}
		if unicast {
			member.Sources = cmp.Or(report.Sources, before[pod.Name].Sources)
			unheard := slices.ContainsFunc(pods, func(other corev1.Pod) bool {
				return active(other.Name) && workload.IsReady(&other) && !slices.Contains(reports[other.Name].Greeted, pod.Name)
			})
			member.Joining = member.Joining || member.Sources == (keepalived.Sources{}) || !active(pod.Name) && unheard
		}
		members = append(members, member)
	}
	return members
}
