package metal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// Hardware is what an inspection can find.
type Hardware struct {
	// Architecture is x86_64 or aarch64.
	Architecture string
	CPUs         int
	MemoryMiB    int
	NICs         []NIC
	Disks        []Disk
}

// NIC is a network card.
type NIC struct {
	Name, MAC string
}

// Disk is a block device and what is on it.
type Disk struct {
	// Name is a path such as /dev/sda.
	Name                             string
	SizeGiB                          int
	Serial, WWN, HCTL, Model, Vendor string
	// WWNVendorExtension is appended to the WWN by some controllers, as in 0x01.
	WWNVendorExtension string
	Rotational         bool
	// Transport is empty for a local disk.
	Transport Transport
	Content   Content
	// Remains is what can still be read where only metadata was erased or an image was written.
	Remains Content
	// Mark is what Ironstack's agent has left for a deploy.
	Mark     string
	ReadOnly bool
}

// Transport is the way to a disk that is not the machine's own.
type Transport string

// A SAN's volume, and a stick.
const (
	FibreChannel Transport = "fc"
	USB          Transport = "usb"
)

// Content is an image with its config drive, or someone's data, or nothing.
type Content struct {
	// Image is the URL that was written.
	Image       string
	ConfigDrive ConfigDrive
	Data        string
	// InArray says that this lies on a member of a software RAID.
	InArray bool
}

// ConfigDrive is what cloud-init or Ignition would read. MetaData and NetworkData are JSON.
type ConfigDrive struct {
	MetaData, NetworkData, UserData string
}

// Meta returns a text from the metadata, or nothing.
func (d ConfigDrive) Meta(key string) string {
	var values map[string]any
	_ = json.Unmarshal([]byte(d.MetaData), &values)
	value, _ := values[key].(string)
	return value
}

// Bytes returns the size as an agent reports it.
func (d Disk) Bytes() int64 { return int64(d.SizeGiB) << 30 }

// WWNWithExtension returns the name that udev makes of the two.
func (d Disk) WWNWithExtension() string {
	return d.WWN + strings.TrimPrefix(d.WWNVendorExtension, "0x")
}

// ByPath returns the link in /dev/disk/by-path.
func (d Disk) ByPath() string {
	way := map[Transport]string{FibreChannel: "fc-0x500a0981891b8dc5-lun-", USB: "usb-0:1:1.0-scsi-"}[d.Transport]
	return "/dev/disk/by-path/pci-0000:00:1f.2-" + cmp.Or(way, "scsi-") + d.HCTL
}

// Typical returns a small server with two cards, an SSD and a larger spinning disk. Its MACs and serials follow from the name.
func Typical(name string) Hardware {
	id := crc32.ChecksumIEEE([]byte(name))
	mac := func(last byte) string {
		return fmt.Sprintf("52:%02x:%02x:%02x:%02x:%02x", id>>24, id>>16&0xff, id>>8&0xff, id&0xff, last)
	}
	return Hardware{
		Architecture: "x86_64", CPUs: 16, MemoryMiB: 64 << 10,
		NICs: []NIC{{Name: "eno1", MAC: mac(1)}, {Name: "eno2", MAC: mac(2)}},
		Disks: []Disk{
			{
				Name: "/dev/sda", SizeGiB: 480, Serial: fmt.Sprintf("S%08X", id), WWN: fmt.Sprintf("0x5000c500%08x", id),
				HCTL: "0:0:0:0", Model: "Quick SSD 480", Vendor: "ATA",
			},
			{
				Name: "/dev/sdb", SizeGiB: 4000, Serial: fmt.Sprintf("H%08X", id), WWN: fmt.Sprintf("0x6000c500%08x", id),
				WWNVendorExtension: "0x01",
				HCTL:               "1:0:0:0", Model: "Roomy HDD 4000", Vendor: "Platters", Rotational: true,
			},
		},
	}
}

func (h Hardware) clone() Hardware {
	h.NICs, h.Disks = slices.Clone(h.NICs), slices.Clone(h.Disks)
	return h
}
