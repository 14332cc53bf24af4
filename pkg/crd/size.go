package crd

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Kubernetes' validator compares each fault with all before it, and gives each its whole path. These keep that short.
const (
	// mostValues has room for the longest lists that our kinds take.
	mostValues = 20_000
	longestKey = 1024
)

// sizeFault finds what is too large to be validated.
func sizeFault(object map[string]any, structure *schema.Structural) *Fault {
	left := mostValues
	var visit func(value any, structure *schema.Structural, path *field.Path) *Fault
	visit = func(value any, structure *schema.Structural, path *field.Path) *Fault {
		left--
		if left < 0 {
			return &Fault{
				Message: fmt.Sprintf("has more than %d values, the limit for an object of Ironstack's", mostValues), IsOfSize: true,
			}
		}
		if structure == nil {
			structure = &schema.Structural{}
		}
		items, _ := value.([]any)
		if rules := structure.ValueValidation; rules != nil && rules.MaxItems != nil && int64(len(items)) > *rules.MaxItems {
			return &Fault{Field: path.String(), Message: fmt.Sprintf("must have at most %d items", *rules.MaxItems), IsOfSize: true}
		}
		for at, item := range items {
			if fault := visit(item, structure.Items, path.Index(at)); fault != nil {
				return fault
			}
		}
		fields, _ := value.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if len(key) > longestKey {
				return &Fault{Message: fmt.Sprintf("has a key of more than %d bytes", longestKey), IsOfSize: true}
			}
			property := structure.Properties[key]
			if fault := visit(fields[key], &property, path.Child(key)); fault != nil {
				return fault
			}
		}
		return nil
	}
	return visit(object, structure, nil)
}
