package sim

import (
	"encoding/json"
	"maps"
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
	// properties are what a user makes up. They stand beside Glance's own fields.
	properties map[string]string
}

func (i *image) MarshalJSON() ([]byte, error) {
	type fields image
	own, err := json.Marshal((*fields)(i))
	if err != nil || len(i.properties) == 0 {
		return own, err
	}
	madeUp, err := json.Marshal(i.properties)
	return slices.Concat(madeUp[:len(madeUp)-1], []byte(","), own[1:]), err
}

func (i *image) UnmarshalJSON(body []byte) error {
	type fields image
	// What is not text is no property, and is passed over.
	_ = json.Unmarshal(body, &i.properties)
	maps.DeleteFunc(i.properties, func(key, value string) bool {
		return value == "" || slices.Contains([]string{"id", "name", "visibility", "owner"}, key)
	})
	return json.Unmarshal(body, (*fields)(i))
}

// AddImage makes a public image, and returns its ID.
func (c *Cloud) AddImage(name string, properties map[string]string, tags ...string) string {
	made := &image{
		ID: uuid.NewString(), Name: name, Status: "active", Visibility: "public", Tags: append([]string{}, tags...), properties: properties,
	}
	c.locked(func() { c.images = append(c.images, made) })
	return made.ID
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
		return i.visibleTo(r.caller) && r.allows("name", i.Name) && r.allows("status", i.Status) &&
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
