package convert

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// templateRules has the rules for spec.template.spec of each kind that a ClusterClass can patch.
var templateRules = map[string]rules{
	"OpenStackClusterTemplate": openStackClusterRules, "OpenStackMachineTemplate": openStackMachineRules,
	"Metal3ClusterTemplate": metal3ClusterRules, "Metal3MachineTemplate": metal3MachineRules,
}

const templateSpec = "/spec/template/spec"

// longestPath is far above that of any field, and bounds the steps of one.
const longestPath = 1024

// highestIndex stands in for any higher one in a draft, whose list is filled up to it. The patch keeps its own.
const highestIndex = 100

// templateName is a variable that a Go template can name with dots.
var templateName = regexp.MustCompile(`^[\w.]+$`)

// rewritePatches moves a class's patches to our fields, and takes out those that are lost.
func (d *document) rewritePatches() {
	keep(d.at("spec.patches"), func(patch field) bool {
		if external := patch.at("external"); external.exists() {
			external.warn("the extension must now patch Ironstack's kinds")
			return true
		}
		return keep(patch.at("definitions"), func(definition field) bool {
			kind := peerKindOf(definition.at("selector"))
			return templateRules[kind] == nil ||
				keep(definition.at("jsonPatches"), func(operation field) bool { return rewritePatch(operation, kind) })
		})
	})
}

// keep filters a list, and reports whether it still has a use.
func keep(list field, test func(field) bool) bool {
	var kept []*yaml.Node
	for _, item := range list.items() {
		if test(item) {
			kept = append(kept, item.node)
		}
	}
	if len(kept) == len(list.items()) {
		return true
	}
	list.node.Content = kept
	return len(kept) > 0
}

// patch is one JSON patch of a template, with its path below spec.template.spec.
type patch struct {
	field
	rules    rules
	from     path
	template place
}

func rewritePatch(operation field, kind string) (isKept bool) {
	pointer := operation.at("path")
	rest, isInSpec := strings.CutPrefix(pointer.text(), templateSpec+"/")
	if strings.HasPrefix(pointer.text(), "/spec/template/metadata") {
		return true
	}
	if len(pointer.text()) > longestPath || len(operation.at("valueFrom.variable").text()) > longestPath {
		operation.refuse("has a path or a variable of more than %d bytes", longestPath)
		return true
	}
	p := patch{field: operation, rules: templateRules[kind], template: draft(counterparts[kind]).at("spec.template.spec")}
	steps := strings.Split(rest, "/")
	for _, step := range steps {
		if number, err := strconv.Atoi(step); err == nil || step == "-" {
			step = index(min(number, highestIndex))
		}
		p.from = append(p.from, step)
	}
	to, by, leads := p.rules.route(p.from)
	if !isInSpec || !leads || p.target(to).schema() == nil {
		pointer.lose("%s has no counterpart", pointer.text())
		return false
	}
	if !p.rewriteValue(to, by) {
		return false
	}
	// A field that said nothing is no longer in the template, and to add one is also to replace it.
	if _, isItem := indexOf(to[len(to)-1]); !isItem && p.at("op").text() == "replace" {
		p.at("op").rewrite("add")
	}
	if len(to) > len(p.from)+1 {
		pointer.warn("the template must have %s for this patch to apply", to[:len(to)-1])
	}
	indexes := slices.DeleteFunc(steps, func(step string) bool { _, err := strconv.Atoi(step); return err != nil && step != "-" })
	written := slices.Clone(to)
	for at, step := range written {
		if _, isIndex := indexOf(step); isIndex && len(indexes) > 0 {
			written[at], indexes = indexes[0], indexes[1:]
		}
	}
	pointer.rewrite(templateSpec + "/" + strings.Join(written, "/"))
	return true
}

func (p patch) target(to path) place { return place{p.template.object, p.template.path.with(to...)} }

func (p patch) rewriteValue(to path, by rule) (isKept bool) {
	value, source := p.at("value"), p.at("valueFrom")
	variable, isChanged := source.at("variable"), by.inverted || by.words != nil
	switch {
	case value.exists():
		return p.rewriteLiteral(value, p.target(to))
	case !source.exists():
	case by.inverted && templateName.MatchString(variable.text()):
		variable.rewrite("{{ not ." + variable.text() + " }}")
		source.rename("variable", "template")
	case isChanged || p.renamesIn(source.at("template").text()) || !p.fits(p.document.variableSchema(variable.text()), p.from, to):
		source.lose("gives a value whose fields or words differ in %s: rewrite this patch by hand", to)
		return false
	}
	return true
}

func (p patch) rewriteLiteral(value field, to place) bool {
	if value.isEmpty() {
		return true
	}
	p.template.carryAt(value, p.from, p.rules)
	if !to.exists() {
		value.lose("goes to other fields here: rewrite this patch by hand")
		return false
	}
	value.reportLeftovers()
	*value.node = *to.node()
	return true
}

// renamesIn reports whether a Go template writes a key that a rule changes.
func (p patch) renamesIn(template string) bool {
	return slices.ContainsFunc(p.rules.below(p.from), func(each rule) bool {
		from := parsePath(each.from)
		key := from[len(from)-1]
		return strings.Contains(template, key) && regexp.MustCompile(`\b`+key+`"?\s*:`).MatchString(template)
	})
}

// fits reports whether all that a variable can hold keeps its name and meaning.
func (p patch) fits(schema field, from, to path) bool {
	routed, by, leads := p.rules.route(from)
	if !leads || by.inverted || by.words != nil || !slices.Equal(routed, to) || p.target(to).schema() == nil {
		return false
	}
	for name, property := range schema.at("properties").entries() {
		if !p.fits(property, from.with(name), to.with(name)) {
			return false
		}
	}
	return !schema.at("items").exists() || p.fits(schema.at("items"), from.with(index(0)), to.with(index(0)))
}

// variableSchema returns the schema of a class's variable, or of a part of one.
func (d *document) variableSchema(name string) field {
	if d.classVariables == nil {
		d.classVariables = map[string]field{}
		for _, variable := range slices.Backward(d.at("spec.variables").items()) {
			d.classVariables[variable.at("name").text()] = variable.at("schema.openAPIV3Schema")
		}
	}
	steps, absent := parsePath(name), field{document: d}
	if len(steps) == 0 {
		return absent
	}
	schema := d.classVariables[steps[0]]
	for _, step := range steps[1:] {
		if _, isIndex := indexOf(step); isIndex {
			schema = schema.at("items")
		} else {
			schema = schema.at("properties").key(step)
		}
	}
	if schema.node == nil || !d.borrow(schema.node) {
		return absent
	}
	return schema
}
