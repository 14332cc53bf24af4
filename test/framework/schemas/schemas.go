// Package schemas walks the schemas of Ironstack's kinds, so that a test covers a new field by itself.
package schemas

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// item stands in a path for the first item of a list.
const item = "[0]"

// Kinds returns the names of all.
func Kinds() (kinds []string) {
	scheme := runtime.NewScheme()
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	known := scheme.KnownTypes(v1alpha1.GroupVersion)
	for _, kind := range slices.Sorted(maps.Keys(known)) {
		if known[kind+"List"] != nil {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// Leaf is a field that holds no other.
type Leaf struct {
	Path   []string
	Schema *schema.Structural
}

func (l Leaf) String() string { return strings.ReplaceAll(strings.Join(l.Path, "."), "."+item, item) }

// Leaves returns those below a part of a kind, such as spec, in a fixed order.
func Leaves(kind *schema.Structural, part string) iter.Seq[Leaf] {
	return func(yield func(Leaf) bool) {
		if below, found := kind.Properties[part]; found {
			walk(Leaf{[]string{part}, &below}, yield)
		}
	}
}

func walk(at Leaf, yield func(Leaf) bool) bool {
	into := func(step string, below *schema.Structural) bool {
		return walk(Leaf{append(slices.Clip(at.Path), step), below}, yield)
	}
	switch {
	case at.Schema.Items != nil:
		return into(item, at.Schema.Items)
	case at.Schema.AdditionalProperties != nil && at.Schema.AdditionalProperties.Structural != nil:
		return into("key", at.Schema.AdditionalProperties.Structural)
	case len(at.Schema.Properties) == 0:
		return yield(at)
	}
	for _, name := range slices.Sorted(maps.Keys(at.Schema.Properties)) {
		if !into(name, new(at.Schema.Properties[name])) {
			return false
		}
	}
	return true
}

// Set gives the field a value in an object, and makes what leads there.
func (l Leaf) Set(object map[string]any, value any) { set(object, l.Path, value) }

func set(parent any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	if path[0] == item {
		items, _ := parent.([]any)
		if len(items) == 0 {
			items = []any{nil}
		}
		items[0] = set(items[0], path[1:], value)
		return items
	}
	fields, _ := parent.(map[string]any)
	if fields == nil {
		fields = map[string]any{}
	}
	fields[path[0]] = set(fields[path[0]], path[1:], value)
	return fields
}

// Values returns, as JSON, ordinary values of the field's type, at least two, and then those at and beyond the edges of what Go can hold.
func (l Leaf) Values() []string {
	integers := []string{
		"1", "2", "0", "-1", "255", "256", "65536", "2147483647", "2147483648", "-2147483648", "-2147483649", "4294967296", "10737418240",
		"9223372036854775807", "9223372036854775808", "-9223372036854775809", "1e18", "1e19", "1e300", "1.0", "1.5",
	}
	texts := []string{
		`"a"`, `"b"`, `""`, `"00000000-0000-4000-8000-000000000000"`,
		`"192.0.2.1"`, `"192.0.2.0/24"`, `"::"`, `"0.0.0.0/0"`, `"00:00:5e:00:53:01"`,
		`"0s"`, `"99999h99999h99999h"`, `"` + strings.Repeat("a", 63) + `"`, `"` + strings.Repeat("9", 255) + `"`, `"%s\n\u0000"`,
		`"2026-01-02T03:04:05Z"`, `"2026-01-02T03:04:05.000006Z"`,
		`"2026-01-02T03:04:05.6Z"`, `"2026-01-02t03:04:05z"`, `"2026-01-02T03:04:05x6Z"`,
		`"2026-01-02T03:04:05+99:99"`, `"2026-01-02T03:04:05Zt"`, `"2026-02-30T03:04:05Z"`, `"0000-01-01T00:00:00+23:59"`,
		`"1Gi"`, `"1.Ki"`, `".5m"`, `"+1.e5"`, `"1e1.5"`, `"1e99999999999999999999"`, `"9999999999999999999999Ei"`, `"1e-99"`,
	}
	switch {
	case l.Schema.XIntOrString:
		return slices.Concat(integers, texts)
	case l.Schema.Type == "integer", l.Schema.Type == "number":
		return integers
	case l.Schema.Type == "boolean":
		return []string{"true", "false"}
	case l.Schema.Type == "object":
		return []string{"{}", `{"key": 1e300}`}
	}
	if checks := l.Schema.ValueValidation; checks != nil {
		for _, allowed := range checks.Enum {
			text, _ := allowed.Object.(string)
			texts = append(texts, `"`+text+`"`)
		}
	}
	return texts
}
