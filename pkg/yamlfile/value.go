package yamlfile

import (
	"fmt"
	"math"
	"slices"

	"go.yaml.in/yaml/v3"
)

// oldBooleans are those of YAML 1.1, which Kubernetes reads, beside true and false.
var oldBooleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// Value returns what Kubernetes makes of a node, in the types of an unstructured object.
// Writing the node out for Kubernetes' own parser would take a kilobyte for each key and value.
func Value(node *yaml.Node) (value any, err error) {
	node = target(node)
	if node.Kind == yaml.MappingNode {
		return fieldsOf(node)
	}
	if node.Kind != yaml.SequenceNode {
		return scalarOf(node)
	}
	items := make([]any, len(node.Content))
	for at, item := range node.Content {
		items[at], err = Value(item)
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}

func fieldsOf(node *yaml.Node) (map[string]any, error) {
	pairs, err := pairsOf(node)
	if err != nil {
		return nil, err
	}
	fields := make(map[string]any, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		key, err := scalarOf(pair[0])
		if err != nil || key == nil {
			return nil, fmt.Errorf("has a key that JSON cannot hold (line %d)", pair[0].Line)
		}
		name, isText := key.(string)
		if !isText {
			name = fmt.Sprint(key)
		}
		if _, twice := fields[name]; twice {
			return nil, fmt.Errorf("repeats a key in another spelling (line %d)", pair[0].Line)
		}
		fields[name], err = Value(pair[1])
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func scalarOf(node *yaml.Node) (value any, err error) {
	if flag, isOld := oldBooleans[node.Value]; isOld && (node.Style == 0 || node.Tag == "!!bool") {
		return flag, nil
	}
	if tag := node.ShortTag(); tag == "!!str" || tag == "!!timestamp" {
		return node.Value, nil
	}
	if node.Decode(&value) != nil {
		return nil, fmt.Errorf("has a value that does not fit its tag (line %d)", node.Line)
	}
	switch number := value.(type) {
	case int:
		return int64(number), nil
	case uint64:
		return float64(number), nil
	case float64:
		if math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("has a number that JSON cannot hold (line %d)", node.Line)
		}
		// JSON does not tell 2.0 from 2.
		if number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
			return int64(number), nil
		}
	}
	return value, nil
}
