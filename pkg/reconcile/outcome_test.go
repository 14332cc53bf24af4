package reconcile

import (
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestThenKeepsTheFirstVerdictTheEarliestRetryAndAnError(t *testing.T) {
	g, refused := NewWithT(t), errors.New("refused")
	waiting, soon := Waiting("First", "").RetryAfter(time.Minute), Done().RetryAfter(time.Second)
	g.Expect(waiting.Then(Blocked("Second", ""))).To(Equal(waiting))
	g.Expect(soon.Then(waiting)).To(Equal(waiting.RetryAfter(time.Second)))

	aside := Failed(refused).NonBlocking()
	for _, joined := range []Outcome{aside.Then(Done()), Done().Then(aside), aside.Then(waiting), waiting.Then(aside)} {
		g.Expect(joined.err).To(MatchError(refused))
	}
}
