package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// consent is what is asked of one host.
type consent struct {
	host *v1alpha1.BareMetalHost
	// value is that of the annotation.
	value string
}

func asksForConsent(host *v1alpha1.BareMetalHost) bool {
	return slices.Contains([]string{
		v1alpha1.ReasonHostOccupied, v1alpha1.ReasonServerMissing, v1alpha1.ReasonDeployInterrupted,
	}, reasonOf(host))
}

func hasKeptData(host *v1alpha1.BareMetalHost) bool {
	return host.Status.State == v1alpha1.HostFree && host.Status.Record.DataKeptFor != "" &&
		host.Spec.AutomatedCleaningMode != v1alpha1.CleaningNone
}

func (c consent) describe() (string, error) {
	host, state, effect := c.host, "says "+reasonOf(c.host), "It is powered off, and ALL ITS LOCAL DISKS ARE ERASED."
	switch {
	case c.value == v1alpha1.ConsentToKeptData && hasKeptData(host):
		state, effect = "keeps the data of namespace "+oneLine(host.Status.Record.DataKeptFor), "ALL ITS LOCAL DISKS ARE ERASED."
	case c.value == v1alpha1.ConsentToKeptData || !asksForConsent(host):
		return "", fmt.Errorf("%s asks for no consent: %s", nameOf(host), readiness(host))
	case reasonOf(host) == v1alpha1.ReasonDeployInterrupted:
		effect = "It is deployed again, and ITS ROOT DISK IS OVERWRITTEN."
	case host.Spec.AutomatedCleaningMode == v1alpha1.CleaningNone:
		effect = "It is powered off, and THE NEXT SERVER OVERWRITES ITS ROOT DISK."
	}
	return fmt.Sprintf("%s, at %s, %s. %s", nameOf(host), oneLine(host.Spec.BMC.Address), state, effect), mustBeActive(host)
}

// Consent gives up what one host holds.
func (s Scope) Consent(ctx context.Context, name string) error {
	host := &v1alpha1.BareMetalHost{}
	if _, err := s.find(ctx, name, host); err != nil {
		return err
	}
	if hasKeptData(host) {
		return s.giveUp(ctx, consent{host, v1alpha1.ConsentToKeptData})
	}
	return s.giveUp(ctx, consent{host, v1alpha1.ConsentToSystem})
}

// ConsentBySelector gives up what the selected hosts hold, if they ask for it. Data that a free host has kept goes only by name.
func (s Scope) ConsentBySelector(ctx context.Context, selector string) error {
	selected, err := labels.Parse(selector)
	if err != nil {
		return fmt.Errorf("--selector: %w", err)
	}
	var hosts v1alpha1.BareMetalHostList
	if err := s.Client.List(ctx, &hosts, client.InNamespace(s.Namespace), client.MatchingLabelsSelector{Selector: selected}); err != nil {
		return explain(err)
	}
	var asking []consent
	for i := range hosts.Items {
		each := consent{&hosts.Items[i], v1alpha1.ConsentToSystem}
		if _, err := each.describe(); err != nil {
			s.note("Left out: %v", err)
		} else {
			asking = append(asking, each)
		}
	}
	if len(asking) == 0 {
		return fmt.Errorf("of the %d hosts that %s has with %s, none asks for consent", len(hosts.Items), s, selected)
	}
	return s.giveUp(ctx, asking...)
}

// giveUp asks once for all hosts, and lets them work side by side. One that fails does not hold up the others.
func (s Scope) giveUp(ctx context.Context, consents ...consent) error {
	questions := make([]string, len(consents))
	for i, each := range consents {
		question, err := each.describe()
		if err != nil {
			return err
		}
		questions[i] = question
	}
	if err := s.confirm(ctx, strings.Join(questions, "\n")); err != nil {
		return err
	}
	failures := make([]error, len(consents))
	for i, each := range consents {
		failures[i] = s.annotateAsDescribed(ctx, each.host, questions[i], each.describe,
			map[string]string{v1alpha1.ConsentAnnotation: each.value})
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	for i, each := range consents {
		if failures[i] == nil {
			failures[i] = s.followRelease(ctx, each.host, GivenUp, each.isTakenUp)
		}
	}
	return errors.Join(failures...)
}

// isTakenUp reports whether the host's status is from after the consent. Its record is written before the consent is removed,
// and the rest afterwards.
func (c consent) isTakenUp() bool {
	looksFreeStill := c.host.Status.State == v1alpha1.HostFree && c.host.Annotations[v1alpha1.StateAnnotation] != string(v1alpha1.HostFree)
	return c.host.Annotations[v1alpha1.ConsentAnnotation] == "" && !asksForConsent(c.host) && !looksFreeStill
}
