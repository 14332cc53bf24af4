package baremetalserver

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/checksum"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// resolveImage returns the server's image with the checksum itself in place of its URL, which the agent would fetch with
// no check of certificates.
func (r *reconciler) resolveImage(ctx context.Context, s *scope) (v1alpha1.DiskImage, reconcile.Outcome) {
	image := *s.server.Spec.Image
	if !strings.Contains(image.Checksum, "://") {
		return image, reconcile.Done()
	}
	bundle, outcome := credentials.ReadCABundle(ctx, r.APIReader, s.server.Namespace, image.ChecksumCASecretName)
	if !outcome.IsDone() {
		return image, outcome.RetryAfter(s.checksumBackoff())
	}
	sum, err := checksum.Fetch(ctx, image.Checksum, image.URL, bundle)
	if err == nil {
		image.Checksum = sum
		return image, reconcile.Done()
	}
	outcome = reconcile.Blocked(v1alpha1.ReasonChecksumUnavailable, "image.checksum: %v", err)
	switch {
	case errors.Is(err, checksum.ErrPlainHTTP):
		return image, outcome.Explained(
			"; replace the server, or its machine template, with one that has the checksum itself or an https URL")
	case errors.Is(err, checksum.ErrUnknownCA):
		outcome = outcome.Explained("; a private CA goes in the Secret that image.checksumCASecretName names")
	}
	return image, outcome.RetryAfter(s.checksumBackoff())
}

// checksumBackoff grows with the time for which the server has not been ready.
func (s *scope) checksumBackoff() time.Duration {
	const shortest, longest = 5 * time.Second, 2 * time.Minute
	ready := reconcile.Ready(s.server)
	if ready == nil {
		return shortest
	}
	return min(max(s.Since(ready.LastTransitionTime.Time)/4, shortest), longest)
}
