package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// maxFileSize is far above any real clouds.yaml, and keeps a hostile one cheap to refuse.
const maxFileSize = 512 << 10

// entry is one cloud of a clouds.yaml. Scalars stay as they were typed, so that the password 007 is not the number 7.
type entry map[string]yaml.Node

// readClouds returns the entries of a clouds.yaml or a secure.yaml. Its errors never quote a value.
func readClouds(file string, data []byte) (map[string]yaml.Node, error) {
	documents, err := yamlfile.Documents(data, maxFileSize)
	if err != nil {
		return nil, fmt.Errorf("%s %w", file, err)
	}
	clouds := map[string]yaml.Node{}
	for _, document := range documents {
		top, err := yamlfile.Mapping(document)
		if err != nil {
			return nil, fmt.Errorf("%s %w: it should start with \"clouds:\" (an openrc script or text encoded twice will not do)",
				file, err)
		}
		named, err := yamlfile.Mapping(top["clouds"])
		if err != nil {
			return nil, fmt.Errorf("%s: clouds %w", file, err)
		}
		for name, cloud := range named {
			if _, twice := clouds[name]; twice {
				return nil, fmt.Errorf("%s has the cloud %q twice", file, name)
			}
			clouds[name] = cloud
		}
	}
	return clouds, nil
}

// overlay adds the settings of a cloud. As in openstacksdk, a dash in a key is an underscore,
// and the keys of auth may also stand beside it.
func (e entry) overlay(cloud yaml.Node) error {
	fields, err := yamlfile.Mapping(cloud)
	if err != nil {
		return err
	}
	auth, err := yamlfile.Mapping(fields["auth"])
	if err != nil {
		return fmt.Errorf("has an auth that %w", err)
	}
	for _, level := range []map[string]yaml.Node{fields, auth} {
		for _, key := range slices.Sorted(maps.Keys(level)) {
			if !yamlfile.IsNull(level[key]) {
				e[strings.ReplaceAll(key, "-", "_")] = yamlfile.Dereference(level[key])
			}
		}
	}
	return nil
}

// reader takes values from an entry, and keeps the first problem.
type reader struct {
	entry entry
	err   error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// text returns the value of the first of the keys that has one.
func (r *reader) text(keys ...string) string {
	for _, key := range keys {
		node, found := r.entry[key]
		if !found {
			continue
		}
		if node.Kind != yaml.ScalarNode || !strings.HasPrefix(node.ShortTag(), "!!") {
			r.fail("%s (line %d) must be text: put it in quotes", key, node.Line)
		} else if node.Value != "" {
			return node.Value
		}
	}
	return ""
}

func (r *reader) flag(key string, unset bool) bool {
	value, known := yamlfile.Flag(r.text(key), unset)
	if !known {
		r.fail("%s must be true or false; a CA goes in the Secret's key cacert", key)
	}
	return value
}

// selectRegion returns the region to use, and adds the values that a list of regions gives it.
func (r *reader) selectRegion(wanted string) string {
	var names []string
	values := map[string]yaml.Node{}
	for _, key := range []string{"region_name", "regions"} {
		for _, item := range items(r.entry[key]) {
			if item.Kind != yaml.ScalarNode {
				region, err := yamlfile.Mapping(item)
				item = yamlfile.Dereference(region["name"])
				if err != nil || item.Value == "" {
					r.fail("each item of %s must be a name, or a mapping with a name", key)
				}
				values[item.Value] = region["values"]
			}
			names = append(names, item.Value)
		}
	}
	if wanted == "" && len(names) > 0 {
		wanted = names[0]
	}
	if err := r.entry.overlay(values[wanted]); err != nil {
		r.fail("values of the region %q %w", wanted, err)
	}
	return wanted
}

// items returns the members of a list, or the parts of a text with commas.
func items(node yaml.Node) []yaml.Node {
	var members []yaml.Node
	switch node.Kind {
	case yaml.SequenceNode:
		for _, member := range node.Content {
			members = append(members, yamlfile.Dereference(*member))
		}
	case yaml.ScalarNode:
		for part := range strings.SplitSeq(node.Value, ",") {
			part = strings.TrimSpace(part)
			if part != "" {
				members = append(members, yaml.Node{Kind: yaml.ScalarNode, Value: part})
			}
		}
	case yaml.MappingNode:
		members = append(members, node)
	case yaml.DocumentNode, yaml.AliasNode:
	}
	return members
}
