// Package crd judges objects by Ironstack's own CRDs, as the API server would, with no cluster.
package crd

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/config"
)

type definition struct {
	structure *schema.Structural
	values    validation.SchemaValidator
	// rules take a while to compile.
	rules func() *cel.Validator
}

var definitions = sync.OnceValue(func() map[string]definition {
	all := map[string]definition{}
	files, _ := fs.Glob(config.Manifests, "crd/*.yaml")
	for _, file := range files {
		kind, found, err := read(file)
		if err != nil {
			panic(fmt.Sprintf("the built-in %s is broken: %v", file, err))
		}
		all[kind] = found
	}
	return all
})

func read(file string) (kind string, found definition, err error) {
	var crd apiextensionsv1.CustomResourceDefinition
	var properties apiextensions.JSONSchemaProps
	data, err := config.Manifests.ReadFile(file)
	if err == nil {
		err = yaml.Unmarshal(data, &crd)
	}
	if err == nil {
		err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
			crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &properties, nil)
	}
	if err == nil {
		found.structure, err = schema.NewStructural(&properties)
	}
	if err == nil {
		found.values, _, err = validation.NewSchemaValidator(&properties)
	}
	found.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(found.structure, true, celconfig.PerCallLimit) })
	return crd.Spec.Names.Kind, found, err
}

// Schema returns the fields of one of our kinds, and nil for any other.
func Schema(kind string) *schema.Structural { return definitions()[kind].structure }

// Fault is a reason to refuse an object. It quotes no value, which may be a password.
type Fault struct {
	Field, Message string
	// ByRule says that the fault may depend on the fields beside Field.
	ByRule bool
	// IsOfSize says that the object was too large to be checked.
	IsOfSize bool
}

func (f Fault) String() string { return strings.TrimPrefix(f.Field+": "+f.Message, ": ") }

// Check fills in an object's defaults, and returns its faults. Of a kind that is not ours it checks the metadata.
func Check(object *unstructured.Unstructured) (faults []Fault) {
	add := func(problems field.ErrorList, byRule bool) {
		for _, problem := range problems {
			detail := strings.TrimPrefix(strings.TrimPrefix(problem.Detail, problem.Field), " in body ")
			faults = append(faults, Fault{
				strings.TrimPrefix(problem.Field, "<nil>"), cmp.Or(detail, strings.ToLower(problem.Type.String())), byRule, false,
			})
		}
	}
	kind, isOurs := definitions()[object.GetKind()]
	if isOurs {
		if fault := sizeFault(object.Object, kind.structure); fault != nil {
			return []Fault{*fault}
		}
	}
	if object.GetName() == "" && object.GetGenerateName() != "" {
		object.SetName(object.GetGenerateName() + "x")
	}
	add(metavalidation.ValidateObjectMetaAccessor(object, object.GetNamespace() != "", metavalidation.NameIsDNSSubdomain,
		field.NewPath("metadata")), false)
	if !isOurs {
		return faults
	}
	for _, unknown := range pruning.PruneWithOptions(object.Object, kind.structure, true,
		schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		faults = append(faults, Fault{Field: unknown, Message: "there is no such field"})
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object.Object, kind.structure)
	defaulting.Default(object.Object, kind.structure)
	problems := append(validation.ValidateCustomResource(nil, object.Object, kind.values),
		listtype.ValidateListSetsAndMaps(nil, kind.structure, object.Object)...)
	add(problems, false)
	if len(problems) == 0 {
		problems, _ = kind.rules().Validate(context.Background(), nil, kind.structure, object.Object, nil, celconfig.RuntimeCELCostBudget)
		add(problems, true)
	}
	return faults
}
