package convert

import "go.yaml.in/yaml/v3"

// narrowMapping is the most keys that are searched one by one.
const narrowMapping = 32

// keyIndexes keep a look-up in a wide mapping from taking longer than one in a narrow one.
type keyIndexes map[*yaml.Node]*keyIndex

type keyIndex struct {
	places map[string]int
	// length is how much of the mapping is indexed, and last the last key of that. It moves if a key is removed or put in front.
	length int
	last   *yaml.Node
}

// find returns the place of a key's value or of an item in the node's content, or -1.
func (k keyIndexes) find(node *yaml.Node, step string) int {
	switch {
	case node == nil:
	case node.Kind == yaml.SequenceNode:
		if number, isIndex := indexOf(step); isIndex && number < len(node.Content) {
			return number
		}
	case node.Kind != yaml.MappingNode:
	case len(node.Content) > 2*narrowMapping:
		if at, found := k.of(node)[step]; found {
			return at
		}
	default:
		for at := 0; at < len(node.Content); at += 2 {
			if node.Content[at].Value == step {
				return at + 1
			}
		}
	}
	return -1
}

func (k keyIndexes) of(node *yaml.Node) map[string]int {
	index := k[node]
	if index == nil || index.length > len(node.Content) || node.Content[index.length-2] != index.last {
		index = &keyIndex{places: map[string]int{}}
		k[node] = index
	}
	for ; index.length < len(node.Content); index.length += 2 {
		index.last = node.Content[index.length]
		index.places[index.last.Value] = index.length + 1
	}
	return index.places
}

// child returns nil where there is none.
func (k keyIndexes) child(node *yaml.Node, step string) *yaml.Node {
	if at := k.find(node, step); at >= 0 {
		return node.Content[at]
	}
	return nil
}

// removeKeys takes keys out of a mapping, in one pass.
func removeKeys(node *yaml.Node, unwanted func(key string) bool) {
	if node == nil || node.Kind != yaml.MappingNode {
		return
	}
	kept := node.Content[:0]
	for at := 0; at < len(node.Content); at += 2 {
		if !unwanted(node.Content[at].Value) {
			kept = append(kept, node.Content[at], node.Content[at+1])
		}
	}
	node.Content = kept
}
