package yamlfile

import (
	"errors"
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// mostNodes bounds the keys and values of a file with all its aliases written out, and so the time of any reader.
const mostNodes = 1 << 20

var errTooManyNodes = fmt.Errorf("has more than %d keys and values, with its aliases written out", mostNodes)

// sizes holds the number of nodes below each anchor. It is zero while that is being counted.
type sizes map[*yaml.Node]int

func (s sizes) count(node *yaml.Node) (total int, err error) {
	if node.Kind == yaml.AliasNode {
		if s[node.Alias] == 0 {
			return 0, fmt.Errorf("has an alias that holds itself (line %d)", node.Line)
		}
		return s[node.Alias], nil
	}
	for _, child := range node.Content {
		size, err := s.count(child)
		if total += size; err != nil {
			return 0, err
		} else if total >= mostNodes {
			return 0, errTooManyNodes
		}
	}
	if total++; node.Anchor != "" {
		s[node] = total
	}
	return total, nil
}

var (
	errNoMapping = errors.New("is not a mapping")
	plainKey     = regexp.MustCompile(`^[\w.-]+$`)
)

// Mapping resolves the aliases and merge keys of a node of Documents. An absent or null node is an empty mapping.
// The library's own decoder compares each key with every other, and keeps a message for each pair that is alike.
func Mapping(node yaml.Node) (map[string]yaml.Node, error) {
	fields := map[string]yaml.Node{}
	if IsNull(node) {
		return fields, nil
	}
	if err := collect(Dereference(node), fields); errors.Is(err, errNoMapping) {
		return nil, fmt.Errorf("%w (line %d)", err, node.Line)
	} else if err != nil {
		return nil, err
	}
	return fields, nil
}

// collect adds the keys that are not there yet: its own, and then those that it merges.
func collect(node yaml.Node, fields map[string]yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return errNoMapping
	}
	var merged []*yaml.Node
	lines := map[string]int{}
	for at := 0; at < len(node.Content); at += 2 {
		key, value, line := Dereference(*node.Content[at]), node.Content[at+1], node.Content[at].Line
		first, twice := lines[key.Value]
		_, shadowed := fields[key.Value]
		switch lines[key.Value] = line; {
		case key.Kind != yaml.ScalarNode:
			return errNoMapping
		case twice && plainKey.MatchString(key.Value):
			return fmt.Errorf("repeats a key (line %d: mapping key %q already defined at line %d)", line, key.Value, first)
		case twice:
			return fmt.Errorf("repeats a key (lines %d and %d)", first, line)
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = value.Content
		case key.ShortTag() == "!!merge":
			merged = []*yaml.Node{value}
		case !shadowed:
			fields[key.Value] = *value
		}
	}
	for _, each := range merged {
		if err := collect(Dereference(*each), fields); err != nil {
			return err
		}
	}
	return nil
}
