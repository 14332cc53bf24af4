package sim

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// novaTime is how Nova writes most times: in UTC, and without saying so.
const novaTime = "2006-01-02T15:04:05.000000"

// copyOf never returns nil, which JSON would show as null.
func copyOf(items map[string]string) map[string]string {
	copied := map[string]string{}
	maps.Copy(copied, items)
	return copied
}

type instanceView struct {
	ID          string            `json:"id"`
	Name        string            `json:"name"`
	Status      string            `json:"status"`
	ProjectID   string            `json:"tenant_id"`
	UserID      string            `json:"user_id"`
	HostID      string            `json:"hostId"`
	State       string            `json:"OS-EXT-STS:vm_state"`
	Task        *string           `json:"OS-EXT-STS:task_state"`
	Power       int               `json:"OS-EXT-STS:power_state"`
	Zone        string            `json:"OS-EXT-AZ:availability_zone"`
	Launched    *string           `json:"OS-SRV-USG:launched_at"`
	Host        string            `json:"OS-EXT-SRV-ATTR:host,omitempty"`
	HostStatus  string            `json:"host_status,omitempty"`
	UserData    string            `json:"OS-EXT-SRV-ATTR:user_data,omitempty"`
	Created     time.Time         `json:"created"`
	Updated     time.Time         `json:"updated"`
	Addresses   json.RawMessage   `json:"addresses"`
	Metadata    map[string]string `json:"metadata"`
	Tags        *[]string         `json:"tags,omitempty"`
	KeyName     *string           `json:"key_name"`
	ConfigDrive string            `json:"config_drive"`
	Flavor      flavorView        `json:"flavor"`
	Image       any               `json:"image"`
	Volumes     []reference       `json:"os-extended-volumes:volumes_attached"`
	Fault       *faultBody        `json:"fault,omitempty"`
}

type flavorView struct {
	ID         string            `json:"id,omitempty"`
	Name       string            `json:"original_name,omitempty"`
	VCPUs      int               `json:"vcpus,omitempty"`
	RAM        int               `json:"ram,omitempty"`
	Ephemeral  int               `json:"ephemeral"`
	ExtraSpecs map[string]string `json:"extra_specs,omitzero"`
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (n nova) view(r request, i *instance) instanceView {
	v := instanceView{
		ID: i.id, Name: i.Name, Status: i.shown(), State: i.vmState(), ProjectID: i.projectID, UserID: i.userID,
		Task: orNull(i.task), Zone: i.Zone,
		Created: i.created, Updated: i.updated, Addresses: n.addresses(i), Metadata: i.Metadata, KeyName: orNull(i.KeyName),
		Flavor: flavorView{ID: i.flavor.ID}, Image: "", Volumes: []reference{},
	}
	if i.waiting {
		v.Updated = time.Now().UTC().Truncate(time.Second)
	}
	if !i.launched.IsZero() {
		v.Launched, v.Power = orNull(i.launched.Format(novaTime)), map[bool]int{true: 1, false: 4}[i.running]
	}
	if microversion(r) >= 26 {
		v.Tags = new(append([]string{}, i.Tags...))
	}
	if microversion(r) >= 47 {
		v.Flavor = flavorView{
			Name: i.flavor.Name, VCPUs: i.flavor.VCPUs, RAM: i.flavor.RAM, Ephemeral: i.flavor.Ephemeral, ExtraSpecs: copyOf(i.extraSpecs),
		}
	}
	if i.host != nil {
		v.Host, v.Zone, v.HostID = i.host.Name, i.host.Zone, fmt.Sprintf("%x", sha256.Sum224([]byte(i.projectID+i.host.Name)))
		v.HostStatus = n.hostStatus(i.host.service)
	}
	v.UserData = i.UserData
	if !r.admin {
		v.Host, v.HostStatus, v.UserData = "", "", ""
	}
	if i.ConfigDrive {
		v.ConfigDrive = "True"
	}
	if i.ImageID != "" {
		v.Image = reference{ID: i.ImageID}
	}
	if i.fault != "" && i.status == "ERROR" {
		v.Fault = &faultBody{Code: http.StatusInternalServerError, Message: i.fault}
	}
	for _, attached := range n.volumesOf(i) {
		v.Volumes = append(v.Volumes, reference{ID: attached.ID})
	}
	return v
}

func (n nova) hostStatus(s *service) string {
	switch {
	case s.forcedDown:
		return "DOWN"
	case s.disabled:
		return "MAINTENANCE"
	case !n.isUp(s):
		return "UNKNOWN"
	}
	return "UP"
}

// addresses is an object whose networks are in the order of the ports.
func (n nova) addresses(i *instance) json.RawMessage {
	type address struct {
		IP      string `json:"addr"`
		Version int    `json:"version"`
		Type    string `json:"OS-EXT-IPS:type"`
		MAC     string `json:"OS-EXT-IPS-MAC:mac_addr"`
	}
	var names []string
	byNetwork := map[string][]address{}
	for _, attached := range where(i.ports, func(p *port) bool { return p.DeviceID == i.id }) {
		name := attached.network.Name
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		for _, fixed := range attached.FixedIPs {
			byNetwork[name] = append(byNetwork[name],
				address{fixed.IP, map[bool]int{false: 4, true: 6}[strings.Contains(fixed.IP, ":")], "fixed", attached.MAC})
			for _, floating := range n.floatingIPsOf(attached) {
				if string(floating.FixedIP) == fixed.IP {
					byNetwork[name] = append(byNetwork[name], address{floating.Address, 4, "floating", attached.MAC})
				}
			}
		}
	}
	members := make([][]byte, len(names))
	for at, name := range names {
		encoded, _ := json.Marshal(map[string][]address{name: byNetwork[name]})
		members[at] = encoded[1 : len(encoded)-1]
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}
