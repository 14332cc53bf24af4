package convert

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ironstack/ironstack/internal/yamlfile"
)

func (r *run) write() ([]byte, error) {
	var documents []string
	for _, d := range r.documents {
		roots := []*yaml.Node{d.node}
		if d.replaced || d.isRow {
			roots = nil
			for _, each := range d.objects {
				roots = append(roots, each.root)
			}
		} else if kept, fits := d.editSource(); fits {
			documents = append(documents, kept)
			continue
		} else {
			d.loseWholeLines()
		}
		for _, root := range roots {
			encoded, err := encode(root)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", d.file, d.node.Line, err)
			}
			documents = append(documents, strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(string(encoded))), r.variables.isWholeLine), ""))
		}
	}
	return []byte(r.variables.restore(strings.Join(documents, "---\n"))), nil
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
		if each = asBlocks(each); node.Kind == yaml.MappingNode && at%2 == 0 && each.Style == yaml.DoubleQuotedStyle {
			each.Style = text(each.Value).Style
		}
		copied.Content, isFlat = append(copied.Content, each), isFlat && each.Kind == yaml.ScalarNode
	}
	if !isFlat || node.Kind == yaml.MappingNode && len(node.Content) > 2 {
		copied.Style &^= yaml.FlowStyle
	}
	return &copied
}

// editSource returns a document as it was written, with the scalars that have changed. It does not fit if more has changed.
func (d *document) editSource() (edited string, fits bool) {
	lines := slices.Clone(d.source.lines)
	before := parse(lines)
	if before == nil || before.Style == yaml.FlowStyle || documentMarker.MatchString(lines[0]) {
		return "", false
	}
	var changed [][2]*yaml.Node
	if !sameShape(before, d.node, func(old, now *yaml.Node) { changed = append(changed, [2]*yaml.Node{old, now}) }) {
		return "", false
	}
	// From the right, so that the columns still hold.
	slices.SortFunc(changed, func(a, b [2]*yaml.Node) int { return b[0].Column - a[0].Column })
	for _, pair := range changed {
		old, now := pair[0], pair[1]
		if old.Line < 1 || old.Line > len(lines) {
			return "", false
		}
		line, value := []rune(lines[old.Line-1]), now.Value
		if old.Style != now.Style {
			value = strconv.Quote(value)
		}
		start := min(old.Column-1, len(line))
		lines[old.Line-1] = string(line[:start]) + strings.Replace(string(line[start:]), old.Value, value, 1)
	}
	// An alias or an escape can spoil that.
	after, isSame := parse(lines), true
	fits = after != nil && sameShape(after, d.node, func(_, _ *yaml.Node) { isSame = false })
	return strings.Join(lines, "\n") + "\n", fits && isSame
}

func parse(lines []string) *yaml.Node {
	joined := strings.Join(lines, "\n") + "\n"
	nodes, err := yamlfile.Documents([]byte(joined), len(joined))
	if err != nil || len(nodes) != 1 {
		return nil
	}
	root, _ := expand(nodes[0])
	return root
}

func sameShape(a, b *yaml.Node, differs func(a, b *yaml.Node)) bool {
	if a.Value != b.Value {
		differs(a, b)
	}
	return a.Kind == b.Kind && slices.EqualFunc(a.Content, b.Content, func(a, b *yaml.Node) bool { return sameShape(a, b, differs) })
}
