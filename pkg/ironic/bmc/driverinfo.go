package bmc

// DriverInfo is the driver_info of a node in Ironic.
type DriverInfo struct {
	IPMIAddress        string `json:"ipmi_address,omitempty"`
	IPMIPort           uint16 `json:"ipmi_port,omitempty"`
	IPMIUsername       string `json:"ipmi_username,omitempty"`
	IPMIPassword       string `json:"ipmi_password,omitempty"`
	IPMIPrivilegeLevel string `json:"ipmi_priv_level,omitempty"`

	RedfishAddress  string `json:"redfish_address,omitempty"`
	RedfishSystemID string `json:"redfish_system_id,omitempty"`
	RedfishUsername string `json:"redfish_username,omitempty"`
	RedfishPassword string `json:"redfish_password,omitempty"`
	RedfishVerifyCA *bool  `json:"redfish_verify_ca,omitempty"`
}

// DriverInfo tells Ironic how to reach the BMC. skipVerify means nothing to IPMI.
func (a Address) DriverInfo(login Login, skipVerify bool) DriverInfo {
	if a.protocol == ipmi {
		return DriverInfo{
			IPMIAddress:        a.host,
			IPMIPort:           a.port,
			IPMIUsername:       login.Username,
			IPMIPassword:       login.Password,
			IPMIPrivilegeLevel: a.privilegeLevel,
		}
	}
	return DriverInfo{
		RedfishAddress:  a.protocol + "://" + a.authority(),
		RedfishSystemID: a.system,
		RedfishUsername: login.Username,
		RedfishPassword: login.Password,
		RedfishVerifyCA: new(!skipVerify),
	}
}
