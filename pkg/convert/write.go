package convert

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

const documentSeparator = "---\n"

// write returns the whole output. It adds the documents that pass through to those that are finished.
func (r *run) write() []byte {
	var documents []string
	for d := range r.inTurn {
		if !d.replaced && !d.isRow && !r.hasFailed() {
			d.writePassing()
		}
		documents = append(documents, d.output...)
	}
	if r.hasFailed() {
		return nil
	}
	out := make([]byte, 0, r.outputBytes)
	for at, document := range documents {
		if at > 0 {
			out = append(out, documentSeparator...)
		}
		out = append(out, document...)
	}
	return out
}

func (d *document) writePassing() {
	if kept, fits := d.editSource(); fits {
		d.writeText(kept)
	} else if d.checkNodes(d.node) {
		d.loseWholeLines()
		d.writeAnew(d.node)
	}
}

// finishObjects validates and writes the objects that a document has become, and lets go of their trees.
func (d *document) finishObjects() {
	for _, each := range d.objects {
		if d.checkNodes(each.root) {
			d.validate(each)
		}
		if !d.run.hasFailed() {
			d.writeAnew(each.root)
		}
	}
	d.objects = nil
}

func (d *document) writeAnew(root *yaml.Node) {
	encoded, err := encode(root)
	if err != nil {
		d.refuse("%v", err)
		return
	}
	var kept strings.Builder
	kept.Grow(len(encoded))
	for line := range strings.Lines(string(encoded)) {
		if !d.run.variables.isWholeLine(line) {
			kept.WriteString(line)
		}
	}
	d.writeText(kept.String())
}

func (d *document) writeText(text string) {
	text = d.run.variables.restore(text)
	d.output = append(d.output, text)
	d.run.outputBytes += len(text) + len(documentSeparator)
	if d.run.outputBytes > mostOutputBytes {
		d.run.stop(Note{Message: fmt.Sprintf("the output would have more than %d bytes: import the input in parts", mostOutputBytes)})
	}
}

func encode(root *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err := errors.Join(encoder.Encode(asBlocks(root)), encoder.Close())
	return out.Bytes(), err
}

// asBlocks returns a copy that does not look like JSON. A list of scalars keeps its brackets, in which a variable can stand for several.
func asBlocks(node *yaml.Node) *yaml.Node {
	copied, isFlat := *node, true
	copied.Content = nil
	for at, each := range node.Content {
		each = asBlocks(each)
		if node.Kind == yaml.MappingNode && at%2 == 0 && each.Style == yaml.DoubleQuotedStyle {
			each.Style = text(each.Value).Style
		}
		copied.Content, isFlat = append(copied.Content, each), isFlat && each.Kind == yaml.ScalarNode
	}
	if !isFlat || node.Kind == yaml.MappingNode && len(node.Content) > 2 {
		copied.Style &^= yaml.FlowStyle
	}
	return &copied
}
