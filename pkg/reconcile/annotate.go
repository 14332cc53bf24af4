package reconcile

import (
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Annotate sets annotations, removes those whose value is empty, and reports whether that changed any.
func Annotate(object metav1.Object, values map[string]string) bool {
	before, after := object.GetAnnotations(), map[string]string{}
	maps.Copy(after, before)
	for key, value := range values {
		after[key] = value
		if value == "" {
			delete(after, key)
		}
	}
	object.SetAnnotations(after)
	return !maps.Equal(before, after)
}

// AnnotationIsTrue reports whether an object has an annotation that is "true".
func AnnotationIsTrue(object client.Object, annotation string) bool {
	return object.GetAnnotations()[annotation] == "true"
}
