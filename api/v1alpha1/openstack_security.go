package v1alpha1

const (
	// SecurityGroupsAppliedCondition is on an OpenStackServer whose spec gives a port security groups.
	// It is False while such a port has port security off, and so no firewall.
	SecurityGroupsAppliedCondition = "SecurityGroupsApplied"

	// ReasonPortSecurityOff says that security groups were asked for, and do not apply.
	ReasonPortSecurityOff = "PortSecurityOff"
)

// DisablesPortSecurity reports whether the spec itself turns port security off on the cluster's network.
func (s *OpenStackClusterSpec) DisablesPortSecurity() bool {
	return s.ManagedNetwork != nil && s.ManagedNetwork.EnablePortSecurity != nil && !*s.ManagedNetwork.EnablePortSecurity
}
