package convert

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// path leads from the top of a document to a value. An index is written [0].
type path []string

// indexStart is not valid UTF-8, so no key of the input can pass for an index.
const indexStart = "\xff["

func (p path) String() string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(p, "."), "."+indexStart, "["), indexStart, "[")
}

func (p path) with(steps ...string) path { return slices.Concat(p, steps) }

func parsePath(dotted string) path {
	return strings.FieldsFunc(strings.ReplaceAll(dotted, "[", "."+indexStart), func(r rune) bool { return r == '.' })
}

func index(number int) string { return indexStart + strconv.Itoa(number) + "]" }

func indexOf(step string) (number int, isIndex bool) {
	if !strings.HasPrefix(step, indexStart) || !strings.HasSuffix(step, "]") {
		return 0, false
	}
	number, err := strconv.Atoi(step[len(indexStart) : len(step)-1])
	return number, err == nil && number >= 0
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

func (f field) key(key string) field {
	below := field{document: f.document, path: f.path.with(key)}
	if f.node != nil {
		below.node = f.document.run.keys.child(f.node, key)
	}
	return below
}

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

// children yields the items or the values one by one, since each has a path of its own.
func (f field) children(yield func(field) bool) {
	if f.node != nil && f.node.Kind == yaml.SequenceNode {
		for number, item := range f.node.Content {
			if !yield(field{f.document, item, f.path.with(index(number))}) {
				return
			}
		}
	}
	for _, value := range f.entries() {
		if !yield(value) {
			return
		}
	}
}

// holds reports whether the value, or any below it, passes a test. The test also gets the value's key, if it has one.
func (f field) holds(test func(key string, value field) bool) bool {
	var visit func(key string, node *yaml.Node) bool
	visit = func(key string, node *yaml.Node) bool {
		if test(key, field{document: f.document, node: node}) {
			return true
		}
		for at, child := range node.Content {
			if node.Kind == yaml.SequenceNode && visit("", child) ||
				node.Kind == yaml.MappingNode && at%2 == 1 && visit(node.Content[at-1].Value, child) {
				return true
			}
		}
		return false
	}
	key := ""
	if len(f.path) > 0 {
		key = f.path[len(f.path)-1]
	}
	return f.node != nil && visit(key, f.node)
}

// text is empty for all but a scalar.
func (f field) text() string {
	if !f.exists() {
		return ""
	}
	return f.node.Value
}

func (f field) hasVariable() bool {
	return f.holds(func(_ string, f field) bool { return f.document.run.variables.areIn(f.text()) })
}

// isEmpty reports whether the value says nothing. A variable can stand for keys and values, as in {${LABELS}}.
func (f field) isEmpty() bool {
	return !f.holds(func(key string, f field) bool { return f.text() != "" || f.document.run.variables.areIn(key) })
}

func (f field) isZero() bool {
	return !f.holds(func(_ string, f field) bool { return !slices.Contains([]string{"", "0", "false"}, f.text()) })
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
	f.drop()
	if !known {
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
	case f.holds(func(_ string, f field) bool { return f.document.used[f.node] != 0 }):
		for each := range f.children {
			each.reportLeftovers()
		}
	default:
		f.lose("has no counterpart")
	}
}

// rewrite changes a scalar of a document that passes through.
func (f field) rewrite(value string) {
	f.node.Value, f.node.Tag = value, "!!str"
	if f.node.Style == 0 {
		f.node.Style = text(value).Style
	}
}

func (f field) remove(key string) { removeKeys(f.node, func(each string) bool { return each == key }) }

// rename changes a key that exists.
func (f field) rename(key, to string) {
	f.node.Content[slices.Index(f.node.Content, f.key(key).node)-1].Value = to
	delete(f.document.run.keys, f.node)
}
