package v1alpha1

// DisablesPortSecurity reports whether the spec itself turns port security off on the cluster's network.
func (s *OpenStackClusterSpec) DisablesPortSecurity() bool {
	return s.ManagedNetwork != nil && s.ManagedNetwork.EnablePortSecurity != nil && !*s.ManagedNetwork.EnablePortSecurity
}
