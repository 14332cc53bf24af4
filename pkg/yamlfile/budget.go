package yamlfile

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// MostNodes is the number of keys and values in the largest budget.
const MostNodes = 1 << 20

// mostLevels is far deeper than any manifest, and keeps the cost of a path small.
const mostLevels = 1000

var errTooDeep = fmt.Errorf("is nested more than %d levels deep, with its aliases written out", mostLevels)

// Budget bounds what one or several files hold with their aliases written out, and so the time and memory of any reader.
type Budget struct {
	mostNodes, mostBytes int
	nodes, bytes         int
	// mostComments is for each file. The parser keeps them all, at the cost of several nodes each.
	mostComments int
}

// NewBudget returns the budget of a file of at most limit bytes. A real file of that size fits in it, and a dense one does not.
func NewBudget(limit int) *Budget {
	b := &Budget{mostNodes: MostNodes, mostBytes: min(max(4*limit, 64<<10), 64<<20), mostComments: min(max(limit/16, 4096), MostNodes/2)}
	// Files this small are any tenant's, and the manager reads many at once.
	if limit <= 512<<10 {
		b.mostNodes = 1 << 16
	}
	return b
}

// Spend counts keys and values, and bytes of text. Once it has failed, it always does.
func (b *Budget) Spend(nodes, bytes int) error {
	b.nodes, b.bytes = b.nodes+nodes, b.bytes+bytes
	switch {
	case b.nodes > b.mostNodes:
		return fmt.Errorf("has more than %d keys and values, with its aliases written out", b.mostNodes)
	case b.bytes > b.mostBytes:
		return fmt.Errorf("has more than %d bytes, with its aliases written out and its levels indented", b.mostBytes)
	}
	return nil
}

// IsSpent reports whether Spend has failed.
func (b *Budget) IsSpent() bool { return b.Spend(0, 0) != nil }

// SpendOn counts a node with all that is below it.
func (b *Budget) SpendOn(node *yaml.Node) error { return b.walk(node, 0, map[*yaml.Node]bool{}) }

// walk follows an alias each time that it is used, which the budget itself keeps short. Open has the anchors above the node.
func (b *Budget) walk(node *yaml.Node, level int, open map[*yaml.Node]bool) error {
	if open[node.Alias] {
		return fmt.Errorf("has an alias that holds itself (line %d)", node.Line)
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if level > mostLevels {
		return errTooDeep
	}
	if err := b.Spend(1, writtenSize(node, 2*level)); err != nil {
		return err
	}
	if node.Anchor != "" {
		open[node] = true
		defer delete(open, node)
	}
	for _, child := range node.Content {
		if err := b.walk(child, level+1, open); err != nil {
			return err
		}
	}
	return nil
}

// writtenSize is about what a node takes in YAML or JSON, without those below it.
func writtenSize(node *yaml.Node, indent int) int {
	size := indent + len(node.Anchor)
	if node.Style&yaml.TaggedStyle != 0 {
		size += len(node.Tag)
	}
	for _, text := range [...]string{node.Value, node.HeadComment, node.LineComment, node.FootComment} {
		size += len(text)
		previous := rune(0)
		for _, sign := range text {
			if isBreak(previous) && sign != '\n' {
				size += indent
			}
			if sign < ' ' && sign != '\n' && sign != '\t' {
				size += len(`u0000`)
			}
			previous = sign
		}
	}
	return size
}

// isBreak reports whether a sign ends a line in YAML.
func isBreak(sign rune) bool {
	return sign == '\n' || sign == '\r' || sign == '\u0085' || sign == '\u2028' || sign == '\u2029'
}
