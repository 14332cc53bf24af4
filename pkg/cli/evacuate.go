package cli

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// Evacuate fences a compute host and moves its instances. Without a name, the InstanceHA is the only one of the namespace.
func (s Scope) Evacuate(ctx context.Context, host, instanceHA string) error {
	owner, err := s.findInstanceHA(ctx, instanceHA)
	if err != nil {
		return err
	} else if owner.Spec.DryRun {
		return fmt.Errorf("%s has dryRun, and starts no evacuation", nameOf(owner))
	} else if err := mustBeActive(owner); err != nil {
		return err
	}
	evacuation := &v1alpha1.HostEvacuation{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:    owner.Namespace,
			GenerateName: strings.Trim(notInName.ReplaceAllString(strings.ToLower(owner.Name+"-"+host), "-"), "-") + "-",
		},
		Spec: v1alpha1.HostEvacuationSpec{
			InstanceHARef: v1alpha1.LocalReference{Name: v1alpha1.ObjectName(owner.Name)}, Host: v1alpha1.ComputeHostName(host),
		},
	}
	if shard := owner.Labels[clusterv1.WatchLabel]; shard != "" {
		evacuation.Labels = map[string]string{clusterv1.WatchLabel: shard}
	}
	if err := s.Client.Create(ctx, evacuation.DeepCopy(), client.DryRunAll); err != nil {
		return err
	}
	local := "Instances with a disk on it stay down until it is back. Machines among them are replaced, and those with " +
		v1alpha1.RebuildMetadata + "=true are rebuilt."
	if owner.Spec.Evacuation.Rebuild {
		local = "Instances with a disk on it are rebuilt, and THOSE DISKS ARE LOST."
	}
	if err := s.confirm(ctx, fmt.Sprintf("%s CUTS THE POWER of %s, even if it is healthy, and evacuates its instances. %s",
		nameOf(owner), host, local)); err != nil {
		return err
	}
	if err := s.Client.Create(ctx, evacuation); err != nil {
		return err
	}
	s.note("Created %s.", nameOf(evacuation))
	err = s.followEvacuation(ctx, evacuation, func() bool { return true })
	if err != nil && s.withdrawEvacuation(ctx, evacuation) {
		return fmt.Errorf("%w; it had not begun, and is deleted", err)
	}
	return goesOn(err)
}

func (s Scope) findInstanceHA(ctx context.Context, name string) (*v1alpha1.InstanceHA, error) {
	var names []string
	all, err := s.list(ctx, &v1alpha1.InstanceHAList{})
	for _, each := range all {
		if owner, _ := each.(*v1alpha1.InstanceHA); owner.Name == name || name == "" && len(all) == 1 {
			return owner, nil
		}
		names = append(names, each.GetName())
	}
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, fmt.Errorf("%s has no InstanceHA", s)
	}
	return nil, fmt.Errorf("--instanceha must be one of %s", strings.Join(names, ", "))
}

// withdrawEvacuation keeps a host from being fenced when nobody expects it any more. The manager records a phase before it acts.
func (s Scope) withdrawEvacuation(ctx context.Context, evacuation *v1alpha1.HostEvacuation) bool {
	ctx, cancel := afterwards(ctx)
	defer cancel()
	if s.refresh(ctx, evacuation) != nil || strings.Contains(strings.TrimSpace(evacuation.Annotations[v1alpha1.TimelineAnnotation]), "\n") {
		return false
	}
	return s.Client.Delete(ctx, evacuation, client.Preconditions{ResourceVersion: &evacuation.ResourceVersion}) == nil
}

// followEvacuation ends when the instances are safe. The host's return may take a repair.
func (s Scope) followEvacuation(ctx context.Context, evacuation *v1alpha1.HostEvacuation, hasRead func() bool) error {
	err := s.follow(ctx, evacuation, func() (string, bool, error) {
		status := evacuation.Status
		switch {
		case !hasRead() || status.Phase == "":
			return "Requested", false, nil
		case status.Phase == v1alpha1.EvacuationFailed, status.Phase == v1alpha1.EvacuationCancelled,
			reasonOf(evacuation) == v1alpha1.ReasonHostNotFound:
			return "", false, fmt.Errorf("%s is %s: %s", nameOf(evacuation), status.Phase, readiness(evacuation))
		}
		state := readiness(evacuation)
		if !strings.Contains(state, status.Summary) {
			state += " (" + status.Summary + ")"
		}
		return state, hasLetGo(status.Phase), nil
	})
	if err == nil {
		s.done(evacuation, Evacuated, evacuation.Status.Summary)
	}
	return err
}

func hasLetGo(phase v1alpha1.EvacuationPhase) bool {
	return phase == v1alpha1.EvacuationPoweringOn || phase == v1alpha1.EvacuationRestoring || phase.IsOver()
}

// findEvacuation takes its name, or that of a host with one under way.
func (s Scope) findEvacuation(ctx context.Context, name string) (*v1alpha1.HostEvacuation, error) {
	var ofHost []string
	all, err := s.list(ctx, &v1alpha1.HostEvacuationList{})
	for _, each := range all {
		if evacuation, _ := each.(*v1alpha1.HostEvacuation); string(evacuation.Spec.Host) == name && !evacuation.Status.Phase.IsOver() {
			ofHost = append(ofHost, evacuation.Name)
		}
	}
	if len(ofHost) > 1 {
		err = fmt.Errorf("%s has several evacuations: say %s", name, strings.Join(ofHost, " or "))
	}
	evacuation := &v1alpha1.HostEvacuation{}
	if err == nil {
		_, err = s.find(ctx, append(ofHost, name)[0], evacuation)
	}
	return evacuation, err
}

// ConfirmOff gives an admin's word that a host is off.
func (s Scope) ConfirmOff(ctx context.Context, name string) error {
	evacuation, err := s.findEvacuation(ctx, name)
	if err != nil {
		return err
	}
	if err := s.ask(ctx, evacuation, func() (string, error) {
		if hasLetGo(evacuation.Status.Phase) {
			return "", fmt.Errorf("%s is %s, and needs no fence", nameOf(evacuation), evacuation.Status.Phase)
		}
		return fmt.Sprintf("You state that %s is off and will stay so. IF IT IN FACT RUNS, ITS INSTANCES' DISKS ARE CORRUPTED.",
			oneLine(string(evacuation.Spec.Host))), mustBeActive(evacuation)
	}, map[string]string{v1alpha1.ConfirmOffAnnotation: "true"}); err != nil {
		return err
	}
	return goesOn(s.followEvacuation(ctx, evacuation, func() bool { return true }))
}

// Retry tries again the instances that an evacuation has failed to move.
func (s Scope) Retry(ctx context.Context, name string) error {
	evacuation, err := s.findEvacuation(ctx, name)
	if err != nil {
		return err
	}
	return s.answerFailure(ctx, evacuation, v1alpha1.RetryAnnotation, "The instances that are left on %s are tried again.")
}

func (s Scope) answerFailure(ctx context.Context, evacuation *v1alpha1.HostEvacuation, annotation, effect string) error {
	if err := s.ask(ctx, evacuation, func() (string, error) {
		if evacuation.Status.Phase != v1alpha1.EvacuationFailed {
			return "", fmt.Errorf("%s has not failed: %s", nameOf(evacuation), readiness(evacuation))
		}
		return fmt.Sprintf("%s has failed, with %s. "+effect, nameOf(evacuation), evacuation.Status.Summary,
			oneLine(string(evacuation.Spec.Host))), mustBeActive(evacuation)
	}, map[string]string{annotation: "true"}); err != nil {
		return err
	}
	phases, said := len(evacuation.Status.Record.Timeline), readiness(evacuation)
	return goesOn(s.followEvacuation(ctx, evacuation, func() bool {
		return hasMovedOn(evacuation.Status, phases) || annotation == v1alpha1.AbandonAnnotation && readiness(evacuation) != said
	}))
}

// hasMovedOn reports whether a status is of a later phase than the first so many. Its record is written before the rest of it.
func hasMovedOn(status v1alpha1.HostEvacuationStatus, phases int) bool {
	timeline := status.Record.Timeline
	return len(timeline) > phases && timeline[len(timeline)-1].Phase == status.Phase
}
