package convert

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ironstack/ironstack/internal/yamlfile"
)

// path leads from the top of a document to a value. An index is written [0].
type path []string

func (p path) String() string { return strings.ReplaceAll(strings.Join(p, "."), ".[", "[") }

func (p path) with(steps ...string) path { return slices.Concat(p, steps) }

func parsePath(dotted string) path {
	return strings.FieldsFunc(strings.ReplaceAll(dotted, "[", ".["), func(r rune) bool { return r == '.' })
}

func index(number int) string { return fmt.Sprintf("[%d]", number) }

func indexOf(step string) (number int, isIndex bool) {
	_, err := fmt.Sscanf(step, "[%d]", &number)
	return number, err == nil && number >= 0
}

// child returns nil where there is none.
func child(node *yaml.Node, step string) *yaml.Node {
	switch {
	case node == nil:
	case node.Kind == yaml.SequenceNode:
		if number, isIndex := indexOf(step); isIndex && number < len(node.Content) {
			return node.Content[number]
		}
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Value == step {
				return pair[1]
			}
		}
	}
	return nil
}

// use is how far a value of the input has been accounted for. Whatever is not, in the end, is a loss.
type use int

const (
	entered use = iota + 1
	accounted
)

// field is a value of the input, which may be absent.
type field struct {
	document *document
	node     *yaml.Node
	path     path
}

func (f field) key(key string) field { return field{f.document, child(f.node, key), f.path.with(key)} }

func (f field) at(dotted string) field {
	for _, step := range parsePath(dotted) {
		f = f.key(step)
	}
	return f
}

func (f field) exists() bool { return f.node != nil && !yamlfile.IsNull(*f.node) }

func (f field) isMapping() bool { return f.node != nil && f.node.Kind == yaml.MappingNode }

func (f field) items() (items []field) {
	if f.node != nil && f.node.Kind == yaml.SequenceNode {
		for number, item := range f.node.Content {
			items = append(items, field{f.document, item, f.path.with(index(number))})
		}
	}
	return items
}

func (f field) entries() iter.Seq2[string, field] {
	return func(yield func(string, field) bool) {
		for at := 0; f.isMapping() && at < len(f.node.Content); at += 2 {
			if key := f.node.Content[at].Value; !yield(key, field{f.document, f.node.Content[at+1], f.path.with(key)}) {
				return
			}
		}
	}
}

func (f field) children() []field {
	children := f.items()
	for _, value := range f.entries() {
		children = append(children, value)
	}
	return children
}

// holds reports whether the value, or any below it, passes a test.
func (f field) holds(test func(field) bool) bool {
	return f.node != nil && (test(f) || slices.ContainsFunc(f.children(), func(c field) bool { return c.holds(test) }))
}

// text is empty for all but a scalar.
func (f field) text() string {
	if !f.exists() {
		return ""
	}
	return f.node.Value
}

func (f field) hasVariable() bool {
	return f.holds(func(f field) bool { return f.document.run.variables.areIn(f.text()) })
}

// isEmpty reports whether the value says nothing. A variable can stand for keys and values, as in {${LABELS}}.
func (f field) isEmpty() bool {
	return !f.holds(func(f field) bool {
		return f.text() != "" || len(f.path) > 0 && f.document.run.variables.areIn(f.path[len(f.path)-1])
	})
}

func (f field) isZero() bool {
	return !f.holds(func(f field) bool { return !slices.Contains([]string{"", "0", "false"}, f.text()) })
}

// flag reads a boolean. A variable is not known.
func (f field) flag(unset bool) (value, known bool) {
	value, known = yamlfile.Flag(f.text(), unset)
	return value, known && (!f.exists() || f.node.Kind == yaml.ScalarNode)
}

func (f field) is(wanted bool) bool {
	value, known := f.flag(!wanted)
	return known && value == wanted
}

// decide takes a boolean that the shape of the output depends on.
func (f field) decide(unset bool) bool {
	value, known := f.flag(unset)
	if f.drop(); !known {
		f.refuse("must be true or false to be converted")
	}
	return value
}

func (f field) isUsed() bool { return f.document.used[f.node] == accounted }

// drop accounts for a value that needs no counterpart, or has got one.
func (f field) drop() {
	if f.node != nil {
		f.document.used[f.node] = accounted
	}
}

// dropIf accounts for a value that is one of those that make no difference.
func (f field) dropIf(values ...string) {
	if slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, f.text()) }) {
		f.drop()
	}
}

func (f field) take() string {
	if f.text() != "" {
		f.drop()
	}
	return f.text()
}

// enter has the keys of a mapping reported one by one.
func (f field) enter() field {
	if f.node != nil && f.node.Kind != yaml.ScalarNode && !f.isUsed() {
		f.document.used[f.node] = entered
	}
	return f
}

func (f field) reportLeftovers() {
	switch {
	case f.isUsed() || f.isEmpty():
	case f.holds(func(f field) bool { return f.document.used[f.node] != 0 }):
		for _, each := range f.children() {
			each.reportLeftovers()
		}
	default:
		f.lose("has no counterpart")
	}
}

func (f field) note(message string) Note {
	d := f.document
	note := Note{File: d.file, Line: d.node.Line, Field: f.path.String(), Message: message}
	// A block starts on the line after its key.
	for node, rest := d.node, f.path; len(rest) > 0 && child(node, rest[0]) != nil; node, rest = child(node, rest[0]), rest[1:] {
		at := slices.Index(node.Content, child(node, rest[0]))
		if node.Kind == yaml.MappingNode {
			at--
		}
		note.Line = cmp.Or(node.Content[at].Line, note.Line)
	}
	if d.version != "" {
		note.Object = strings.TrimSpace(d.kind.Kind + " " + strings.TrimPrefix(d.namespace+"/"+d.name, "/"))
	}
	return note
}

// lose names a value that the output lacks.
func (f field) lose(format string, args ...any) {
	f.drop()
	f.document.run.losses = append(f.document.run.losses, f.note(fmt.Sprintf(format, args...)))
}

func (f field) warn(format string, args ...any) {
	f.document.run.warnings = append(f.document.run.warnings, f.note(fmt.Sprintf(format, args...)))
}

// leaveOut names a value that the output can do without, unless it says nothing or only one of the peer's defaults.
func (f field) leaveOut(why string, defaults ...string) {
	if f.dropIf(defaults...); !f.isUsed() && !f.isEmpty() {
		f.drop()
		f.warn("is left out: %s", why)
	}
}

// refuse fails the whole conversion.
func (f field) refuse(format string, args ...any) {
	f.document.run.problems = append(f.document.run.problems, f.note(fmt.Sprintf(format, args...)))
}

// rewrite changes a scalar of a document that passes through.
func (f field) rewrite(value string) {
	f.node.Value, f.node.Tag = value, "!!str"
	if f.node.Style == 0 {
		f.node.Style = text(value).Style
	}
}

func (f field) remove(key string) {
	if value := f.key(key); value.node != nil {
		at := slices.Index(f.node.Content, value.node)
		f.node.Content = slices.Delete(f.node.Content, at-1, at+1)
	}
}

// rename changes a key that exists.
func (f field) rename(key, to string) {
	f.node.Content[slices.Index(f.node.Content, f.key(key).node)-1].Value = to
}
