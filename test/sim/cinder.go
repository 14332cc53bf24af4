package sim

import (
	"cmp"
	"net/http"
	"slices"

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
	// Origin has the image's properties as they were, and not its tags.
	Origin map[string]string `json:"volume_image_metadata,omitempty"`

	projectID    string
	user         *instance
	goesWithUser bool
}

type attachment struct {
	InstanceID string `json:"server_id"`
}

func (v *volume) free() { v.Status, v.Attachments, v.user = "available", []attachment{}, nil }

func (v *volume) fillFrom(source *image) {
	v.Bootable, v.Origin = "true", copyOf(source.properties)
	v.Origin["image_id"], v.Origin["image_name"] = source.ID, source.Name
}

const defaultVolumeType, defaultVolumeZone = "__DEFAULT__", "nova"

// SeparateZones shows a project the cloud as it is with Nova's cross_az_attach off, and these zones in Cinder beside its default.
func (c *Cloud) SeparateZones(projectID string, volumeZones ...string) {
	c.locked(func() { c.separateZones[projectID] = volumeZones })
}

func (c *Cloud) volumeZonesOf(projectID string) []string {
	return append([]string{defaultVolumeZone}, c.separateZones[projectID]...)
}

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
	c.routeAttachments()
	const root = " /volume/v3/volumes"
	c.route("POST"+root, c.createVolume)
	c.route("GET /volume/v3/types", func(request) reply {
		return ok("volume_types", []document{{"id": "00000000-0000-4000-8000-000000000001", "name": defaultVolumeType}})
	})
	c.route("GET /volume/v3/os-availability-zone", func(r request) reply {
		var zones []document
		for _, name := range c.volumeZonesOf(r.projectID) {
			zones = append(zones, document{"zoneName": name, "zoneState": document{"available": true}})
		}
		return ok("availabilityZoneInfo", zones)
	})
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
				return fault(http.StatusBadRequest,
					"Invalid volume: Volume status must be available or error or error_restoring or error_extending or error_managing")
			}
			c.removeVolume(found)
			return accepted
		})
	}
}

// routeAttachments gives each attachment the ID of its volume.
func (c *Cloud) routeAttachments() {
	c.route("GET /volume/v3/attachments", func(r request) reply {
		if r.Header.Get("OpenStack-API-Version") < "volume 3.27" {
			return fault(http.StatusNotFound, "API version 3.0 is not supported on this method.")
		}
		listed := []map[string]string{}
		if found := c.volume(r.caller, r.param("volume_id")); found != nil && found.user != nil {
			listed = append(listed, map[string]string{"id": found.ID, "volume_id": found.ID, "instance": found.user.id})
		}
		return ok("attachments", listed)
	})
	c.route("POST /volume/v3/attachments", func(r request) reply {
		var asked struct {
			VolumeID   string `json:"volume_uuid"`
			InstanceID string `json:"instance_uuid"`
		}
		r.member("attachment", &asked)
		found := c.volume(r.caller, asked.VolumeID)
		if found == nil || found.Status != "available" {
			return fault(http.StatusBadRequest, "Invalid volume: Volume %s status must be available to reserve", asked.VolumeID)
		}
		found.Status, found.user = "reserved", &instance{id: asked.InstanceID}
		return ok("attachment", reference{ID: found.ID})
	})
	c.route("DELETE /volume/v3/attachments/{id}", func(r request) reply {
		switch found := c.volume(r.caller, r.id()); {
		case found == nil || found.user == nil:
			return fault(http.StatusNotFound, "Volume attachment could not be found with filter: %s.", r.id())
		case found.Status == "in-use" && !found.user.purged:
			return fault(http.StatusConflict, "Detach volume from instance %s using the Compute API", found.user.id)
		default:
			found.free()
			return ok("attachments", []attachment{})
		}
	})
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
	case !slices.Contains(c.volumeZonesOf(r.projectID), made.Zone):
		return fault(http.StatusBadRequest, "Availability zone '%s' is invalid.", made.Zone)
	case made.ImageID != "" && c.image(r.caller, made.ImageID) == nil:
		return fault(http.StatusBadRequest, "Invalid image identifier or unable to access requested image.")
	case limit >= 0 && len(c.volumesIn(r.projectID)) >= limit:
		return fault(http.StatusRequestEntityTooLarge,
			"VolumeLimitExceeded: Maximum number of volumes allowed (%d) exceeded for quota 'volumes'.", limit)
	}
	made.ID, made.Status, made.Bootable, made.Attachments = uuid.NewString(), "creating", "false", []attachment{}
	c.volumes = append(c.volumes, made)
	source := c.image(r.caller, made.ImageID)
	c.later(func() {
		made.Status = "available"
		if source != nil {
			made.fillFrom(source)
		}
	})
	return answer(http.StatusAccepted, "volume", made)
}

func (c *Cloud) removeVolume(old *volume) {
	old.Status = "deleting"
	c.later(func() { c.volumes = without(c.volumes, old) })
}
