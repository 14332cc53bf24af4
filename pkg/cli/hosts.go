package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// ConfirmBMC states that a host's new BMC address leads to the same machine.
func (s Scope) ConfirmBMC(ctx context.Context, name string) error {
	host := &v1alpha1.BareMetalHost{}
	if _, err := s.find(ctx, name, host); err != nil {
		return err
	}
	if err := s.ask(ctx, host, func() (string, error) {
		if host.Status.Record.PreviousBMC == "" {
			return "", fmt.Errorf("%s has no BMC to confirm: %s", nameOf(host), readiness(host))
		}
		return fmt.Sprintf("The BMC of %s was at %s. If %s is that of another machine, FENCES AND RELEASES WILL SWITCH THAT ONE OFF.",
			nameOf(host), oneLine(host.Status.Record.PreviousBMC), oneLine(host.Spec.BMC.Address)), mustBeActive(host)
	}, map[string]string{v1alpha1.ConfirmBMCAnnotation: host.Spec.BMC.Address}); err != nil {
		return err
	}
	return s.followRelease(ctx, host, Confirmed, func() bool { return host.Status.Record.PreviousBMC == "" })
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
		return fmt.Sprintf("%s was set aside: %s\nIt finishes its release, which may erase its disks, and can then be claimed.",
			nameOf(host), oneLine(why)), mustBeActive(host)
	}, map[string]string{v1alpha1.SetAsideAnnotation: ""}); err != nil {
		return err
	}
	return s.followRelease(ctx, host, Returned, func() bool {
		return host.Status.Record.SetAside == "" && reasonOf(host) != v1alpha1.ReasonSetAside
	})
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
		busy := []v1alpha1.HostState{
			v1alpha1.HostReleasing, v1alpha1.HostCleaning, v1alpha1.HostChecking, v1alpha1.HostInspecting, v1alpha1.HostRegistering,
		}
		return string(host.Status.State) + ", " + readiness(host), !slices.Contains(busy, host.Status.State), nil
	})
	if err == nil {
		s.done(host, result)
	}
	return goesOn(err)
}
