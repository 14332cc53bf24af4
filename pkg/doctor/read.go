package doctor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/convert"
	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// object is a Kubernetes object, or a part of one. The zero value has no fields.
type object struct {
	*unstructured.Unstructured
	// subject, if set, is what a report calls it.
	subject string
}

func (o object) String() string {
	// Each report repeats this, so it is cut at the longest name that Kubernetes takes.
	return cmp.Or(o.subject,
		fmt.Sprintf("%.253s %s", o.GetKind(), strings.TrimPrefix(fmt.Sprintf("%.253s/%.253s", o.GetNamespace(), o.GetName()), "/")))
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
	found, err := readObjects(file.Data, v.budget)
	ours := 0
	for _, each := range found {
		v.add(each)
		if each.isOurs() || each.hasTopology() || each.isClusterAPIs("ClusterClass") {
			ours++
		}
	}
	switch {
	case err != nil && v.budget.IsSpent():
		v.reportResult(file.Name, err, "The limit is for all manifests together: check them in parts.")
	case err != nil && bytes.Contains(file.Data, []byte("${")):
		v.reportResult(file.Name, err, "If it is a template, fill in its variables first, with clusterctl generate.")
	case err != nil:
		v.reportResult(file.Name, err, "Fix the file. A clouds.yaml goes after --clouds, and a fencing.yaml after --fencing.")
	case ours == 0:
		v.report(Check{file.Name, Warning, "has no object of Ironstack's", "Convert a peer's manifests with ironstack import."})
	}
}

func readObjects(data []byte, budget *yamlfile.Budget) (objects []object, err error) {
	text, err := yamlfile.DecodeText(data, convert.MaxFileSize)
	if err != nil {
		return nil, err
	}
	documents, err := budget.Parse(string(text))
	for at, document := range documents {
		if yamlfile.IsNull(document) {
			continue
		}
		value, err := yamlfile.Value(&documents[at])
		if err != nil {
			return nil, err
		}
		content := asPart(value)
		if content.GetAPIVersion() == "" || content.GetKind() == "" {
			return nil, fmt.Errorf("line %d starts no Kubernetes object, with an apiVersion and a kind", document.Line)
		}
		if !content.IsList() {
			objects = append(objects, content)
			continue
		}
		list, err := content.ToList()
		if err != nil {
			return nil, fmt.Errorf("the list in line %d has an item that is no object", document.Line)
		}
		for at := range list.Items {
			objects = append(objects, object{Unstructured: &list.Items[at]})
		}
	}
	return objects, err
}

// secret returns nil if the manifests lack it.
func (v *visit) secret(namespace string, name v1alpha1.ObjectName) (map[string][]byte, error) {
	found, exists := v.find("Secret", namespace, string(name))
	if !exists {
		return nil, nil
	}
	if data, isKnown := v.secrets[found.reference()]; isKnown {
		return data, nil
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
	v.secrets[found.reference()] = data
	return data, nil
}
