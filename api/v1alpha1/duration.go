package v1alpha1

import "time"

// Duration is a length of time, such as 500ms, 30s, 5m or 1h30m.
//
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$`
type Duration string

// Value returns the length. That of an empty Duration is zero, and the API server lets in no other that does not parse.
func (d Duration) Value() time.Duration {
	value, _ := time.ParseDuration(string(d))
	return value
}
