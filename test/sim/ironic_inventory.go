package sim

import (
	"fmt"
	"strings"

	"github.com/ironstack/ironstack/test/sim/metal"
)

const cpuModel = "Simulated CPU"

func systemVendor(name string) document {
	return document{"manufacturer": "Simulated Systems", "product_name": "Rack Server", "serial_number": "SN-" + name}
}

// agentInventory is what ironic-python-agent reports.
func agentInventory(agent metal.Agent, name string, hardware metal.Hardware) document {
	var interfaces []document
	for _, nic := range hardware.NICs {
		interfaces = append(interfaces, document{
			"name": nic.Name, "mac_address": nic.MAC, "ipv4_address": nil, "ipv6_address": nil, "has_carrier": true,
			"vendor": "0x8086", "product": "0x1572", "speed_mbps": 10000, "lldp": nil, "client_id": nil, "biosdevname": nil,
		})
	}
	return document{
		"hostname": "localhost", "system_vendor": systemVendor(name), "interfaces": interfaces, "disks": agent.Report(hardware.Disks),
		"cpu": document{
			"model_name": cpuModel, "frequency": "2400.0000", "count": hardware.CPUs, "architecture": hardware.Architecture,
			"flags": []string{"fpu"},
		},
		"memory": document{"physical_mb": hardware.MemoryMiB, "total": int64(hardware.MemoryMiB-512) << 20},
		"boot":   document{"current_boot_mode": "uefi", "pxe_interface": hardware.NICs[0].MAC},
	}
}

// redfishInventory is the little that Ironic reads from a BMC: no card has a name, and no disk a path or a serial.
func redfishInventory(name string, hardware metal.Hardware) document {
	var interfaces, disks []document
	for _, nic := range hardware.NICs {
		interfaces = append(interfaces, document{"mac_address": strings.ToUpper(nic.MAC)})
	}
	for bay, disk := range hardware.Disks {
		disks = append(disks, document{"name": fmt.Sprint("Drive ", bay), "size": disk.Bytes()})
	}
	return document{
		"system_vendor": systemVendor(name), "interfaces": interfaces, "disks": disks,
		"cpu":    document{"model_name": cpuModel, "frequency": 2400, "count": hardware.CPUs, "architecture": hardware.Architecture},
		"memory": document{"physical_mb": hardware.MemoryMiB},
		"boot":   document{"current_boot_mode": "uefi"},
	}
}
