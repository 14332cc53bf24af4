package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Note says something of one place in the input.
type Note struct {
	File string
	// Line counts from 1, and is 0 for a whole file.
	Line int
	// Object is a kind and a name, and Field a path in it or a column. Either may be empty.
	Object, Field string
	Message       string
}

func (n Note) String() string {
	place := n.File
	if n.Line > 0 {
		place = fmt.Sprintf("%s:%d", n.File, n.Line)
	}
	return strings.Join(slices.DeleteFunc([]string{place, n.Object, n.Field, n.Message},
		func(part string) bool { return part == "" }), ": ")
}

const (
	// mostProblems are enough to show what to fix.
	mostProblems = 100
	// mostNotes leaves room for a warning or a loss of each object, since a user goes on in spite of those.
	mostNotes     = mostConverted
	mostNoteBytes = 32 << 20
)

// notes are a list that has each note once. When it is full, it only counts.
type notes struct {
	variables *variables
	most      int

	kept         []Note
	seen         map[Note]bool
	bytes        int
	added, extra int
}

func newNotes(v *variables, most int) *notes {
	return &notes{variables: v, most: most, seen: map[Note]bool{}}
}

func (n *notes) isFull() bool { return len(n.kept) >= n.most || n.bytes >= mostNoteBytes }

// add makes the note only if there is room for it, because it may quote much of the input.
func (n *notes) add(makeNote func() Note) {
	n.added++
	if n.isFull() {
		n.extra++
		return
	}
	note := makeNote()
	for _, text := range []*string{&note.Object, &note.Field, &note.Message} {
		*text = n.variables.restore(*text)
		n.bytes += len(*text)
	}
	if !n.seen[note] {
		n.kept, n.seen[note] = append(n.kept, note), true
	}
}

// list returns the notes in the order of the input. A last one says how many are left out, in the words of a format.
func (n *notes) list(files []File, more string) []Note {
	order := map[string]int{}
	for at, file := range slices.Backward(files) {
		order[file.Name] = at
	}
	slices.SortStableFunc(n.kept, func(a, b Note) int { return cmp.Or(order[a.File]-order[b.File], a.Line-b.Line) })
	if n.extra == 0 {
		return n.kept
	}
	return append(n.kept, Note{Message: fmt.Sprintf(more, n.extra)})
}

func (f field) note(message string) Note {
	d := f.document
	note := Note{File: d.file, Line: d.node.Line, Field: f.path.String(), Message: message}
	// A block starts on the line after its key.
	node := d.node
	for _, step := range f.path {
		at := d.run.keys.find(node, step)
		if at < 0 {
			break
		}
		first := node.Content[at]
		if node.Kind == yaml.MappingNode {
			first = node.Content[at-1]
		}
		node, note.Line = node.Content[at], cmp.Or(first.Line, note.Line)
	}
	if d.version != "" {
		note.Object = strings.TrimSpace(d.kind.Kind + " " + strings.TrimPrefix(d.namespace+"/"+d.name, "/"))
	}
	return note
}

func (f field) addNote(to *notes, format string, args []any) {
	to.add(func() Note { return f.note(fmt.Sprintf(format, args...)) })
}

// lose names a value that the output lacks.
func (f field) lose(format string, args ...any) {
	f.drop()
	f.addNote(f.document.run.losses, format, args)
}

func (f field) warn(format string, args ...any) {
	f.addNote(f.document.run.warnings, format, args)
}

// leaveOut names a value that the output can do without, unless it says nothing or only one of the peer's defaults.
func (f field) leaveOut(why string, defaults ...string) {
	f.dropIf(defaults...)
	if !f.isUsed() && !f.isEmpty() {
		f.drop()
		f.warn("is left out: %s", why)
	}
}

// refuse fails the whole conversion.
func (f field) refuse(format string, args ...any) {
	f.addNote(f.document.run.problems, format, args)
}
