package kinds

import (
	"reflect"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

func TestTableHasEveryKindOfTheAPI(t *testing.T) {
	var registered, listed []string
	for name, goType := range NewScheme().KnownTypes(v1alpha1.GroupVersion) {
		if _, isObject := goType.FieldByName("ObjectMeta"); isObject {
			registered = append(registered, name)
		}
	}
	g := NewWithT(t)
	for _, each := range table {
		listed = append(listed, each.Name)
		g.Expect(NameOf(each.NewList())).To(Equal(each.Name + "List"))
	}
	g.Expect(listed).To(ConsistOf(registered))
}

// A kind that connects, and is not marked so, would have its Secret released while it uses it.
func TestKindWithAnIdentityRefHoldsItsCredentials(t *testing.T) {
	// The credentials of a machine are used by its server, and those of a cluster's template by the clusters made from it.
	passesThemOn := []string{"IronstackMachine", "IronstackClusterTemplate"}
	for _, each := range table {
		if contains(reflect.TypeOf(each.New()), reflect.TypeFor[v1alpha1.OpenStackIdentityReference]()) &&
			!slices.Contains(passesThemOn, each.Name) {
			NewWithT(t).Expect(each.UsesCredentials && each.UsesSecrets).To(BeTrue(), each.Name)
		}
	}
}

func contains(outer, wanted reflect.Type) bool {
	switch {
	case outer == wanted:
		return true
	case outer.Kind() == reflect.Pointer, outer.Kind() == reflect.Slice:
		return contains(outer.Elem(), wanted)
	case outer.Kind() == reflect.Struct && outer.PkgPath() == wanted.PkgPath():
		return slices.ContainsFunc(reflect.VisibleFields(outer), func(field reflect.StructField) bool {
			return contains(field.Type, wanted)
		})
	}
	return false
}
