package convert

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/ironstack/ironstack/pkg/crd"
	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// object is a document of the output. It is made of the input's own nodes, which keep their quotes and so their variables' types.
type object struct {
	root *yaml.Node
	// schema is nil for a kind that is not ours.
	schema *schema.Structural
	keys   keyIndexes
}

// place is a value of an object, which may not exist yet.
type place struct {
	object *object
	path   path
}

// isWord reports whether a value is text in every version of YAML with no quotes. That spares most values a run of the encoder.
func isWord(value string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if value == "" || !strings.Contains(letters, value[:1]) || strings.Trim(value, letters+"0123456789-_./") != "" {
		return false
	}
	return len(value) > len("false") ||
		!slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(value))
}

func text(value string) *yaml.Node {
	if isWord(value) {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	}
	node := &yaml.Node{}
	// The library picks the quotes that keep this text in every version of YAML.
	if node.Encode(value) != nil || node.Value != value {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value, Style: yaml.DoubleQuotedStyle}
	}
	return node
}

func boolean(value bool) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: strconv.FormatBool(value)}
}

// plain leaves the type to whoever reads the output, so it suits a number, or a variable for one.
func plain(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }

// draft starts an object that is not in the output.
func draft(kind string) place {
	return place{object: &object{root: &yaml.Node{Kind: yaml.MappingNode}, schema: crd.Schema(kind), keys: keyIndexes{}}}
}

// add starts an object that follows the document's others.
func (d *document) add(apiVersion, kind string) place {
	to := draft(kind)
	to.at("apiVersion").setText(apiVersion)
	to.at("kind").setText(kind)
	to.at("metadata").open()
	d.objects = append(d.objects, to.object)
	return to
}

// addBeside starts an object in the namespace of the document.
func (d *document) addBeside(apiVersion, kind, name string) place {
	to := d.add(apiVersion, kind)
	to.at("metadata.name").setText(name)
	if d.namespace != "" {
		to.at("metadata.namespace").setText(d.namespace)
	}
	return to
}

func (p place) key(key string) place { return place{p.object, p.path.with(key)} }

func (p place) at(dotted string) place { return place{p.object, p.path.with(parsePath(dotted)...)} }

func (p place) node() *yaml.Node {
	node := p.object.root
	for _, step := range p.path {
		node = p.object.keys.child(node, step)
	}
	return node
}

func (p place) exists() bool { return p.node() != nil }

func (p place) text() string { return field{node: p.node()}.text() }

func (p place) isFalse() bool { return field{node: p.node()}.is(false) }

// next is the place of one more item of a list.
func (p place) next() place {
	if list := p.node(); list != nil {
		return p.key(index(len(list.Content)))
	}
	return p.key(index(0))
}

// set makes the mappings and lists on the way.
func (p place) set(value *yaml.Node) {
	last := p.path[len(p.path)-1]
	parent, kind := place{p.object, p.path[:len(p.path)-1]}, yaml.MappingNode
	number, isIndex := indexOf(last)
	if isIndex {
		kind = yaml.SequenceNode
	}
	if node := parent.node(); node == nil || node.Kind != kind {
		parent.set(&yaml.Node{Kind: kind})
	}
	container := parent.node()
	switch at := p.object.keys.find(container, last); {
	case at >= 0:
		container.Content[at] = value
	case isIndex:
		for len(container.Content) < number {
			container.Content = append(container.Content, &yaml.Node{Kind: yaml.MappingNode})
		}
		container.Content = append(container.Content, value)
	default:
		container.Content = append(container.Content, text(last), value)
	}
}

func (p place) setText(value string) { p.set(text(value)) }

// setData fills a key of a Secret's data, where nothing takes a password for a variable.
func (p place) setData(value string) { p.setText(base64.StdEncoding.EncodeToString([]byte(value))) }

// open makes a mapping, whose presence alone may mean something.
func (p place) open() place {
	if !p.exists() {
		p.set(&yaml.Node{Kind: yaml.MappingNode})
	}
	return p
}

// copy takes over a value as it is, unless it says nothing.
func (p place) copy(from field) {
	if !from.isEmpty() {
		from.drop()
		p.set(yamlfile.Clone(from.node))
	}
}

func (p place) remove(key string) { field{node: p.node()}.remove(key) }

// schema is nil where our kind has no such field.
func (p place) schema() *schema.Structural {
	current := p.object.schema
	for _, step := range p.path {
		if current == nil {
			break
		}
		property, isKnown := current.Properties[step]
		switch _, isIndex := indexOf(step); {
		case isIndex:
			current = current.Items
		case isKnown:
			current = &property
		case current.AdditionalProperties != nil:
			current = current.AdditionalProperties.Structural
		default:
			current = nil
		}
	}
	return current
}
