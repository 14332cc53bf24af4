package ironic

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/baremetal/v1/nodes"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// inventory is what the agent or Redfish reported. Redfish leaves out most of it.
type inventory struct {
	CPU struct {
		Architecture string `json:"architecture"`
		Model        string `json:"model_name"`
		Count        int32  `json:"count"`
	} `json:"cpu"`
	Memory struct {
		Installed float64 `json:"physical_mb"`
		Bytes     int64   `json:"total"`
	} `json:"memory"`
	Vendor struct {
		Manufacturer string `json:"manufacturer"`
		Product      string `json:"product_name"`
		Serial       string `json:"serial_number"`
	} `json:"system_vendor"`
	Interfaces []struct {
		Name string `json:"name"`
		MAC  string `json:"mac_address"`
	} `json:"interfaces"`
	Disks []struct {
		rootDevice
		Bytes      int64                   `json:"size"`
		Attachment v1alpha1.DiskAttachment `json:"attachment"`
		Contents   Contents                `json:"contents"`
	} `json:"disks"`
}

// Inspection is what an inspection has found.
type Inspection struct {
	Hardware *v1alpha1.Hardware
	// Contents tells what each disk holds, by its name.
	Contents map[v1alpha1.HardwareText]Contents
}

// ShowsBlank reports whether no local disk holds anything. Remote and removable disks are not the host's.
func (i Inspection) ShowsBlank() bool {
	return !slices.ContainsFunc(i.Hardware.Storage, func(disk v1alpha1.Disk) bool {
		return i.Contents[disk.Name] != Blank && cmp.Or(disk.Attachment, v1alpha1.DiskLocal) == v1alpha1.DiskLocal
	})
}

// HasOnlyLocalDisks reports whether every disk is known to be a local one. A software RAID is not.
func (i Inspection) HasOnlyLocalDisks() bool {
	return !slices.ContainsFunc(i.Hardware.Storage, func(disk v1alpha1.Disk) bool { return AttachmentOf(disk) != v1alpha1.DiskLocal })
}

// Inspection returns what the latest inspection found.
func (h *Handle) Inspection(ctx context.Context) (Inspection, error) {
	var answer struct {
		Inventory inventory `json:"inventory"`
	}
	if err := h.read(ctx, "reading the inventory", func(ctx context.Context, client *gophercloud.ServiceClient) error {
		return nodes.GetInventory(ctx, client, h.subscription.NodeID).ExtractInto(&answer)
	}); err != nil {
		return Inspection{}, err
	}
	found := Inspection{Hardware: answer.Inventory.hardware(), Contents: map[v1alpha1.HardwareText]Contents{}}
	for _, disk := range answer.Inventory.Disks {
		found.Contents[label(disk.Name)] = disk.Contents
	}
	return found, nil
}

// hardware keeps to what the CRD accepts, whatever a device says of itself.
func (i inventory) hardware() *v1alpha1.Hardware {
	// One NIC less leaves room for the boot NIC, should it be missing.
	const mostDisks, mostNICs, macSize = 256, 255, 6
	found := &v1alpha1.Hardware{
		SystemVendor: v1alpha1.SystemVendor{
			Manufacturer: label(i.Vendor.Manufacturer), ProductName: label(i.Vendor.Product), SerialNumber: label(i.Vendor.Serial),
		},
		CPU:          v1alpha1.CPU{Arch: label(i.CPU.Architecture), Model: label(i.CPU.Model), Count: max(0, i.CPU.Count)},
		RAMMebibytes: max(0, int64(i.Memory.Installed), i.Memory.Bytes>>20),
	}
	for _, nic := range i.Interfaces {
		if mac, err := net.ParseMAC(nic.MAC); err == nil && len(mac) == macSize && len(found.NICs) < mostNICs {
			found.NICs = append(found.NICs, v1alpha1.NIC{Name: label(nic.Name), MAC: v1alpha1.MACAddress(mac.String())})
		}
	}
	for _, disk := range i.Disks[:min(len(i.Disks), mostDisks)] {
		if !slices.Contains([]v1alpha1.DiskAttachment{v1alpha1.DiskLocal, v1alpha1.DiskRemote, v1alpha1.DiskRemovable}, disk.Attachment) {
			disk.Attachment = ""
		}
		found.Storage = append(found.Storage, v1alpha1.Disk{
			Name: label(disk.Name), ByPath: label(disk.ByPath), SizeBytes: max(0, disk.Bytes), Rotational: disk.Rotational,
			Attachment: disk.Attachment,
			DiskIdentity: v1alpha1.DiskIdentity{
				HCTL: label(disk.HCTL), Model: label(disk.Model), Vendor: label(disk.Vendor), SerialNumber: label(disk.Serial),
				WWN: label(disk.WWN), WWNWithExtension: label(disk.WWNWithExtension), WWNVendorExtension: label(disk.WWNVendorExtension),
			},
		})
	}
	return found
}

func label(text string) v1alpha1.HardwareText {
	const longest = 255
	text = strings.TrimSpace(text)
	return v1alpha1.HardwareText(strings.ToValidUTF8(text[:min(len(text), longest)], ""))
}
