package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/client-go/util/retry"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

type anyServer interface {
	v1alpha1.Server
	reconcile.Object
}

// Reboot gives a server one hard reboot.
func (s Scope) Reboot(ctx context.Context, name string) error {
	found, err := s.find(ctx, name, &v1alpha1.OpenStackServer{}, &v1alpha1.BareMetalServer{})
	if err != nil {
		return err
	}
	server, _ := found.(anyServer)
	token := "cli-" + time.Now().UTC().Format(time.RFC3339Nano)
	if err := s.ask(ctx, server, func() (string, error) {
		return describeReboot(server)
	}, map[string]string{v1alpha1.RebootAnnotation: token}); err != nil {
		return err
	}
	err = s.follow(ctx, server, func() (string, bool, error) {
		answer := server.GetServerStatus().Reboot
		state := strings.TrimSuffix(string(answer.Result)+": "+answer.Message, ": ")
		switch {
		case answer.Token != token && server.GetAnnotations()[v1alpha1.RebootAnnotation] != token:
			return "", false, errors.New("someone else has withdrawn or replaced the request")
		case answer.Token != token:
			return "Requested", false, nil
		case answer.Result == v1alpha1.RebootFailed || answer.Result == v1alpha1.RebootUnconfirmed:
			return "", false, fmt.Errorf("the reboot is %s", oneLine(state))
		}
		return state, answer.Result == v1alpha1.RebootDone, nil
	})
	if errors.Is(err, errImpatient) && s.withdrawReboot(ctx, server, token) {
		return fmt.Errorf("%w; it had not begun, and is withdrawn", err)
	} else if err != nil {
		return goesOn(err)
	}
	s.done(server, Rebooted)
	return nil
}

func describeReboot(server anyServer) (string, error) {
	status, noted := server.GetServerStatus(), server.GetAnnotations()
	asked := noted[v1alpha1.RebootAnnotation]
	switch {
	case status.ProviderID == "" || !server.GetDeletionTimestamp().IsZero():
		return "", fmt.Errorf("%s has nothing to reboot: %s", nameOf(server), readiness(server))
	case server.GetWantedPower() == v1alpha1.PowerStopped || noted[v1alpha1.HoldOffAnnotation] != "":
		return "", fmt.Errorf("%s is kept off, by spec.power or the annotation hold-off", nameOf(server))
	case asked != "" && (asked != status.Reboot.Token || status.Reboot.Result == v1alpha1.RebootPending ||
		status.Reboot.Result == v1alpha1.RebootUnderWay):
		return "", fmt.Errorf("%s has a request for a reboot already, which has not ended", nameOf(server))
	}
	return nameOf(server) + " is reset with no shutdown, or started if it is off.", mustBeActive(server)
}

// withdrawReboot keeps a reboot from coming when nobody expects it any more. The manager records the token before it sends anything.
func (s Scope) withdrawReboot(ctx context.Context, server anyServer, token string) (withdrawn bool) {
	ctx, cancel := afterwards(ctx)
	defer cancel()
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := s.refresh(ctx, server); err != nil {
			return err
		}
		noted := server.GetAnnotations()
		hasBegun := noted[v1alpha1.RebootTokenAnnotation] == token &&
			noted[v1alpha1.RebootResultAnnotation] != string(v1alpha1.RebootPending)
		withdrawn = noted[v1alpha1.RebootAnnotation] == token && !hasBegun
		if !withdrawn {
			return nil
		}
		return s.annotate(ctx, server, map[string]string{v1alpha1.RebootAnnotation: ""})
	}) == nil && withdrawn
}
