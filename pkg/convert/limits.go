package convert

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

const (
	// MaxFileSize is the most bytes that a File may have.
	MaxFileSize = 32 << 20
	// MaxInputSize is the most bytes that all files may have together.
	MaxInputSize = 64 << 20

	mostOutputBytes = 128 << 20
	// mostConverted counts the peers' objects and the rows of lists.
	mostConverted = 100_000
	// mostNodesInObject is more than the API server stores. To write an object takes the library up to a kilobyte for each.
	mostNodesInObject = 250_000
	// longestTitle is room for a namespace and a name with variables in them. Notes, steps and references all repeat these.
	longestTitle = 1024
)

// stop ends the run at a limit, which is named however many problems came before.
func (r *run) stop(note Note) {
	if r.limit == nil {
		note.Object = r.variables.restore(note.Object)
		r.limit = &note
	}
}

func (r *run) isStopped() bool { return r.limit != nil }

// withinInput stops the run if the budget of the input has failed.
func (r *run) withinInput(file string, err error) bool {
	if err != nil {
		r.stop(Note{File: file, Message: err.Error() + r.countedWith})
	}
	return err == nil
}

// countConverted reports whether there is room for more objects or rows to convert.
func (r *run) countConverted(file string, count int) bool {
	r.converted += count
	if r.converted > mostConverted {
		r.stop(Note{
			File:    file,
			Message: fmt.Sprintf("has more than %d rows or objects to convert%s: import it in parts", mostConverted, r.countedWith),
		})
	}
	return !r.isStopped()
}

// checkSize reports whether a document is small enough to be converted.
func (d *document) checkSize() bool {
	if title := d.namespace + d.name; len(title)+d.run.variables.sizeIn(title) > longestTitle {
		d.run.stop(Note{
			File: d.file, Line: d.node.Line, Message: fmt.Sprintf("has a name and a namespace of more than %d bytes", longestTitle),
		})
	}
	return d.checkNodes(d.node)
}

func (d *document) checkNodes(root *yaml.Node) bool {
	if countNodes(root) > mostNodesInObject {
		d.run.stop(d.note(fmt.Sprintf(
			"has more than %d keys and values, the limit for an object that is converted or written anew", mostNodesInObject)))
	}
	return !d.run.isStopped()
}

func countNodes(node *yaml.Node) int {
	count := 1
	for _, child := range node.Content {
		count += countNodes(child)
	}
	return count
}

// borrow counts a value that a document takes from elsewhere. Like an alias, it costs each time.
func (d *document) borrow(node *yaml.Node) bool {
	if node != nil && !d.run.isStopped() && d.checkNodes(node) {
		_ = d.run.borrowed.SpendOn(node)
		d.borrowSize(0, d.run.variables.sizeBelow(node))
	}
	return !d.run.isStopped()
}

func (d *document) borrowSize(nodes, bytes int) bool {
	if err := d.run.borrowed.Spend(nodes, bytes); err != nil {
		d.run.stop(d.note(fmt.Sprintf("what the objects up to this one take from others, or hold as text, %v: import them in parts", err)))
	}
	return !d.run.isStopped()
}

// parseEmbedded reads the YAML that a value holds as text. It returns nil unless that is one valid document.
func (d *document) parseEmbedded(content string) *yaml.Node {
	if !d.borrowSize(0, len(content)) {
		return nil
	}
	root := parseOne(content+"\n", d.run.borrowed)
	if !d.borrowSize(0, d.run.variables.sizeBelow(root)) || root == nil || !d.checkNodes(root) {
		return nil
	}
	return root
}
