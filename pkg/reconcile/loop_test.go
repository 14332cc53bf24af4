package reconcile

import (
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestErrorOfASideMatterDoesNotDelayWhatIsAwaited(t *testing.T) {
	refused := Failed(errors.New("refused"))
	waiting := func(pause time.Duration) Outcome { return Waiting("Building", "").RetryAfter(pause) }
	for name, c := range map[string]struct {
		outcome  Outcome
		after    time.Duration
		backsOff bool
	}{
		"no error":                  {outcome: waiting(time.Minute), after: time.Minute},
		"beside a short wait":       {outcome: refused.NonBlocking().Then(waiting(time.Second)), after: time.Second},
		"beside a long wait":        {outcome: refused.NonBlocking().Then(waiting(time.Hour)), after: maxErrorRequeue},
		"beside nothing":            {outcome: refused.NonBlocking(), backsOff: true},
		"an error of the main work": {outcome: refused.RetryAfter(time.Second), backsOff: true},
		"a conflict":                {outcome: Failed(apierrors.NewConflict(schema.GroupResource{}, "web", nil)), after: cacheLag},
	} {
		g := NewWithT(t)
		result, err := nextPass(t.Context(), c.outcome, c.outcome.err)
		g.Expect(result.RequeueAfter).To(Equal(c.after), name)
		g.Expect(err != nil).To(Equal(c.backsOff), name)
	}
}
