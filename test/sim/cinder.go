package sim

import (
	"cmp"
	"net/http"

	"github.com/google/uuid"
)

type volume struct {
	ID          string            `json:"id"`
	Name        string            `json:"name"`
	Status      string            `json:"status"`
	Size        int               `json:"size"`
	Type        string            `json:"volume_type"`
	Zone        string            `json:"availability_zone"`
	ImageID     string            `json:"imageRef,omitempty"`
	Bootable    string            `json:"bootable"`
	Metadata    map[string]string `json:"metadata"`
	Attachments []attachment      `json:"attachments"`

	projectID    string
	user         *instance
	goesWithUser bool
}

type attachment struct {
	InstanceID string `json:"server_id"`
}

const defaultVolumeType, defaultVolumeZone = "__DEFAULT__", "nova"

func (c *Cloud) volume(who *caller, id string) *volume {
	return first(c.volumes, func(v *volume) bool { return v.ID == id && who.sees(v.projectID) })
}

func (c *Cloud) volumesOf(i *instance) []*volume {
	if len(i.Disks) == 0 {
		return nil
	}
	return where(c.volumes, func(v *volume) bool { return v.user == i })
}

func (c *Cloud) routeCinder() {
	c.route("PUT /volume/v3/os-quota-sets/{id}", c.setQuota("quota_set"))
	const root = " /volume/v3/volumes"
	c.route("POST"+root, c.createVolume)
	for _, path := range []string{"", "/detail"} {
		c.route("GET"+root+path, func(r request) reply {
			return page(r, "volumes", c.volumesIn(r.projectID), defaultPageSize, func(v *volume) string { return v.ID })
		})
	}
	for _, method := range []string{http.MethodGet, http.MethodDelete} {
		c.route(method+root+"/{id}", func(r request) reply {
			found := c.volume(r.caller, r.id())
			switch {
			case found == nil:
				return fault(http.StatusNotFound, "Volume %s could not be found.", r.id())
			case method == http.MethodGet:
				return ok("volume", found)
			case found.Status != "available" && found.Status != "error":
				return fault(http.StatusBadRequest, "Invalid volume: Volume status must be available or error or error_restoring or error_extending or error_managing")
			}
			c.removeVolume(found)
			return accepted
		})
	}
}

func (c *Cloud) volumesIn(projectID string) []*volume {
	return where(c.volumes, func(v *volume) bool { return v.projectID == projectID })
}

func (c *Cloud) createVolume(r request) reply {
	made := &volume{projectID: r.projectID, Metadata: map[string]string{}}
	if !r.member("volume", made) || made.Size < 1 {
		return malformed
	}
	made.Type, made.Zone = cmp.Or(made.Type, defaultVolumeType), cmp.Or(made.Zone, defaultVolumeZone)
	switch limit := c.limit(r.projectID, "volumes"); {
	case made.Type != defaultVolumeType:
		return fault(http.StatusNotFound, "Volume type with name %s could not be found.", made.Type)
	case made.Zone != defaultVolumeZone:
		return fault(http.StatusBadRequest, "Availability zone '%s' is invalid.", made.Zone)
	case made.ImageID != "" && c.image(r.caller, made.ImageID) == nil:
		return fault(http.StatusBadRequest, "Invalid image identifier or unable to access requested image.")
	case limit >= 0 && len(c.volumesIn(r.projectID)) >= limit:
		return fault(http.StatusRequestEntityTooLarge, "VolumeLimitExceeded: Maximum number of volumes allowed (%d) exceeded for quota 'volumes'.", limit)
	}
	made.ID, made.Status, made.Bootable, made.Attachments = uuid.NewString(), "creating", "false", []attachment{}
	c.volumes = append(c.volumes, made)
	c.later(func() {
		if made.Status = "available"; made.ImageID != "" {
			made.Bootable = "true"
		}
	})
	return answer(http.StatusAccepted, "volume", made)
}

func (c *Cloud) removeVolume(old *volume) {
	old.Status = "deleting"
	c.later(func() { c.volumes = without(c.volumes, old) })
}
