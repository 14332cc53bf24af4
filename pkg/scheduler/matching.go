package scheduler

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// MatchingHosts returns the hosts that a server of a namespace could get, now or once they are free. If there is none, it says why.
func MatchingHosts(
	namespace string, spec v1alpha1.BareMetalInstanceSpec, hosts []*v1alpha1.BareMetalHost,
) (matching []*v1alpha1.BareMetalHost, whyNone string, err error) {
	wanted, err := NewDemand(&v1alpha1.BareMetalServer{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace}, Spec: v1alpha1.BareMetalServerSpec{BareMetalInstanceSpec: spec},
	})
	if err != nil {
		return nil, "", err
	}
	counts := map[Obstacle]int{}
	for _, candidate := range hosts {
		why := wanted.whyNever(candidate)
		counts[why]++
		if why == "" {
			matching = append(matching, candidate)
		}
	}
	if len(matching) == 0 {
		whyNone = tally(len(hosts), counts)
	}
	return matching, whyNone, nil
}

// whyNever is whyNot without the obstacles that pass. A host whose size is not known yet is left out too.
func (d Demand) whyNever(candidate *v1alpha1.BareMetalHost) Obstacle {
	switch why, has := d.WhyElsewhere(candidate), candidate.Spec.Hardware; {
	case why != "":
		return why
	case candidate.Spec.Detached:
		return detached
	case candidate.Spec.ExternallyProvisioned:
		return external
	case has == nil || has.CPU.Count == 0 || has.RAMMebibytes == 0:
		return notInspected
	}
	return d.WhyUnfit(candidate)
}
