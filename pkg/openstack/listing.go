package openstack

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// listing is a request for a collection.
type listing struct {
	service config.ServiceKind
	path    string
	// key is the member of the reply that holds the items.
	key   string
	query url.Values
	// byOffset is for a collection that is cut at the page size with no link to the rest.
	byOffset bool
	// microversion, if set, replaces the service's own.
	microversion string
}

const (
	// maxOffsetPages ends a listing whose offset is ignored.
	maxOffsetPages = 100
	// These end any listing. The services' pages have 1,000 items unless a cloud's admin says otherwise.
	maxPages, maxItems = 1000, 200_000
	listingTimeout     = 10 * time.Minute
)

// extent is what a listing took: its pages and items, and the service's time when it sent the first.
type extent struct {
	pages, items int
	date         time.Time
}

func list[T any](ctx context.Context, s *Session, what listing) ([]T, error) {
	items, _, err := listSome(ctx, s, what, func(T) bool { return true })
	return items, err
}

// listSome returns the items to keep. In a namespace's budget they count until the context ends, as the caller may have them until then.
func listSome[T any](ctx context.Context, s *Session, what listing, keep func(T) bool) (kept []T, took extent, err error) {
	account := s.budget.Open()
	err = s.call(ctx, what.service, "listing "+what.key, func(client *gophercloud.ServiceClient) error {
		client.Microversion = cmp.Or(what.microversion, client.Microversion)
		return eachPage(ctx, client, what, &took, func(item T) error {
			if !keep(item) {
				return nil
			}
			kept = append(kept, item)
			return account.Add(budget.SizeOf(item))
		})
	})
	if err != nil {
		kept = nil
	}
	if err == nil && s.budget.IsShared() {
		context.AfterFunc(ctx, account.Close)
	} else {
		account.Close()
	}
	return kept, took, err
}

// eachPage reads every page. Of a link to the next page it takes only the query: behind a proxy
// the rest is often wrong, and following it would send the token to whatever host it names.
func eachPage[T any](ctx context.Context, client *gophercloud.ServiceClient, what listing, took *extent, visit func(T) error) error {
	ctx, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	seen := map[[sha256.Size]byte]bool{}
	for query := what.query.Encode(); took.pages < maxPages; {
		digest, before := sha256.Sum256([]byte(query)), took.items
		if seen[digest] {
			return transport.BadReplyError("its pages go in a circle")
		}
		seen[digest] = true
		others, err := readPage(ctx, client, client.ServiceURL(what.path)+"?"+query, what.key, took, visit)
		if err != nil {
			return err
		}
		query = nextQuery(others, what.key)
		if what.byOffset && took.items > before && took.pages <= maxOffsetPages {
			query = fmt.Sprintf("offset=%d", took.items)
		}
		if query == "" {
			return nil
		}
	}
	return budget.Exceeded("the number of pages is", strconv.Itoa(maxPages))
}

func readPage[T any](
	ctx context.Context, client *gophercloud.ServiceClient, address, key string, took *extent, visit func(T) error,
) (map[string]json.RawMessage, error) {
	ctx, page := budget.NewPage(ctx)
	reply, err := client.Get(ctx, address, nil, &gophercloud.RequestOpts{KeepResponseBody: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	if took.pages == 0 {
		took.date, _ = http.ParseTime(reply.Header.Get("Date"))
	}
	took.pages++
	others, err := budget.EachItem(page, reply.Body, key, func(item T) error {
		took.items++
		if took.items > maxItems {
			return budget.Exceeded("the number of items is", strconv.Itoa(maxItems))
		}
		return visit(item)
	})
	if err == nil {
		// Only a reply that is read to its end leaves its connection for the next.
		_, _ = io.Copy(io.Discard, reply.Body)
	}
	return others, err
}

func nextQuery(page map[string]json.RawMessage, key string) string {
	var next string
	var links []gophercloud.Link
	// Glance has the one member and the other services the other, so one of these always fails.
	_ = json.Unmarshal(page["next"], &next)
	_ = json.Unmarshal(page[key+"_links"], &links)
	for _, link := range links {
		if link.Rel == "next" {
			next = link.Href
		}
	}
	parsed, err := url.Parse(next)
	if err != nil {
		return ""
	}
	return parsed.Query().Encode()
}
