package deploy

import "strings"

// agentDefaults are the settings for what the agent does on a host: how it boots, inspects and erases.
func (i *Ironic) agentDefaults() (f ini) {
	f.set("DEFAULT", "enabled_inspect_interfaces", "agent,redfish,idrac-redfish,no-inspect", "default_inspect_interface", "agent")
	f.set("inspector", "require_managed_boot", "true", "hooks", "ramdisk-error,validate-interfaces,ports,architecture,memory,root-device")
	// Cleaning erases partition tables. Ironic's default overwrites whole disks, for hours.
	f.set("deploy", "erase_devices_priority", "0", "erase_devices_metadata_priority", "10")
	// The agent comes over plain HTTP, so a CA that came with it would prove nothing.
	kernelParams := strings.TrimSpace("nofb nomodeset ipa-insecure=1 " + i.Spec.DeployRamdisk.ExtraKernelParams)
	f.set("pxe", "kernel_append_params", kernelParams)
	f.set("redfish", "kernel_append_params", kernelParams)
	return f
}
