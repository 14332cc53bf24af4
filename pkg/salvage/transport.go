// Package salvage keeps an object that Go cannot decode from failing the list or the watch that it comes in.
// Such an object is not dropped, as it would then seem to be deleted. It loses the fields at fault, and is marked.
package salvage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/transport"
)

// customGroups ends the groups of the custom resources that are read. The API server decodes the built-in kinds itself.
const customGroups = "cluster.x-k8s.io/"

// Replies returns the wrapper for a client of the management cluster. controller-runtime takes no other decoder than its own.
func Replies(scheme *runtime.Scheme) transport.WrapperFunc {
	decoder := serializer.NewCodecFactory(scheme).UniversalDeserializer()
	return func(next http.RoundTripper) http.RoundTripper { return replies{salvager{decoder}, next} }
}

type replies struct {
	salvager
	next http.RoundTripper
}

func (r replies) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := r.next.RoundTrip(request)
	if err != nil || reply.StatusCode >= http.StatusMultipleChoices || !strings.Contains(request.URL.Path, customGroups) ||
		!strings.HasPrefix(reply.Header.Get("Content-Type"), runtime.ContentTypeJSON) {
		return reply, err
	}
	whole, events := reply.Body, json.NewDecoder(reply.Body)
	next := func() ([]byte, error) {
		text, err := io.ReadAll(whole)
		if err != nil {
			return nil, err
		}
		return r.salvage(text), io.EOF
	}
	if request.URL.Query().Get("watch") == "true" {
		next = func() ([]byte, error) { return r.nextEvent(events) }
	}
	reply.Body, reply.ContentLength = &body{Closer: whole, next: next}, -1
	return reply, nil
}

// WrappedRoundTripper lets client-go reach the transport below.
func (r replies) WrappedRoundTripper() http.RoundTripper { return r.next }

func (r replies) nextEvent(events *json.Decoder) ([]byte, error) {
	var event struct {
		Type   string          `json:"type"`
		Object json.RawMessage `json:"object"`
	}
	if err := events.Decode(&event); err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "{\"type\":%q,\"object\":%s}\n", event.Type, r.salvage(event.Object)), nil
}

// body reads what next returns, up to its first error.
type body struct {
	io.Closer
	next   func() ([]byte, error)
	unread bytes.Reader
	err    error
}

func (b *body) Read(buffer []byte) (int, error) {
	for b.unread.Len() == 0 {
		if b.err != nil {
			return 0, b.err
		}
		var text []byte
		text, b.err = b.next()
		b.unread.Reset(text)
	}
	return b.unread.Read(buffer)
}
