package instanceha

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/baremetal"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// configure gives the monitor what the spec and the Secrets say now. With a Secret that is unfit it stops:
// an old password or BMC may be wrong by now.
func (r *reconciler) configure(ctx context.Context, s *scope) reconcile.Outcome {
	config := &instanceha.Config{
		Object:  s.Object.DeepCopy(),
		Options: fence.Options{Insecure: s.Object.Spec.DisableCertificateVerification},
		OpenHost: func(name string) fence.Device {
			return baremetal.NewFenceDevice(r.Client, r.Clock, client.ObjectKey{Namespace: s.key.Namespace, Name: name},
				"InstanceHA "+s.key.Name)
		},
	}
	outcome := reconcile.Steps(ctx, config, r.readCredentials, r.readCABundle)
	if outcome.IsDone() {
		outcome = r.readEntries(ctx, reconcile.State[fencingFile](s.Memory), config)
	}
	if !outcome.IsDone() {
		if outcome.IsBlocked() {
			r.stop(s.key)
		}
		return outcome
	}
	s.monitor = r.monitors.Run(*config, s.Wake)
	if err := s.monitor.Listen(); err != nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "dedicated.kdump: %v", err).RetryAfter(time.Minute)
	}
	return reconcile.Done()
}

func (r *reconciler) readCredentials(ctx context.Context, config *instanceha.Config) (outcome reconcile.Outcome) {
	config.Credentials, outcome = r.connector.Read(ctx, config.Object.Namespace, config.Object.Spec.IdentityRef)
	return outcome
}

func (r *reconciler) readCABundle(ctx context.Context, config *instanceha.Config) reconcile.Outcome {
	name := config.Object.Spec.CABundleSecretName
	if name == "" {
		return reconcile.Done()
	}
	data, outcome := r.connector.ReadData(ctx, config.Object.Namespace, name)
	if !outcome.IsDone() {
		return outcome
	}
	config.Options.CABundle, outcome = credentials.CABundle(name, data)
	if !outcome.IsDone() {
		return outcome
	}
	config.Credentials = config.Credentials.Trusting(config.Options.CABundle)
	return reconcile.Done()
}

func (r *reconciler) readEntries(ctx context.Context, file *fencingFile, config *instanceha.Config) reconcile.Outcome {
	spec := &config.Object.Spec
	config.Entries = fence.EntriesOf(spec.BareMetalHosts)
	if spec.FencingSecret == "" {
		return reconcile.Done()
	}
	data, outcome := r.connector.ReadData(ctx, config.Object.Namespace, spec.FencingSecret)
	if !outcome.IsDone() {
		return outcome
	}
	if len(data[fence.SecretKey]) == 0 {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSecret, "Secret %s: the key %s is missing or empty; it has the keys [%s]",
			spec.FencingSecret, fence.SecretKey, strings.Join(slices.Sorted(maps.Keys(data)), ", "))
	}
	entries, err := file.parse(data[fence.SecretKey])
	if err != nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSecret, "Secret %s: %v", spec.FencingSecret, err)
	}
	config.Entries = append(config.Entries, entries...)
	return reconcile.Done()
}

// fencingFile spares each poll the parsing of a fencing.yaml that has not changed.
type fencingFile struct {
	text    []byte
	entries []fence.Entry
}

func (f *fencingFile) parse(text []byte) ([]fence.Entry, error) {
	if bytes.Equal(f.text, text) {
		return f.entries, nil
	}
	entries, err := fence.Parse(text)
	if err == nil {
		f.text, f.entries = text, entries
	}
	return entries, err
}
