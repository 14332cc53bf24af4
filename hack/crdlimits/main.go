// Command crdlimits narrows the schemas of CRD files to what their Go types can decode.
// controller-gen admits more, and the fields of Kubernetes' own types can take no marker of ours.
package main

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

const (
	// The format date-time also admits small letters, any fraction and any offset.
	seconds, zone = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`, `(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`
	// controller-gen's pattern admits a fraction as an exponent, and one so long that parsing it never ends.
	quantity = `^[+-]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,2})?$`
)

// definition is a CRD without its status.
type definition struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta                            `json:"metadata"`
	Spec            apiextensionsv1.CustomResourceDefinitionSpec `json:"spec"`
}

func main() {
	for _, file := range os.Args[1:] {
		if err := rewrite(file); err != nil {
			fmt.Fprintf(os.Stderr, "crdlimits: %s: %v\n", file, err)
			os.Exit(1)
		}
	}
}

func rewrite(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var crd definition
	if err := yaml.UnmarshalStrict(text, &crd); err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return err
	}
	narrow(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, scheme.KnownTypes(v1alpha1.GroupVersion)[crd.Spec.Names.Kind])
	text, err = yaml.Marshal(crd)
	if err != nil {
		return err
	}
	return os.WriteFile(file, append([]byte("---\n"), text...), 0o600)
}

func narrow(schema *apiextensionsv1.JSONSchemaProps, goType reflect.Type) {
	switch kind := goType.Kind(); {
	case goType == reflect.TypeFor[metav1.Time]():
		schema.Pattern = seconds + `(\.\d+)?` + zone
	case goType == reflect.TypeFor[metav1.MicroTime]():
		schema.Pattern = seconds + `\.\d{6}` + zone
	case goType == reflect.TypeFor[resource.Quantity]():
		schema.Pattern = quantity
	case goType == reflect.TypeFor[intstr.IntOrString](), kind == reflect.Int32:
		if schema.Minimum == nil {
			schema.Minimum = new(float64(math.MinInt32))
		}
		if schema.Maximum == nil {
			schema.Maximum = new(float64(math.MaxInt32))
		}
	case kind == reflect.Pointer:
		narrow(schema, goType.Elem())
	case kind == reflect.Slice && schema.Items != nil:
		narrow(schema.Items.Schema, goType.Elem())
	case kind == reflect.Map && schema.AdditionalProperties != nil:
		narrow(schema.AdditionalProperties.Schema, goType.Elem())
	case kind == reflect.Struct:
		narrowFields(schema, goType)
	}
}

func narrowFields(schema *apiextensionsv1.JSONSchemaProps, goType reflect.Type) {
	for field := range goType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if property, found := schema.Properties[name]; found {
			narrow(&property, field.Type)
			schema.Properties[name] = property
		} else if name == "" && field.Anonymous {
			narrow(schema, field.Type)
		}
	}
}
