// Package convert turns the manifests of CAPO, Metal3 and the Ironic, keepalived and InstanceHA operators, and lists of hosts, into
// Ironstack's. It reads nothing but its input.
package convert

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// File is one input. Its name appears in notes, and its extension tells a list of hosts from manifests.
type File struct {
	Name string
	Data []byte
}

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

// run is one call of Convert.
type run struct {
	Options
	variables *variables
	documents []*document
	named     map[identity]*document
	ironics   []*document
	// served has the addresses of the Services by their group's namespace and name, once a group has asked.
	served map[[2]string][]netip.Prefix
	// made has the document that each object of the output came from, by its title.
	made  map[string]*document
	keys  keyIndexes
	steps steps

	losses, warnings, problems *notes
	// unchecked counts the objects that came when the list of problems was full.
	unchecked int

	// input is the budget of all files, and borrowed that of what documents take from each other.
	input, borrowed        *yamlfile.Budget
	converted, outputBytes int
	// countedWith says in a message that earlier files count too.
	countedWith string
	// limit is the one that has stopped the run.
	limit *Note
}

// Convert reads the files as one input, so that a document of one may refer to one of another.
// The error names each place that cannot be converted at all, on a line of its own, and cuts a long list off.
func Convert(files []File, options Options) (Result, error) {
	v := newVariables()
	r := &run{
		Options: options, variables: v, named: map[identity]*document{}, made: map[string]*document{}, keys: keyIndexes{},
		losses: newNotes(v, mostNotes), warnings: newNotes(v, mostNotes), problems: newNotes(v, mostProblems),
		input: yamlfile.NewBudget(MaxFileSize), borrowed: yamlfile.NewBudget(MaxFileSize),
	}
	for _, file := range files {
		if !r.isStopped() {
			r.read(file)
			r.countedWith = ", counting the files before it"
		}
	}
	r.checkOptions()
	if !r.hasFailed() {
		r.convert()
	}
	manifests := r.write()
	if r.hasFailed() {
		return Result{}, r.failure(files)
	}
	return Result{
		Manifests: manifests, Steps: r.steps.script(),
		Losses: r.losses.list(files, "and %d more"), Warnings: r.warnings.list(files, "and %d more"),
	}, nil
}

func (r *run) hasFailed() bool { return r.problems.added > 0 || r.isStopped() }

func (r *run) failure(files []File) error {
	var lines []string
	for _, problem := range r.problems.list(files, "and %d more problems") {
		lines = append(lines, problem.String())
	}
	if r.unchecked > 0 {
		lines = append(lines, fmt.Sprintf("%d more objects were not checked", r.unchecked))
	}
	if r.isStopped() {
		lines = append(lines, r.limit.String())
	}
	return errors.New(strings.Join(lines, "\n"))
}

func (r *run) checkOptions() {
	if r.Namespace != "" && !r.hasFailed() && !slices.ContainsFunc(r.documents, func(d *document) bool { return d.isRow }) {
		r.refuse("", "--namespace is for a list of hosts: manifests keep their own")
	}
}

// inTurn yields the documents until a limit stops the run.
func (r *run) inTurn(yield func(*document) bool) {
	for _, d := range r.documents {
		if r.isStopped() || !yield(d) {
			return
		}
	}
}

func (r *run) convert() {
	for d := range r.inTurn {
		if converter := converters[d.kind]; converter != nil && d.checkVersion(converter.versions) {
			d.replaced = true
			converter.convert(d)
		} else if d.isRow {
			d.convertRow()
		}
		// Only an Ironic's objects change later. The others need not be kept as trees.
		if !d.isIronic() {
			d.finishObjects()
		}
	}
	// A document may be taken into a later one, or be changed for its sake.
	r.admitHosts()
	for d := range r.inTurn {
		d.finishObjects()
		if !d.replaced && !d.isRow {
			d.passThrough()
		}
	}
	for d := range r.inTurn {
		if d.replaced {
			d.reportLeftovers()
		}
	}
}
