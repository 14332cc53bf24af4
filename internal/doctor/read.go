package doctor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/internal/convert"
	"github.com/ironstack/ironstack/internal/yamlfile"
)

// object is a Kubernetes object, or a part of one. The zero value has no fields.
type object struct {
	*unstructured.Unstructured
	// subject, if set, is what a report calls it.
	subject string
}

func (o object) String() string {
	return cmp.Or(o.subject, o.GetKind()+" "+strings.TrimPrefix(o.GetNamespace()+"/"+o.GetName(), "/"))
}

// field returns nil if the path leads nowhere.
func (o object) field(path []string) any {
	if o.Unstructured == nil {
		return nil
	}
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, path...)
	return value
}

func asPart(value any) object {
	fields, _ := value.(map[string]any)
	return object{Unstructured: &unstructured.Unstructured{Object: fields}}
}

func (o object) at(path ...string) object { return asPart(o.field(path)) }

func (o object) text(path ...string) string {
	text, _ := o.field(path).(string)
	return text
}

func (o object) items(path ...string) (items []object) {
	values, _ := o.field(path).([]any)
	for _, value := range values {
		items = append(items, asPart(value))
	}
	return items
}

func (o object) isOurs() bool { return o.GroupVersionKind().Group == v1alpha1.Group }

func as[T any](o object) (typed T, err error) {
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &typed)
	return typed, err
}

func (v *visit) read(file File) {
	found, err := readObjects(file.Data)
	ours := 0
	for _, each := range found {
		if v.objects = append(v.objects, each); each.isOurs() || each.hasTopology() || each.isClusterAPIs("ClusterClass") {
			ours++
		}
	}
	switch {
	case err != nil && bytes.Contains(file.Data, []byte("${")):
		v.judge(file.Name, err, "If it is a template, fill in its variables first, with clusterctl generate.")
	case err != nil:
		v.judge(file.Name, err, "Mend the file. A clouds.yaml goes after --clouds, and a fencing.yaml after --fencing.")
	case ours == 0:
		v.report(Check{file.Name, Warning, "has no object of Ironstack's", "Convert a peer's manifests with ironstack import."})
	}
}

func readObjects(data []byte) (objects []object, err error) {
	documents, err := yamlfile.Documents(data, convert.MaxFileSize)
	for _, document := range documents {
		if yamlfile.IsNull(document) {
			continue
		}
		// Kubernetes reads an older YAML, in which yes is true.
		content := &unstructured.Unstructured{}
		text, err := yamlv3.Marshal(&document)
		if err != nil || yaml.UnmarshalStrict(text, content) != nil || content.GetAPIVersion() == "" {
			return nil, fmt.Errorf("line %d starts no Kubernetes object, with an apiVersion, a kind and no key twice", document.Line)
		}
		if !content.IsList() {
			objects = append(objects, object{Unstructured: content})
		} else if list, err := content.ToList(); err != nil {
			return nil, fmt.Errorf("the list in line %d has an item that is no object", document.Line)
		} else {
			for at := range list.Items {
				objects = append(objects, object{Unstructured: &list.Items[at]})
			}
		}
	}
	return objects, err
}

func (v *visit) find(kind, namespace, name string) (found object, exists bool) {
	for _, each := range v.objects {
		if each.GetKind() == kind && each.GetNamespace() == namespace && each.GetName() == name {
			found, exists = each, true
		}
	}
	return found, exists
}

func (v *visit) first(matches func(object) bool) (found object, exists bool) {
	if at := slices.IndexFunc(v.objects, matches); at >= 0 {
		return v.objects[at], true
	}
	return found, false
}

// secret returns nil if the manifests lack it.
func (v *visit) secret(namespace string, name v1alpha1.ObjectName) (map[string][]byte, error) {
	found, exists := v.find("Secret", namespace, string(name))
	if !exists {
		return nil, nil
	}
	secret, err := as[corev1.Secret](found)
	if err != nil {
		return nil, errors.New(found.String() + " must have base64 under data, and text under stringData")
	}
	data := map[string][]byte{}
	maps.Copy(data, secret.Data)
	for key, text := range secret.StringData {
		data[key] = []byte(text)
	}
	return data, nil
}
