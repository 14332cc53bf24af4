package convert

import (
	"bytes"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

func (r *run) refuse(file, format string, args ...any) {
	r.problems.add(func() Note { return Note{File: file, Message: fmt.Sprintf(format, args...)} })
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
	text, before := strings.ReplaceAll(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\r", "\n"), len(r.documents)+r.problems.added
	if isHostList(file.Name, text) {
		r.readHosts(file.Name, text)
	} else {
		r.readManifests(file.Name, text)
	}
	if len(r.documents)+r.problems.added == before && !r.isStopped() {
		r.refuse(file.Name, "has no object and no host")
	}
}

func (r *run) readManifests(file, written string) {
	text, isHidden := r.variables.hide(written)
	if !isHidden {
		r.stop(Note{File: file, Message: fmt.Sprintf("has more than %d variables%s", mostVariables, r.countedWith)})
		return
	}
	nodes, err := r.input.Parse(text)
	if err != nil && r.input.IsSpent() {
		r.withinInput(file, err)
	} else if err != nil {
		r.refuse(file, "%v", err)
	}
	// All aliases are written out first, because adding a document can change it.
	var roots []*yaml.Node
	for at := range nodes {
		if err := yamlfile.Expand(&nodes[at]); err != nil {
			r.refuse(file, "%v", err)
		} else if !yamlfile.IsNull(nodes[at]) {
			roots = append(roots, &nodes[at])
		}
	}
	sources := sourceCutter{rest: text}
	for _, root := range roots {
		if r.isStopped() || !r.withinInput(file, r.input.Spend(0, r.variables.sizeBelow(root))) {
			return
		}
		r.addDocument(file, root, sources.around(root.Line))
	}
}

// addItems adds the items of a List.
func (r *run) addItems(file, kind, apiVersion string, items field) {
	if !items.exists() {
		return
	}
	if items.node.Kind != yaml.SequenceNode {
		items.refuse("is not a list")
		return
	}
	// The API server leaves these out of the items of a list of one of Kubernetes' own kinds.
	header := &yaml.Node{Content: []*yaml.Node{text("apiVersion"), text(apiVersion), text("kind"), text(strings.TrimSuffix(kind, "List"))}}
	for _, item := range items.node.Content {
		if kind != "List" && item.Kind == yaml.MappingNode && !(field{node: r.keys.child(item, "kind")}).exists() {
			r.withinInput(file, r.input.Spend(len(header.Content), len(apiVersion)+len(kind)+r.variables.sizeBelow(header)))
			removeKeys(item, func(key string) bool { return key == "apiVersion" || key == "kind" })
			item.Content = append(yamlfile.Clone(header).Content, item.Content...)
		}
		if r.isStopped() {
			return
		}
		r.addDocument(file, item, source{})
	}
}

func (r *run) addDocument(file string, root *yaml.Node, written source) {
	d := &document{run: r, file: file, source: written, used: map[*yaml.Node]use{}}
	d.field = field{document: d, node: root}
	kind, items := d.at("kind").text(), d.at("items")
	version, err := schema.ParseGroupVersion(d.at("apiVersion").text())
	switch {
	case strings.HasSuffix(kind, "List") && (items.exists() || kind == "List"):
		r.addItems(file, kind, version.String(), items)
		return
	case kind == "" && d.at("config").isMapping():
		d.kind = settingsKind
	case kind == "" || err != nil || version.Empty():
		d.refuse("is not a Kubernetes object, with an apiVersion and a kind; nor is the file a list of hosts, with the columns %s",
			strings.Join(requiredColumns, ", "))
		return
	default:
		d.kind, d.version = schema.GroupKind{Group: version.Group, Kind: kind}, version.Version
	}
	// The operator spells it InstanceHa.
	if d.kind.Group == instanceHAKind.Group && strings.EqualFold(kind, instanceHAKind.Kind) {
		d.kind = instanceHAKind
	}
	d.namespace, d.name = d.at("metadata.namespace").text(), d.at("metadata.name").text()
	if converters[d.kind] != nil && (!r.countConverted(file, 1) || !d.checkSize()) {
		return
	}
	r.documents, r.named[d.identity] = append(r.documents, d), d
	if d.isIronic() {
		r.ironics = append(r.ironics, d)
	}
}
