package salvage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

type salvager struct{ decoder runtime.Decoder }

// hugeNumber matches the strings on which, as a quantity, Kubernetes' arithmetic would spend hours and gigabytes.
var hugeNumber = regexp.MustCompile(`"[+-]?(?:[0-9.]+[eE][+-]?[0-9]{3,}|[0-9.]{64,}[^"\\]*)"`)

// decodes is also true of a kind that no Go type stands for.
func (s salvager) decodes(text []byte) bool {
	// In its place goes what is any other string, but no quantity.
	_, _, err := s.decoder.Decode(hugeNumber.ReplaceAllLiteral(text, []byte(`"huge"`)), nil, nil)
	return err == nil || runtime.IsNotRegisteredError(err)
}

// salvage returns an object or a list that can be decoded, or else the text as it is.
func (s salvager) salvage(text []byte) []byte {
	if s.decodes(text) {
		return text
	}
	whole, reader := &unstructured.Unstructured{}, json.NewDecoder(bytes.NewReader(text))
	reader.UseNumber()
	if reader.Decode(&whole.Object) != nil {
		return text
	}
	items, isList := whole.Object["items"].([]any)
	if !isList {
		items = []any{whole.Object}
	}
	for _, item := range items {
		if fields, isObject := item.(map[string]any); isObject {
			s.salvageObject(&unstructured.Unstructured{Object: fields})
		}
	}
	salvaged, err := json.Marshal(whole.Object)
	if err != nil {
		return text
	}
	return salvaged
}

// salvageObject marks only an object whose spec has lost a field. A status is a cache, and is written anew.
func (s salvager) salvageObject(object *unstructured.Unstructured) {
	apiVersion, kind := object.GetAPIVersion(), object.GetKind()
	for _, part := range []string{"spec", "status"} {
		top := place{path: part, decodes: func(value any) bool {
			text, err := json.Marshal(map[string]any{"apiVersion": apiVersion, "kind": kind, part: value})
			return err == nil && s.decodes(text)
		}}
		fields, _ := object.Object[part].(map[string]any)
		if top.decodes(fields) {
			continue
		}
		faults := strings.Join(top.prune(fields), ", and ")
		if part == "spec" {
			_ = unstructured.SetNestedField(object.Object, faults, "metadata", "annotations", v1alpha1.UndecodableAnnotation)
		} else {
			klog.InfoS("Ignoring a part of a status that cannot be decoded", "kind", kind, "object", klog.KObj(object), "fault", faults)
		}
	}
}

// place is one field of an object.
type place struct {
	path string
	// decodes reports whether an object with nothing but a value there does.
	decodes func(value any) bool
}

func (p place) member(key string) place {
	return place{p.path + "." + key, func(value any) bool { return p.decodes(map[string]any{key: value}) }}
}

func (p place) item(index int) place {
	return place{fmt.Sprintf("%s[%d]", p.path, index), func(value any) bool { return p.decodes([]any{value}) }}
}

// prune removes and describes the fields at fault. A list goes as a whole, because a patch could not leave out a part of it.
func (p place) prune(fields map[string]any) (faults []string) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		member := p.member(key)
		switch inner, isObject := fields[key].(map[string]any); {
		case member.decodes(fields[key]):
		case isObject && member.decodes(map[string]any{}):
			faults = append(faults, member.prune(inner)...)
		default:
			faults = append(faults, member.describe(fields[key]))
			delete(fields, key)
		}
	}
	return faults
}

// describe names the first value at fault within one that cannot be decoded.
func (p place) describe(value any) string {
	switch value := value.(type) {
	case []any:
		for index, item := range value {
			if inner := p.item(index); !inner.decodes(item) {
				return inner.describe(item)
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if inner := p.member(key); !inner.decodes(value[key]) {
				return inner.describe(value[key])
			}
		}
	}
	return fmt.Sprintf("%s cannot be %.40s", p.path, fmt.Sprint(value))
}
