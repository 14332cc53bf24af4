package budget

import (
	"context"
	"fmt"
	"io"
	"net/http"
)

const (
	// A reply's cost is about the memory that decoding it takes. The three bytes of `{},` can become a struct of hundreds.
	byteCost, valueCost = 4, 128
	// readSize keeps a decoder from reading far into the next item of a listing.
	readSize = 4 << 10
)

// Meter charges the JSON replies of a transport to the budget while they are read.
func (b *Budget) Meter(next http.RoundTripper) http.RoundTripper { return meter{b, next} }

type meter struct {
	budget *Budget
	next   http.RoundTripper
}

func (m meter) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := m.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	ctx := request.Context()
	metered := &body{
		ReadCloser: reply.Body, account: m.budget.Open(),
		wait: func(cost int64) error { return m.budget.reads.WaitN(ctx, int(cost)) },
	}
	if page, isPage := ctx.Value(pageKey{}).(*Page); isPage {
		page.body = metered
	}
	reply.Body = metered
	return reply, nil
}

type body struct {
	io.ReadCloser
	account *Account
	wait    func(cost int64) error

	// cost is that of the item being read. charged is the highest so far, because a decoder keeps its buffer.
	cost, charged int64
	// stringSize counts the bytes of the string being read, from its opening quote.
	stringSize int64
	escaped    bool
}

func (b *body) Read(buffer []byte) (int, error) {
	size, err := b.ReadCloser.Read(buffer[:min(len(buffer), readSize)])
	if refusal := b.charge(buffer[:size]); refusal != nil {
		return 0, refusal
	}
	return size, err
}

func (b *body) charge(text []byte) error {
	limits, cost := b.account.budget, byteCost*int64(len(text))+valueCost*b.countValues(text)
	b.cost += cost
	switch {
	case b.cost > limits.largestReply:
		return Exceeded("the memory that the reply would take is", fmt.Sprint(limits.largestReply/mebibyte, " MiB"))
	case b.stringSize > limits.longestString:
		return Exceeded("a string in the reply is", fmt.Sprint(limits.longestString>>10, " KiB"))
	case b.cost > b.charged:
		if err := b.account.Add(b.cost - b.charged); err != nil {
			return err
		}
		b.charged = b.cost
	}
	return b.wait(cost)
}

// countValues leaves out what is within strings, where a cloud's other users can write.
func (b *body) countValues(text []byte) (values int64) {
	for _, char := range text {
		switch {
		case b.stringSize == 0 && char == '"':
			b.stringSize = 1
		case b.stringSize == 0:
			if char == '{' || char == '[' || char == ',' {
				values++
			}
		case char == '"' && !b.escaped:
			b.stringSize = 0
		default:
			b.stringSize++
			b.escaped = char == '\\' && !b.escaped
		}
	}
	return values
}

func (b *body) Close() error {
	b.account.Close()
	return b.ReadCloser.Close()
}

// Page lets the reply to one request be charged item by item.
type Page struct{ body *body }

type pageKey struct{}

// NewPage returns the context for the request.
func NewPage(ctx context.Context) (context.Context, *Page) {
	page := &Page{}
	return context.WithValue(ctx, pageKey{}, page), page
}
