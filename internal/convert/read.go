package convert

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ironstack/ironstack/internal/yamlfile"
)

func (r *run) refuse(file, format string, args ...any) {
	r.problems = append(r.problems, Note{File: file, Message: fmt.Sprintf(format, args...)})
}

func (r *run) read(file File) {
	if bytes.HasPrefix(file.Data, []byte("PK\x03\x04")) || bytes.HasPrefix(file.Data, []byte("\xd0\xcf\x11\xe0")) {
		r.refuse(file.Name, "is a workbook or an archive: save the sheet as CSV")
		return
	}
	decoded, err := yamlfile.DecodeText(file.Data, MaxFileSize)
	if err != nil {
		r.refuse(file.Name, "%v", err)
		return
	}
	text, before := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)), len(r.documents)+len(r.problems)
	if isHostList(file.Name, text) {
		r.readHosts(file.Name, text)
	} else {
		r.readManifests(file.Name, r.variables.hide(text))
	}
	if len(r.documents)+len(r.problems) == before {
		r.refuse(file.Name, "has no object and no host")
	}
}

var documentMarker = regexp.MustCompile(`^(---|\.\.\.)(\s|$)`)

func (r *run) readManifests(file, text string) {
	nodes, err := yamlfile.Documents([]byte(text), len(text))
	if err != nil {
		r.refuse(file, "%v", err)
		return
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for _, node := range nodes {
		if yamlfile.IsNull(node) {
			continue
		}
		root, err := expand(node)
		if err != nil {
			r.refuse(file, "%v", err)
			continue
		}
		// The parser also counts some signs of Unicode as the end of a line.
		first := min(node.Line, len(lines)) - 1
		end := first + 1
		for first > 0 && !documentMarker.MatchString(lines[first]) && !documentMarker.MatchString(lines[first-1]) {
			first--
		}
		for end < len(lines) && !documentMarker.MatchString(lines[end]) {
			end++
		}
		r.addDocument(file, root, source{lines: lines[first:end], firstLine: first + 1})
	}
}

// expand returns a copy with its aliases and merge keys written out, so that a change of one place changes no other.
func expand(node yaml.Node) (*yaml.Node, error) {
	node = yamlfile.Dereference(node)
	children := make([]yaml.Node, len(node.Content))
	for at, child := range node.Content {
		children[at] = *child
	}
	if node.Kind == yaml.MappingNode {
		values, err := yamlfile.Mapping(node)
		if err != nil {
			return nil, err
		}
		children = inOrder(children, values)
	}
	node.Anchor, node.Content = "", nil
	for _, child := range children {
		expanded, err := expand(child)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, expanded)
	}
	return &node, nil
}

// inOrder returns a mapping's own keys with their values, and then those that it merges.
func inOrder(own []yaml.Node, values map[string]yaml.Node) (pairs []yaml.Node) {
	for pair := range slices.Chunk(own, 2) {
		if key := yamlfile.Dereference(pair[0]); key.ShortTag() != "!!merge" {
			pairs = append(pairs, key, pair[1])
			delete(values, key.Value)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, *text(key), values[key])
	}
	return pairs
}

func (r *run) addDocument(file string, root *yaml.Node, written source) {
	d := &document{run: r, file: file, source: written, used: map[*yaml.Node]use{}}
	d.field = field{document: d, node: root}
	kind, items := d.at("kind").text(), d.at("items")
	version, err := schema.ParseGroupVersion(d.at("apiVersion").text())
	switch {
	case strings.HasSuffix(kind, "List") && (items.exists() || kind == "List"):
		if items.exists() && items.node.Kind != yaml.SequenceNode {
			items.refuse("is not a list")
		}
		for _, item := range items.items() {
			// The API server leaves these out of the items of a list of one of Kubernetes' own kinds.
			if kind != "List" && item.isMapping() && !item.at("kind").exists() {
				item.node.Content = append([]*yaml.Node{text("apiVersion"), text(version.String()), text("kind"), text(strings.TrimSuffix(kind, "List"))}, item.node.Content...)
			}
			r.addDocument(file, item.node, source{})
		}
		return
	case kind == "" && d.at("config").isMapping():
		d.kind = settingsKind
	case kind == "" || err != nil || version.Empty():
		d.refuse("is not a Kubernetes object, with an apiVersion and a kind; nor is the file a list of hosts, with the columns %s", strings.Join(requiredColumns, ", "))
		return
	default:
		d.kind, d.version = schema.GroupKind{Group: version.Group, Kind: kind}, version.Version
	}
	// The operator spells it InstanceHa.
	if d.kind.Group == instanceHAKind.Group && strings.EqualFold(kind, instanceHAKind.Kind) {
		d.kind = instanceHAKind
	}
	d.namespace, d.name = d.at("metadata.namespace").text(), d.at("metadata.name").text()
	r.documents, r.named[d.identity] = append(r.documents, d), d
	if d.kind == standaloneIronic || d.kind == openStackIronic {
		r.ironics = append(r.ironics, d)
	}
}
