package reconcile

import (
	"maps"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Annotate sets annotations, removes those whose value is empty, and reports whether that changed any.
func Annotate(object metav1.Object, values map[string]string) bool {
	before, after := object.GetAnnotations(), map[string]string{}
	maps.Copy(after, before)
	for key, value := range values {
		if after[key] = value; value == "" {
			delete(after, key)
		}
	}
	object.SetAnnotations(after)
	return !maps.Equal(before, after)
}

// FormatCount returns a count as an annotation's value. Zero is none.
func FormatCount(count int32) string {
	if count <= 0 {
		return ""
	}
	return strconv.Itoa(int(count))
}

// ParseCount reads FormatCount's text. Anything else is zero.
func ParseCount(text string) int32 {
	count, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0
	}
	return int32(count)
}

// ParseList reads an annotation that lists values with commas.
func ParseList(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, ",")
}
