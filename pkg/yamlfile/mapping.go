package yamlfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	errNoMapping = errors.New("is not a mapping")
	plainKey     = regexp.MustCompile(`^[\w.-]{1,253}$`)
)

// Mapping resolves the aliases and merge keys of a node of Documents. An absent or null node is an empty mapping.
// The library's own decoder compares each key with every other, and keeps a message for each pair that is alike.
func Mapping(node yaml.Node) (map[string]yaml.Node, error) {
	if IsNull(node) {
		return map[string]yaml.Node{}, nil
	}
	pairs, err := pairsOf(&node)
	if err != nil {
		return nil, err
	}
	fields := make(map[string]yaml.Node, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		fields[pair[0].Value] = *pair[1]
	}
	return fields, nil
}

// pairsOf returns keys and values in turn: a mapping's own as they are written, and then by name those that it merges.
func pairsOf(node *yaml.Node) ([]*yaml.Node, error) {
	own, sources, err := splitMerges(target(node))
	if err == nil && len(sources) > 0 {
		own, err = merge(own, sources)
	}
	if errors.Is(err, errNoMapping) {
		return nil, fmt.Errorf("%w (line %d)", err, node.Line)
	}
	return own, err
}

// splitMerges returns a mapping's own keys and values, and the mappings that it merges.
func splitMerges(node *yaml.Node) (own, sources []*yaml.Node, err error) {
	if node.Kind != yaml.MappingNode {
		return nil, nil, errNoMapping
	}
	own = make([]*yaml.Node, 0, len(node.Content))
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value, line := target(pair[0]), pair[1], pair[0].Line
		first, twice := lines[key.Value]
		lines[key.Value] = line
		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, nil, errNoMapping
		case twice && plainKey.MatchString(key.Value):
			return nil, nil, fmt.Errorf("repeats a key (line %d: mapping key %q already defined at line %d)", line, key.Value, first)
		case twice:
			return nil, nil, fmt.Errorf("repeats a key (lines %d and %d)", first, line)
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			sources = value.Content
		case key.ShortTag() == "!!merge":
			sources = []*yaml.Node{value}
		default:
			own = append(own, key, value)
		}
	}
	return own, sources, nil
}

// merge adds the keys that are not there yet. Of several sources, the first that has a key gives its value.
func merge(own, sources []*yaml.Node) ([]*yaml.Node, error) {
	taken := map[string]bool{}
	for pair := range slices.Chunk(own, 2) {
		taken[pair[0].Value] = true
	}
	var added [][]*yaml.Node
	var add func(sources []*yaml.Node) error
	add = func(sources []*yaml.Node) error {
		for _, source := range sources {
			pairs, deeper, err := splitMerges(target(source))
			if err != nil {
				return err
			}
			for pair := range slices.Chunk(pairs, 2) {
				if !taken[pair[0].Value] {
					taken[pair[0].Value], added = true, append(added, pair)
				}
			}
			if err := add(deeper); err != nil {
				return err
			}
		}
		return nil
	}
	if err := add(sources); err != nil {
		return nil, err
	}
	slices.SortFunc(added, func(a, b []*yaml.Node) int { return strings.Compare(a[0].Value, b[0].Value) })
	return append(own, slices.Concat(added...)...), nil
}

func target(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// Expand writes out the aliases and merge keys below a node of Documents, so that a change of one place changes no other.
func Expand(node *yaml.Node) error {
	if node.Kind == yaml.AliasNode {
		*node = *Clone(node.Alias)
	}
	node.Anchor = ""
	for _, child := range node.Content {
		if err := Expand(child); err != nil {
			return err
		}
	}
	if node.Kind != yaml.MappingNode {
		return nil
	}
	pairs, err := pairsOf(node)
	if err == nil {
		node.Content = pairs
	}
	return err
}

// Clone copies a node with all that is below it.
func Clone(node *yaml.Node) *yaml.Node {
	copied := *node
	copied.Content = slices.Clone(node.Content)
	for at, child := range copied.Content {
		copied.Content[at] = Clone(child)
	}
	return &copied
}
