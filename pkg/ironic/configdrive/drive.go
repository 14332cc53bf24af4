// Package configdrive describes the config drive that Ironic builds for a host, in OpenStack's format.
package configdrive

import (
	"net/netip"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Drive is the configdrive of a deploy request.
type Drive struct {
	MetaData    map[string]string `json:"meta_data"`
	NetworkData *NetworkData      `json:"network_data,omitempty"`
	UserData    string            `json:"user_data,omitempty"`
}

// Input is what a drive is made from.
type Input struct {
	// UUID is the instance ID. cloud-init runs again on a disk that it has seen only if this differs.
	UUID       string
	Name       string
	ProviderID string
	MetaData   map[string]v1alpha1.MetaDataValue
	UserData   []byte
	Network    *v1alpha1.NetworkData
	Host       *v1alpha1.BareMetalHostSpec
	// Leases are keyed by the index in Network.Networks.
	Leases map[int]Lease
}

// Lease is an address from a pool. It may have no gateway.
type Lease struct {
	Address netip.Prefix
	Gateway netip.Addr
}

// Build makes a drive. Its errors never quote the user data.
func Build(in Input) (Drive, error) {
	userData, err := userDataText(in.UserData)
	if err != nil {
		return Drive{}, err
	}
	drive := Drive{MetaData: metaData(in), UserData: userData}
	if in.Network != nil {
		drive.NetworkData, err = networkData(in)
		if err != nil {
			return Drive{}, err
		}
	}
	return drive, nil
}

// metaData needs no instance-id or local-hostname: cloud-init copies them from uuid and hostname.
func metaData(in Input) map[string]string {
	// cloud-init cuts a hostname at its first dot, which would give all hosts of the cluster "shop.prod" one name.
	data := map[string]string{"name": in.Name, "hostname": strings.ReplaceAll(in.Name, ".", "-")}
	for key, value := range in.MetaData {
		data[key] = string(value)
	}
	data["uuid"] = in.UUID
	data["provider_id"] = in.ProviderID
	return data
}
