package ironic

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/ironic/deploy"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

func (r *reconciler) checkSpec(_ context.Context, s *scope) reconcile.Outcome {
	if err := s.ironic.Check(); err != nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "%v", err)
	}
	return reconcile.Done()
}

// readSecrets reads the Secrets that the spec names.
func (r *reconciler) readSecrets(ctx context.Context, s *scope) reconcile.Outcome {
	spec, into, outcome := s.Object.Spec, &s.ironic, reconcile.Done()
	read := func(name v1alpha1.ObjectName, parse func(map[string][]byte) error) {
		if name != "" && outcome.IsDone() {
			outcome = r.readSecret(ctx, client.ObjectKey{Namespace: s.key.Namespace, Name: string(name)}, parse)
		}
	}
	read(spec.APICredentialsName, func(data map[string][]byte) error {
		login, err := deploy.ReadAPILogin(data)
		into.Login = &login
		return err
	})
	if spec.TLS != nil {
		read(spec.TLS.CertificateName, func(data map[string][]byte) error {
			certificate, err := deploy.ReadCertificate(data, s.Now())
			into.Certificate = &certificate
			return err
		})
	}
	if spec.Database != nil {
		read(spec.Database.CredentialsName, func(data map[string][]byte) (err error) {
			into.DatabaseLogin, err = deploy.ReadLogin(data)
			return err
		})
		read(spec.Database.TLSCertificateName, func(data map[string][]byte) (err error) {
			into.DatabaseCA, err = deploy.ReadCA(data)
			return err
		})
	}
	if spec.Keystone != nil && outcome.IsDone() {
		admin, found := r.readAdmin(ctx, s)
		into.Keystone, outcome = admin.Keystone(), found
	}
	return outcome
}

func (r *reconciler) readSecret(ctx context.Context, key client.ObjectKey, parse func(map[string][]byte) error) reconcile.Outcome {
	secret := &corev1.Secret{}
	if err := r.APIReader.Get(ctx, key, secret); apierrors.IsNotFound(err) {
		return reconcile.Blocked(v1alpha1.ReasonSecretNotFound, "Secret %s does not exist", key.Name)
	} else if err != nil {
		return reconcile.Failedf("reading Secret %s: %w", key.Name, err)
	}
	if err := parse(secret.Data); err != nil {
		// A certificate may become valid by itself.
		return reconcile.Blocked(v1alpha1.ReasonInvalidSecret, "Secret %s: %v", key.Name, err).RetryAfter(time.Minute)
	}
	return reconcile.Done()
}

// ensureKeys saves what is generated before anything uses it.
func (r *reconciler) ensureKeys(ctx context.Context, s *scope) reconcile.Outcome {
	stored := &corev1.Secret{}
	if err := r.APIReader.Get(ctx, client.ObjectKeyFromObject(s.ironic.KeysSecret()), stored); client.IgnoreNotFound(err) != nil {
		return reconcile.Failedf("reading the keys: %w", err)
	}
	due, err := s.ironic.RenewKeys(stored.Data, s.Now())
	if err != nil {
		return reconcile.Failedf("generating keys: %w", err)
	}
	secret := s.ironic.KeysSecret()
	secret.ResourceVersion = stored.ResourceVersion
	// A timer stands still while its machine sleeps, and a user's certificate expires without an event.
	const longest = time.Hour
	return s.applier.Apply(ctx, s.Object, secret).Then(reconcile.Done().RetryAfter(min(s.Until(due), longest)))
}

func (r *reconciler) render(_ context.Context, s *scope) reconcile.Outcome {
	var err error
	s.workloads, err = s.ironic.Render(s.Object.Status.Record.SchemaRelease)
	if err != nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidSpec, "%v", err)
	}
	return reconcile.Done()
}
