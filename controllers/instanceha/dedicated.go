package instanceha

import (
	"context"

	"github.com/ironstack/ironstack/pkg/reconcile"
)

// place is done if this process is to do the InstanceHA's work.
func (r *reconciler) place(_ context.Context, s *scope) reconcile.Outcome {
	if r.sites.Serves(s.Object) {
		return reconcile.Done()
	}
	r.stop(s.key)
	return reconcile.Waiting("", "").Quietly()
}
