package convert

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// rule says where a value goes, with all that is below it. In a path, * is any index.
type rule struct {
	// to is empty for a value that the converter sees to itself.
	from, to string
	// inverted says that the boolean means the opposite there.
	inverted bool
	// words has our word for each of the peer's, in lower case.
	words map[string]string
}

// rules move the fields whose names differ. The first that fits counts, and any other field keeps its path.
type rules []rule

// under returns the rules for the same fields further down.
func (r rules) under(from, to string) (moved rules) {
	for _, each := range r {
		each.from = from + "." + each.from
		if each.to != "" {
			each.to = to + "." + each.to
		}
		moved = append(moved, each)
	}
	return moved
}

func startsWith(p, pattern path) bool {
	return len(p) >= len(pattern) && slices.EqualFunc(p[:len(pattern)], pattern, func(step, wanted string) bool {
		_, isIndex := indexOf(step)
		return step == wanted || isIndex && wanted == "*" || step == "*" && strings.HasPrefix(wanted, indexStart)
	})
}

// route returns where a path leads, and by which rule. It leads nowhere if the converter sees to it.
func (r rules) route(from path) (to path, by rule, leads bool) {
	for _, each := range r {
		pattern := parsePath(each.from)
		if !startsWith(from, pattern) {
			continue
		}
		to = parsePath(each.to)
		for at, step := range pattern {
			if star := slices.Index(to, "*"); step == "*" && star >= 0 {
				to[star] = from[at]
			}
		}
		return to.with(from[len(pattern):]...), each, each.to != ""
	}
	return from, rule{}, true
}

// below returns the rules for what a path holds.
func (r rules) below(p path) rules {
	return slices.DeleteFunc(slices.Clone(r), func(each rule) bool {
		pattern := parsePath(each.from)
		return len(pattern) <= len(p) || !startsWith(pattern, p)
	})
}

// carry takes over all that has a counterpart. The rest stays unaccounted for.
func (p place) carry(from field, r rules) { p.carryAt(from, nil, r) }

func (p place) carryAt(from field, at path, r rules) {
	route, by, leads := r.route(at)
	to := place{p.object, p.path.with(route...)}
	if !leads || !from.exists() || from.isUsed() {
		return
	}
	wanted := to.schema()
	isStruct := from.isMapping() && wanted != nil && len(wanted.Properties) > 0
	isListOfStructs := from.node.Kind == yaml.SequenceNode && wanted != nil && wanted.Items != nil && len(wanted.Items.Properties) > 0
	switch {
	case isStruct || isListOfStructs || from.node.Kind != yaml.ScalarNode && len(r.below(at)) > 0:
		from.enter()
		if isStruct {
			to.open()
		} else if isListOfStructs && len(from.node.Content) == 0 && !to.needsContent() {
			to.set(yamlfile.Clone(from.node))
		}
		for each := range from.children {
			p.carryAt(each, at.with(each.path[len(each.path)-1]), r)
		}
	case wanted == nil:
	case by.inverted:
		to.set(boolean(!from.decide(false)))
	case by.words[strings.ToLower(from.text())] != "":
		to.setText(by.words[strings.ToLower(from.take())])
	case by.words != nil && from.hasVariable():
		to.copy(from)
		from.warn("the variable must now be one of %s", strings.Join(slices.Compact(slices.Sorted(maps.Values(by.words))), ", "))
	case from.text() == "" && len(from.node.Content) == 0 && to.needsContent():
	default:
		from.drop()
		to.set(yamlfile.Clone(from.node))
	}
}

// needsContent reports whether a field must be left out if it is empty. An empty list stays where it can, for a patch to add to.
func (p place) needsContent() bool {
	own, parent := p.schema(), place{p.object, p.path[:len(p.path)-1]}.schema()
	if own.Items != nil {
		return own.ValueValidation != nil && own.ValueValidation.MinItems != nil
	}
	return parent.ValueValidation == nil || !slices.Contains(parent.ValueValidation.Required, p.path[len(p.path)-1])
}

// into returns rules that put everything one level down.
func (r rules) into(key string) rules { return append(r.under("", key), rule{to: key}) }
