package operate

import (
	"context"
	"fmt"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Consent gives up the system that a host may run.
func (s Scope) Consent(ctx context.Context, name string) error {
	host := &v1alpha1.BareMetalHost{}
	if _, err := s.find(ctx, name, host); err != nil {
		return err
	}
	asksForIt := func() bool {
		return slices.Contains([]string{v1alpha1.ReasonHostOccupied, v1alpha1.ReasonServerMissing, v1alpha1.ReasonDeployInterrupted}, reasonOf(host))
	}
	if err := s.ask(ctx, host, func() (string, error) {
		if !asksForIt() {
			return "", fmt.Errorf("%s asks for no consent: %s", nameOf(host), readiness(host))
		}
		return fmt.Sprintf("%s, at %s, says %s. It is powered off, and WHAT IS ON ITS DISKS MAY BE OVERWRITTEN by the next server.",
			nameOf(host), oneLine(host.Spec.BMC.Address), reasonOf(host)), mustBeActive(host)
	}, map[string]string{v1alpha1.ConsentAnnotation: "true"}); err != nil {
		return err
	}
	return s.followRelease(ctx, host, GivenUp, func() bool { return host.Annotations[v1alpha1.ConsentAnnotation] == "" && !asksForIt() })
}

// Return puts a host that was set aside back in use.
func (s Scope) Return(ctx context.Context, name string) error {
	host := &v1alpha1.BareMetalHost{}
	if _, err := s.find(ctx, name, host); err != nil {
		return err
	}
	if err := s.ask(ctx, host, func() (string, error) {
		why := host.Annotations[v1alpha1.SetAsideAnnotation]
		if why == "" {
			return "", fmt.Errorf("%s is not set aside: %s", nameOf(host), readiness(host))
		}
		return fmt.Sprintf("%s was set aside: %s\nIt finishes its release, which may erase its disks, and can then be claimed.", nameOf(host), oneLine(why)), mustBeActive(host)
	}, map[string]string{v1alpha1.SetAsideAnnotation: ""}); err != nil {
		return err
	}
	return s.followRelease(ctx, host, Returned, func() bool { return host.Status.Record.SetAside == "" && reasonOf(host) != v1alpha1.ReasonSetAside })
}

// followRelease waits until a host that has read its annotation is of use again.
func (s Scope) followRelease(ctx context.Context, host *v1alpha1.BareMetalHost, result Result, hasRead func() bool) error {
	before := host.Annotations[v1alpha1.SetAsideAnnotation]
	err := s.follow(ctx, host, func() (string, bool, error) {
		if why := host.Annotations[v1alpha1.SetAsideAnnotation]; why != before && why != "" {
			return "", false, fmt.Errorf("%s has been set aside: %s", nameOf(host), oneLine(why))
		} else if !hasRead() {
			return "Requested", false, nil
		}
		busy := []v1alpha1.HostState{v1alpha1.HostReleasing, v1alpha1.HostCleaning, v1alpha1.HostInspecting, v1alpha1.HostRegistering}
		return string(host.Status.State) + ", " + readiness(host), !slices.Contains(busy, host.Status.State), nil
	})
	if err == nil {
		s.done(host, result)
	}
	return goesOn(err)
}
