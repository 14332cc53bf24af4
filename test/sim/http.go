package sim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// caller is whom a token stands for.
type caller struct {
	userID, projectID string
	admin             bool
}

func (c *caller) sees(projectID string) bool { return c.admin || c.projectID == projectID }

// request is a call whose token has been checked.
type request struct {
	*http.Request
	*caller
	body []byte
}

func (r request) id() string { return r.PathValue("id") }

func (r request) param(name string) string { return r.URL.Query().Get(name) }

// allows reports whether a listing's filter is unset, or asks for this value.
func (r request) allows(filter, value string) bool { return cmp.Or(r.param(filter), value) == value }

func (r request) decode(into any) bool { return json.Unmarshal(r.body, into) == nil }

// member decodes one member of the body, and reports whether it could.
func (r request) member(key string, into any) bool {
	var members map[string]json.RawMessage
	return r.decode(&members) && json.Unmarshal(members[key], into) == nil
}

// strictMember also returns an error for a field that the service would not know.
func (r request) strictMember(key string, into any) error {
	var raw json.RawMessage
	if !r.member(key, &raw) {
		return fmt.Errorf("'%s' is a required property", key)
	}
	return decodeStrictly(raw, into)
}

func decodeStrictly(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

type reply struct {
	status int
	body   any
	token  string
	// delay passes between the work and the answer.
	delay time.Duration
}

type link struct {
	Rel  string `json:"rel"`
	Href string `json:"href"`
}

func answer(status int, key string, value any) reply {
	return reply{status: status, body: map[string]any{key: value}}
}

func ok(key string, value any) reply      { return answer(http.StatusOK, key, value) }
func created(key string, value any) reply { return answer(http.StatusCreated, key, value) }

var (
	accepted  = reply{status: http.StatusAccepted}
	noContent = reply{status: http.StatusNoContent}
)

func (r reply) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if r.token != "" {
		w.Header().Set("X-Subject-Token", r.token)
	}
	w.WriteHeader(r.status)
	if r.body != nil {
		_ = json.NewEncoder(w).Encode(r.body)
	}
}

type faultBody struct {
	Code    int    `json:"code,omitempty"`
	Type    string `json:"type,omitempty"`
	Message string `json:"message"`
}

// fault is an error of Nova, Cinder or Keystone.
func fault(status int, format string, args ...any) reply {
	name := map[int]string{
		400: "badRequest", 401: "error", 403: "forbidden", 404: "itemNotFound", 409: "conflictingRequest", 413: "overLimit",
	}[status]
	return answer(status, name, faultBody{Code: status, Message: fmt.Sprintf(format, args...)})
}

var (
	unauthorized = fault(http.StatusUnauthorized, "The request you have made requires authentication.")
	forbidden    = fault(http.StatusForbidden, "Policy doesn't allow this to be performed.")
	malformed    = fault(http.StatusBadRequest, "Malformed request body")
)

// open routes a call that needs no token.
func (c *Cloud) open(pattern string, handle func(request) reply) {
	c.mux.HandleFunc(pattern, func(w http.ResponseWriter, incoming *http.Request) {
		body, err := io.ReadAll(incoming.Body)
		if err != nil {
			return
		}
		var result reply
		c.locked(func() {
			result = handle(request{Request: incoming, caller: c.tokens[incoming.Header.Get("X-Auth-Token")], body: body})
			// The body points into the cloud's state, so it is encoded under the lock.
			if encoded, err := json.Marshal(result.body); result.body != nil && err == nil {
				result.body = json.RawMessage(encoded)
			}
		})
		select {
		case <-time.After(result.delay):
			result.write(w)
		case <-incoming.Context().Done():
			panic(http.ErrAbortHandler)
		}
	})
}

func (c *Cloud) route(pattern string, handle func(request) reply) {
	c.open(pattern, func(r request) reply {
		if r.caller == nil {
			return unauthorized
		}
		return handle(r)
	})
}

func adminOnly(handle func(request) reply) func(request) reply {
	return func(r request) reply {
		if !r.admin {
			return forbidden
		}
		return handle(r)
	}
}

const defaultPageSize = 1000

// page answers a listing with the items after the marker. A full page has a link to the next, even if that is empty.
func page[T any](r request, key string, items []T, size int, id func(T) string) reply {
	if limit, err := strconv.Atoi(r.param("limit")); err == nil && limit > 0 {
		size = min(size, limit)
	}
	if marker := r.param("marker"); marker != "" {
		at := slices.IndexFunc(items, func(item T) bool { return id(item) == marker })
		if at < 0 {
			return fault(http.StatusBadRequest, "marker [%s] not found", marker)
		}
		items = items[at+1:]
	}
	body := map[string]any{key: append([]T{}, items[:min(size, len(items))]...)}
	if len(items) >= size {
		query := r.URL.Query()
		query.Set("marker", id(items[size-1]))
		body[key+"_links"] = []link{{Rel: "next", Href: "http://" + r.Host + r.URL.Path + "?" + query.Encode()}}
	}
	return reply{status: http.StatusOK, body: body}
}

func first[T any](items []*T, matches func(*T) bool) *T {
	if at := slices.IndexFunc(items, matches); at >= 0 {
		return items[at]
	}
	return nil
}

func where[T any](items []*T, matches func(*T) bool) []*T {
	return slices.DeleteFunc(append([]*T{}, items...), func(item *T) bool { return !matches(item) })
}

func without[T any](items []*T, unwanted *T) []*T {
	return slices.DeleteFunc(items, func(item *T) bool { return item == unwanted })
}
