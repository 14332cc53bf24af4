package budget

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

type replying string

func (r replying) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{Body: io.NopCloser(strings.NewReader(string(r)))}, nil
}

func open(t *testing.T, b *Budget, text string) (*Page, io.ReadCloser) {
	t.Helper()
	ctx, page := NewPage(t.Context())
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://cloud.invalid", nil)
	reply, err := b.Meter(replying(text)).RoundTrip(request)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = reply.Body.Close() })
	return page, reply.Body
}

func repeated(item string, times int) string {
	return "[" + strings.Repeat(item+",", times-1) + item + "]"
}

func TestReplyCostsWhatDecodingItWouldTake(t *testing.T) {
	g := NewWithT(t)
	for text, problem := range map[string]string{
		repeated("{}", 100_000):                               "the reply would take is over the limit of 16 MiB",
		`"` + strings.Repeat("a", 300_000) + `"`:              "a string in the reply is over the limit of 256 KiB",
		repeated(`"\"`+strings.Repeat("{,", 1000)+`\\"`, 500): "",
	} {
		_, reply := open(t, Of(Namespace(t.Name())), text)
		if _, err := io.ReadAll(reply); problem == "" {
			g.Expect(err).NotTo(HaveOccurred())
		} else {
			g.Expect(err).To(And(MatchError(ErrExceeded), MatchError(ContainSubstring(problem))))
		}
		g.Expect(reply.Close()).To(Succeed())
	}
}

func TestRepliesOfANamespaceShareItsBudgetAndNoOthers(t *testing.T) {
	g, large := NewWithT(t), repeated("{}", 50_000)
	read := func(b *Budget) (io.Closer, error) {
		_, reply := open(t, b, large)
		_, err := io.ReadAll(reply)
		return reply, err
	}
	first, err := read(Of(Namespace("greedy")))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(read(Of(Namespace("greedy")))).Error().NotTo(HaveOccurred())
	third, err := read(Of(Namespace("greedy")))
	g.Expect(err).To(MatchError(ContainSubstring("this namespace's replies")))
	g.Expect(read(Of(Namespace("modest")))).Error().NotTo(HaveOccurred())
	_, _ = first.Close(), third.Close()
	g.Expect(read(Of(Namespace("greedy")))).Error().NotTo(HaveOccurred())
}

func TestListIsChargedByTheItemAndNeverEndsShort(t *testing.T) {
	g := NewWithT(t)
	count := func(text string) (items int, others map[string]json.RawMessage, err error) {
		page, reply := open(t, Of(Namespace(t.Name())), text)
		others, err = EachItem(page, reply, "servers", func(struct{}) error {
			items++
			return nil
		})
		return items, others, err
	}
	items, others, err := count(`{"next": "more", "servers": ` + repeated("{}", 100_000) + `, "last": 1}`)
	g.Expect(items, err).To(Equal(100_000))
	g.Expect(others).To(And(HaveKeyWithValue("next", BeEquivalentTo(`"more"`)), HaveKey("last")))
	_, _, err = count(`{"servers": [{"tags": ` + repeated("{}", 100_000) + `}]}`)
	g.Expect(err).To(MatchError(ErrExceeded))
	for _, text := range []string{
		``, `[]`, `{}`, `{"servers": {}}`, `{"servers": [{}`, `{"servers": [{}]`, `{"servers": [{},]}`, `<html>`,
	} {
		_, _, err := count(text)
		g.Expect(err).To(HaveOccurred(), text)
	}
}

func TestSizeCountsAllThatAValueHolds(t *testing.T) {
	type resource struct {
		At    time.Time
		Names []string
		Notes map[string]*string
	}
	g, long := NewWithT(t), strings.Repeat("a", 10_000)
	g.Expect(SizeOf(resource{At: time.Now()})).To(BeEquivalentTo(56))
	g.Expect(SizeOf(resource{Names: []string{long}, Notes: map[string]*string{long: &long}})).To(BeNumerically("~", 30_000, 500))
}
