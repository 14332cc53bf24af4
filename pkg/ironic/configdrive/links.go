package configdrive

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// linkCheckMilliseconds is how often a bond looks at its NICs. Without it, a bond may never notice that one is down.
const linkCheckMilliseconds = 100

// Link is a NIC, a bond or a VLAN in network_data.json.
type Link struct {
	ID   v1alpha1.InterfaceName `json:"id"`
	Type string                 `json:"type"`
	MAC  string                 `json:"ethernet_mac_address,omitempty"`
	MTU  int32                  `json:"mtu,omitempty"`

	BondLinks          []v1alpha1.InterfaceName `json:"bond_links,omitempty"`
	BondMode           string                   `json:"bond_mode,omitempty"`
	BondMIIMon         int32                    `json:"bond_miimon,omitempty"`
	BondXmitHashPolicy string                   `json:"bond_xmit_hash_policy,omitempty"`

	VLANID   int32                  `json:"vlan_id,omitempty"`
	VLANLink v1alpha1.InterfaceName `json:"vlan_link,omitempty"`
	VLANMAC  string                 `json:"vlan_mac_address,omitempty"`
}

// MissingNIC returns the name of a link for which the host has no NIC, or "" if it has them all.
func MissingNIC(network *v1alpha1.NetworkData, host *v1alpha1.BareMetalHostSpec) string {
	if network == nil {
		return ""
	}
	_, missing := assignNICs(network.Links, host)
	return string(missing)
}

// assignNICs finds the MAC address of each link that is a NIC. No NIC serves two links.
func assignNICs(
	links []v1alpha1.Link, host *v1alpha1.BareMetalHostSpec,
) (macs map[v1alpha1.InterfaceName]string, missing v1alpha1.InterfaceName) {
	macs = map[v1alpha1.InterfaceName]string{}
	taken := map[string]bool{}
	for _, link := range links {
		if link.Bond != nil || link.VLAN != nil {
			continue
		}
		mac := strings.ToLower(string(findNIC(link, host)))
		if mac == "" || taken[mac] {
			return nil, link.Name
		}
		macs[link.Name], taken[mac] = mac, true
	}
	return macs, ""
}

func findNIC(link v1alpha1.Link, host *v1alpha1.BareMetalHostSpec) v1alpha1.MACAddress {
	var nics []v1alpha1.NIC
	if host.Hardware != nil {
		nics = host.Hardware.NICs
	}
	switch {
	case link.FromHostInterface != "":
		if i := slices.IndexFunc(nics, func(nic v1alpha1.NIC) bool { return nic.Name == link.FromHostInterface }); i >= 0 {
			return nics[i].MAC
		}
	case link.MACAddress != "":
		wanted := func(mac v1alpha1.MACAddress) bool { return strings.EqualFold(string(mac), string(link.MACAddress)) }
		if len(nics) == 0 || wanted(host.BootMACAddress) ||
			slices.ContainsFunc(nics, func(nic v1alpha1.NIC) bool { return wanted(nic.MAC) }) {
			return link.MACAddress
		}
	default:
		return host.BootMACAddress
	}
	return ""
}

// buildLinks lists NICs, then bonds, then VLANs, so that each link follows those that it is made of.
func buildLinks(links []v1alpha1.Link, host *v1alpha1.BareMetalHostSpec) ([]Link, error) {
	macs, missing := assignNICs(links, host)
	if missing != "" {
		return nil, fmt.Errorf("the host has no NIC for the link %s", missing)
	}
	var nics, bonds, vlans []Link
	for _, link := range links {
		switch {
		case link.Bond != nil:
			macs[link.Name] = macs[link.Bond.Links[0]]
			bonds = append(bonds, Link{
				ID: link.Name, Type: "bond", MAC: macs[link.Name], MTU: link.MTU,
				BondLinks: link.Bond.Links, BondMode: link.Bond.Mode, BondMIIMon: linkCheckMilliseconds,
				BondXmitHashPolicy: link.Bond.XmitHashPolicy,
			})
		case link.VLAN != nil:
			vlans = append(vlans, Link{ID: link.Name, Type: "vlan", MTU: link.MTU, VLANID: link.VLAN.ID, VLANLink: link.VLAN.Link})
		default:
			nics = append(nics, Link{ID: link.Name, Type: "phy", MAC: macs[link.Name], MTU: link.MTU})
		}
	}
	for i := range vlans {
		vlans[i].VLANMAC = macs[vlans[i].VLANLink]
	}
	return slices.Concat(nics, bonds, vlans), nil
}
