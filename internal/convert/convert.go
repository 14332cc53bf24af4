// Package convert turns the manifests of CAPO, Metal3 and the Ironic, keepalived and InstanceHA operators, and lists of hosts, into Ironstack's.
// It reads nothing but its input.
package convert

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// File is one input. Its name appears in notes, and its extension tells a list of hosts from manifests.
type File struct {
	Name string
	Data []byte
}

// MaxFileSize is the most bytes that a File may have.
const MaxFileSize = 32 << 20

// Options supply what the input does not say.
type Options struct {
	// Namespace is that of the hosts of a list.
	Namespace string
	// Ironic is the [namespace/]name of the hosts' Ironic. The default is the only one in the input, or else ironic.
	Ironic string
	// IronicAddress is the provisioning address of an Ironic that has none.
	IronicAddress netip.Prefix
	// AllowedCIDRs are those of each KeepalivedGroup. The default is the addresses of its Services in the input.
	AllowedCIDRs []netip.Prefix
}

// Result is a whole conversion.
type Result struct {
	// Manifests are YAML documents, in the order of the input.
	Manifests []byte
	// Losses are what the input says and Manifests do not.
	Losses []Note
	// Warnings are what a user must know or do before applying Manifests.
	Warnings []Note
	// Steps is a shell script that has the peers let go of what runs. It is empty if nothing does.
	Steps string
}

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
	return strings.Join(slices.DeleteFunc([]string{place, n.Object, n.Field, n.Message}, func(part string) bool { return part == "" }), ": ")
}

// run is one call of Convert.
type run struct {
	Options
	variables variables
	documents []*document
	named     map[identity]*document
	ironics   []*document
	steps     steps

	losses, warnings, problems []Note
}

// Convert reads the files as one input, so that a document of one may refer to one of another.
// The error names each place that cannot be converted at all, on a line of its own.
func Convert(files []File, options Options) (Result, error) {
	r := &run{Options: options, named: map[identity]*document{}, variables: newVariables(files)}
	for _, file := range files {
		r.read(file)
	}
	if r.checkOptions(); len(r.problems) == 0 {
		r.convert()
	}
	manifests, err := r.write()
	for _, problem := range r.tidy(r.problems) {
		err = errors.Join(err, errors.New(problem.String()))
	}
	if err != nil {
		return Result{}, err
	}
	return Result{Manifests: manifests, Losses: r.tidy(r.losses), Warnings: r.tidy(r.warnings), Steps: r.steps.script()}, nil
}

func (r *run) checkOptions() {
	if r.Namespace != "" && len(r.problems) == 0 && !slices.ContainsFunc(r.documents, func(d *document) bool { return d.isRow }) {
		r.problems = append(r.problems, Note{Message: "--namespace is for a list of hosts: manifests keep their own"})
	}
}

func (r *run) convert() {
	for _, d := range r.documents {
		if converter := converters[d.kind]; converter != nil && d.checkVersion(converter.versions) {
			d.replaced = true
			converter.convert(d)
		} else if d.isRow {
			d.convertRow()
		}
	}
	// A document may be taken into a later one, or be changed for its sake.
	r.admitHosts()
	for _, d := range r.documents {
		if !d.replaced && !d.isRow {
			d.passThrough()
		}
	}
	r.validate()
	for _, d := range r.documents {
		if d.replaced {
			d.reportLeftovers()
		}
	}
}

// tidy puts notes in the order of the input, once each.
func (r *run) tidy(notes []Note) []Note {
	order := map[string]int{}
	for at, d := range slices.Backward(r.documents) {
		order[d.file] = at
	}
	var kept []Note
	seen := map[Note]bool{}
	for _, note := range notes {
		for _, text := range []*string{&note.Object, &note.Field, &note.Message} {
			*text = r.variables.restore(*text)
		}
		if !seen[note] {
			kept, seen[note] = append(kept, note), true
		}
	}
	slices.SortStableFunc(kept, func(a, b Note) int { return cmp.Or(order[a.File]-order[b.File], a.Line-b.Line) })
	return kept
}
