package sim

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// ironicError is an error in Ironic's words, which are not written as Go's are.
func ironicError(format string, args ...any) error { return fmt.Errorf(format, args...) }

// ironicFault is JSON in a string in JSON.
func ironicFault(status int, format string, args ...any) reply {
	code := "Client"
	if status >= http.StatusInternalServerError {
		code = "Server"
	}
	inner, _ := json.Marshal(map[string]any{"faultcode": code, "faultstring": fmt.Sprintf(format, args...), "debuginfo": nil})
	return answer(status, "error_message", string(inner))
}

func invalid(format string, args ...any) reply {
	return ironicFault(http.StatusBadRequest, format, args...)
}

func clash(format string, args ...any) reply {
	return ironicFault(http.StatusConflict, format, args...)
}

func (i *Ironic) route(pattern string, handle func(request) reply) {
	i.mux.HandleFunc(pattern, func(w http.ResponseWriter, incoming *http.Request) {
		body, err := io.ReadAll(incoming.Body)
		if err != nil {
			return
		}
		if user, password, _ := incoming.BasicAuth(); user != IronicUser || password != i.options.Password {
			answer(http.StatusUnauthorized, "error",
				faultBody{Code: http.StatusUnauthorized, Message: "Incorrect username or password"}).write(w)
			return
		}
		w.Header().Set("X-OpenStack-Ironic-API-Minimum-Version", "1.1")
		w.Header().Set("X-OpenStack-Ironic-API-Maximum-Version", fmt.Sprint("1.", newestIronicMinor))
		version := incoming.Header.Get(ironicVersionHeader)
		minor, _ := strconv.Atoi(strings.TrimPrefix(version, "1."))
		if version != "latest" && (minor < oldestIronicMinor || minor > newestIronicMinor) {
			ironicFault(http.StatusNotAcceptable,
				"Version %s was requested but the minor version is not supported by this service.", version).write(w)
			return
		}
		w.Header().Set(ironicVersionHeader, version)
		i.handleLocked(handle, request{Request: incoming, body: body}).write(w)
	})
}

func (i *Ironic) handleLocked(handle func(request) reply, r request) reply {
	i.mu.Lock()
	defer i.mu.Unlock()
	return handle(r)
}

// document is a copy of a resource, so it can be encoded without the lock.
type document map[string]any

// showOne answers with the fields that the caller asks for.
func showOne(r request, status int, whole document) reply {
	if r.param("fields") == "" {
		return reply{status: status, body: whole}
	}
	part := document{}
	for name := range strings.SplitSeq(r.param("fields"), ",") {
		value, known := whole[name]
		if !known {
			return ironicFault(http.StatusInternalServerError, "'%s'", name)
		}
		part[name] = value
	}
	return reply{status: status, body: part}
}

type resourceOfIronic interface {
	id() string
	show() document
}

// showPage answers a listing. A limit above the setting is silently lowered, and a full page has a link to the next.
func showPage[T resourceOfIronic](i *Ironic, r request, key, brief string, items []T) reply {
	query, size := r.URL.Query(), i.options.MaxLimit
	if query.Has("limit") {
		limit, err := strconv.Atoi(query.Get("limit"))
		if err != nil || limit <= 0 {
			return invalid("Limit must be positive")
		}
		size = min(size, limit)
	}
	if marker := query.Get("marker"); marker != "" {
		at := slices.IndexFunc(items, func(item T) bool { return item.id() == marker })
		if at < 0 {
			return ironicFault(http.StatusNotFound, "Marker %s could not be found.", marker)
		}
		items = items[at+1:]
	}
	if !query.Has("fields") && !strings.EqualFold(query.Get("detail"), "true") {
		r.URL.RawQuery += "&fields=" + brief
	}
	listed := []any{}
	for _, item := range items[:min(size, len(items))] {
		shown := showOne(r, http.StatusOK, item.show())
		if shown.status != http.StatusOK {
			return shown
		}
		listed = append(listed, shown.body)
	}
	body := document{key: listed}
	if len(listed) == size {
		query.Set("limit", strconv.Itoa(size))
		query.Set("marker", items[size-1].id())
		body["next"] = i.url + r.URL.Path + "?" + query.Encode()
	}
	return reply{status: http.StatusOK, body: body}
}
