package openstack

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileSize is far above any real clouds.yaml, and keeps a hostile one cheap to refuse.
const maxFileSize = 512 << 10

// entry is one cloud of a clouds.yaml. Scalars stay as they were typed, so that the password 007 is not the number 7.
type entry map[string]yaml.Node

// readClouds returns the entries of a clouds.yaml or a secure.yaml. Its errors never quote a value.
func readClouds(file string, data []byte) (map[string]yaml.Node, error) {
	text, err := decodeText(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", file, err)
	}
	clouds := map[string]yaml.Node{}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return clouds, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s is not valid YAML: %s", file, syntaxProblem(err, text))
		}
		top, err := mapping(*document.Content[0])
		if err != nil {
			return nil, fmt.Errorf("%s %w: it should start with \"clouds:\" (an openrc script or text encoded twice will not do)", file, err)
		}
		named, err := mapping(top["clouds"])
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
}

// decodeText turns a file with or without a byte order mark into UTF-8.
func decodeText(data []byte) ([]byte, error) {
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("has %d bytes, and the limit is %d", len(data), maxFileSize)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("is not UTF-8 text: save it as UTF-8")
	}
	return text, nil
}

var duplicateKey = regexp.MustCompile(`line \d+: mapping key "[\w.-]+" already defined at line \d+`)

// unseenCauses are what copying from a page or a chat brings, and the parser's own words do not name.
var unseenCauses = []struct {
	sign  *regexp.Regexp
	cause string
}{
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence: remove it"},
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab: use spaces"},
	{regexp.MustCompile(`(?m)(^ *|:)\x{A0}`), "has a no-break space: use a plain one"},
}

func syntaxProblem(err error, text []byte) string {
	for _, unseen := range unseenCauses {
		if at := unseen.sign.FindIndex(text); at != nil {
			return fmt.Sprintf("line %d %s", 1+bytes.Count(text[:at[0]], []byte("\n")), unseen.cause)
		}
	}
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.Contains(problem, "anchor") {
		// The parser quotes the alias, which is most likely a password that starts with a star.
		return "a value starts with * and is not an alias: put it in quotes"
	}
	return problem
}

// mapping resolves aliases and merge keys. An absent or null node is an empty mapping.
func mapping(node yaml.Node) (map[string]yaml.Node, error) {
	fields := map[string]yaml.Node{}
	if isNull(node) {
		return fields, nil
	}
	if err := node.Decode(&fields); err != nil {
		if twice := duplicateKey.FindString(err.Error()); twice != "" {
			return nil, fmt.Errorf("repeats a key (%s)", twice)
		}
		return nil, fmt.Errorf("is not a mapping (line %d)", node.Line)
	}
	return fields, nil
}

func dereference(node yaml.Node) yaml.Node {
	if node.Kind == yaml.AliasNode {
		return *node.Alias
	}
	return node
}

func isNull(node yaml.Node) bool {
	node = dereference(node)
	return node.IsZero() || node.ShortTag() == "!!null"
}

// overlay adds the settings of a cloud. As in openstacksdk, a dash in a key is an underscore,
// and the keys of auth may also stand beside it.
func (e entry) overlay(cloud yaml.Node) error {
	fields, err := mapping(cloud)
	if err != nil {
		return err
	}
	auth, err := mapping(fields["auth"])
	if err != nil {
		return fmt.Errorf("has an auth that %w", err)
	}
	for _, level := range []map[string]yaml.Node{fields, auth} {
		for _, key := range slices.Sorted(maps.Keys(level)) {
			if !isNull(level[key]) {
				e[strings.ReplaceAll(key, "-", "_")] = dereference(level[key])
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
	switch strings.ToLower(r.text(key)) {
	case "":
		return unset
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0":
		return false
	}
	r.fail("%s must be true or false; a CA goes in the Secret's key cacert", key)
	return unset
}

// selectRegion returns the region to use, and adds the values that a list of regions gives it.
func (r *reader) selectRegion(wanted string) string {
	var names []string
	values := map[string]yaml.Node{}
	for _, key := range []string{"region_name", "regions"} {
		for _, item := range items(r.entry[key]) {
			if item.Kind != yaml.ScalarNode {
				region, err := mapping(item)
				if item = dereference(region["name"]); err != nil || item.Value == "" {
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
			members = append(members, dereference(*member))
		}
	case yaml.ScalarNode:
		for part := range strings.SplitSeq(node.Value, ",") {
			if part = strings.TrimSpace(part); part != "" {
				members = append(members, yaml.Node{Kind: yaml.ScalarNode, Value: part})
			}
		}
	case yaml.MappingNode:
		members = append(members, node)
	case yaml.DocumentNode, yaml.AliasNode:
	}
	return members
}
