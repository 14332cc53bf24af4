package sim

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
)

type image struct {
	ID         string   `json:"id"`
	Name       string   `json:"name"`
	Status     string   `json:"status"`
	Visibility string   `json:"visibility"`
	Owner      string   `json:"owner"`
	Tags       []string `json:"tags"`
	// RAM stands for the properties that a user makes up.
	RAM string `json:"ram,omitempty"`
}

func (i *image) visibleTo(who *caller) bool { return i.Visibility == "public" || who.sees(i.Owner) }

func (c *Cloud) image(who *caller, id string) *image {
	return first(c.images, func(i *image) bool { return i.ID == id && i.visibleTo(who) })
}

func (c *Cloud) routeGlance() {
	const root = " /image/v2/images"
	with := func(handle func(*image) reply) func(request) reply {
		return func(r request) reply {
			switch found := c.image(r.caller, r.id()); {
			case found == nil:
				return reply{status: http.StatusNotFound}
			case r.Method != http.MethodGet && !r.sees(found.Owner):
				return reply{status: http.StatusForbidden}
			default:
				return handle(found)
			}
		}
	}
	c.route("GET"+root, c.listImages)
	c.route("POST"+root, func(r request) reply {
		made := &image{ID: uuid.NewString(), Status: "queued", Visibility: "shared", Owner: r.projectID, Tags: []string{}}
		if json.Unmarshal(r.body, made) != nil {
			return reply{status: http.StatusBadRequest}
		}
		c.images = append(c.images, made)
		return reply{status: http.StatusCreated, body: made}
	})
	c.route("GET"+root+"/{id}", with(func(found *image) reply { return reply{status: http.StatusOK, body: found} }))
	c.route("PUT"+root+"/{id}/file", with(func(found *image) reply {
		found.Status = "active"
		return noContent
	}))
	c.route("DELETE"+root+"/{id}", with(func(found *image) reply {
		c.images = without(c.images, found)
		return noContent
	}))
}

// listImages has Glance's own paging: 25 at a time, and a relative link.
func (c *Cloud) listImages(r request) reply {
	const size = 25
	listed := where(c.images, func(i *image) bool {
		return i.visibleTo(r.caller) && cmp.Or(r.param("name"), i.Name) == i.Name && cmp.Or(r.param("status"), i.Status) == i.Status &&
			hasAll(i.Tags, strings.Join(r.URL.Query()["tag"], ","))
	})
	listed = listed[slices.IndexFunc(listed, func(i *image) bool { return i.ID == r.param("marker") })+1:]
	body := struct {
		Images []*image `json:"images"`
		Next   string   `json:"next,omitempty"`
	}{Images: listed[:min(size, len(listed))]}
	if len(listed) >= size {
		query := r.URL.Query()
		query.Set("marker", listed[size-1].ID)
		body.Next = "/v2/images?" + query.Encode()
	}
	return reply{status: http.StatusOK, body: body}
}
