package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// source is a document as it was written. An item of a List has none.
type source struct {
	text      string
	firstLine int
}

func isDocumentMarker(line string) bool {
	isMarked := strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")
	return isMarked && (len(line) == 3 || strings.ContainsRune(" \t\n", rune(line[3])))
}

// sourceCutter goes through a file once, and hands out each part between two markers at most once.
type sourceCutter struct {
	rest string
	// done is the number of lines before rest.
	done int
}

// around returns the part that has a line.
// It can be another's, because the parser also counts some signs of Unicode as the end of a line.
func (c *sourceCutter) around(wanted int) source {
	if wanted <= c.done {
		return source{}
	}
	part, length := source{c.rest, c.done + 1}, 0
	for line := range strings.Lines(c.rest) {
		isMarker := isDocumentMarker(line)
		if isMarker && c.done >= wanted {
			break
		}
		c.rest, c.done, length = c.rest[len(line):], c.done+1, length+len(line)
		if isMarker && c.done < wanted {
			part, length = source{c.rest, c.done + 1}, 0
		} else if isMarker {
			part, length = source{part.text[length-len(line):], c.done}, len(line)
		}
	}
	part.text = part.text[:length]
	return part
}

// change is a scalar as it was written, and as it is now.
type change struct{ old, now *yaml.Node }

// editSource returns a document as it was written, with the scalars that have changed. It does not fit if more has changed.
func (d *document) editSource() (edited string, fits bool) {
	// JSON is written anew, so it need not be parsed again.
	if d.source.text == "" || d.node.Style == yaml.FlowStyle || isDocumentMarker(d.source.text) {
		return "", false
	}
	edited = strings.TrimSuffix(d.source.text, "\n") + "\n"
	changes, fits := d.changesSince(edited)
	if !fits || len(changes) == 0 {
		return edited, fits
	}
	edited, fits = applyChanges(edited, changes)
	if !fits {
		return "", false
	}
	// An alias or an escape can spoil that.
	changes, fits = d.changesSince(edited)
	return edited, fits && len(changes) == 0
}

func (d *document) changesSince(written string) (changes []change, isSameShape bool) {
	before := parseOne(written, yamlfile.NewBudget(MaxFileSize))
	var compare func(old, now *yaml.Node) bool
	compare = func(old, now *yaml.Node) bool {
		if old.Value != now.Value {
			changes = append(changes, change{old, now})
		}
		return old.Kind == now.Kind && slices.EqualFunc(old.Content, now.Content, compare)
	}
	isSameShape = before != nil && compare(before, d.node)
	return changes, isSameShape
}

// applyChanges goes through the text once, so that a long line with many changes costs no more than many short ones.
func applyChanges(written string, changes []change) (string, bool) {
	byPlace := func(a, b change) int { return cmp.Or(a.old.Line-b.old.Line, a.old.Column-b.old.Column) }
	slices.SortFunc(changes, byPlace)
	// The uses of an alias share one place.
	changes = slices.CompactFunc(changes, func(a, b change) bool { return byPlace(a, b) == 0 })
	var edited strings.Builder
	line, column, copied := 1, 1, 0
	for at, sign := range written {
		if len(changes) > 0 && changes[0].old.Line == line && changes[0].old.Column == column {
			old, value := changes[0].old, changes[0].now.Value
			if old.Style != changes[0].now.Style {
				value = strconv.Quote(value)
			}
			// A quote, an anchor or a tag may come first.
			before, _, found := strings.Cut(written[at:], old.Value)
			if !found || at < copied || strings.Contains(before, "\n") {
				return "", false
			}
			edited.WriteString(written[copied:at] + before + value)
			copied, changes = at+len(before)+len(old.Value), changes[1:]
		}
		column++
		if sign == '\n' {
			line, column = line+1, 1
		}
	}
	return edited.String() + written[copied:], len(changes) == 0
}

// parseOne returns nil unless the text is one valid document.
func parseOne(text string, budget *yamlfile.Budget) *yaml.Node {
	nodes, err := budget.Parse(text)
	if err != nil || len(nodes) != 1 || yamlfile.Expand(&nodes[0]) != nil {
		return nil
	}
	return &nodes[0]
}
