package openstack

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/gophercloud/gophercloud/v2"
)

// listing is a request for a collection.
type listing struct {
	service service
	path    string
	// key is the member of the reply that holds the items.
	key   string
	query url.Values
	// byOffset is for a collection that is cut at the page size with no link to the rest.
	byOffset bool
	// microversion, if set, takes the place of the service's own.
	microversion string
}

// maxOffsetPages ends a listing whose offset is ignored.
const maxOffsetPages = 100

// extent is what a listing took: its pages, and the service's time when it sent the first.
type extent struct {
	pages int
	date  time.Time
}

func list[T any](ctx context.Context, s *Session, what listing) ([]T, error) {
	items, _, err := listPages[T](ctx, s, what)
	return items, err
}

// listPages reads every page. Of a link to the next page it takes only the query: behind a proxy
// the rest is often wrong, and following it would send the token to whatever host it names.
func listPages[T any](ctx context.Context, s *Session, what listing) (all []T, took extent, err error) {
	err = s.call(ctx, what.service, "listing "+what.key, func(client *gophercloud.ServiceClient) error {
		client.Microversion = cmp.Or(what.microversion, client.Microversion)
		seen := map[string]bool{}
		for query := what.query.Encode(); !seen[query]; took.pages++ {
			seen[query] = true
			var page map[string]json.RawMessage
			reply, err := client.Get(ctx, client.ServiceURL(what.path)+"?"+query, &page, nil) //nolint:bodyclose // gophercloud closes it.
			if err != nil {
				return err
			}
			if took.pages == 0 {
				took.date, _ = http.ParseTime(reply.Header.Get("Date"))
			}
			var items []T
			if err := json.Unmarshal(page[what.key], &items); err != nil {
				return err
			}
			all = append(all, items...)
			if query = nextQuery(page, what.key); what.byOffset && len(items) > 0 && took.pages < maxOffsetPages {
				query = fmt.Sprintf("offset=%d", len(all))
			}
			if query == "" {
				took.pages++
				return nil
			}
		}
		return &Error{Kind: Unavailable, Message: "listing " + what.key + ": the pages of " + services[what.service].name + " go in a circle"}
	})
	return all, took, err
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
