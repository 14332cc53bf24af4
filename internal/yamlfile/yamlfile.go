// Package yamlfile reads YAML files that hold passwords, as people save them. Scalars stay as they were typed.
// Its errors never quote a value, and read well after the name of the file or key.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Documents returns the top node of each document in a file of at most limit bytes.
func Documents(data []byte, limit int) (documents []yaml.Node, err error) {
	text, err := DecodeText(data, limit)
	if err != nil {
		return nil, err
	}
	nodes, anchors := 0, sizes{}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, fmt.Errorf("is not valid YAML: %s", syntaxProblem(err, text))
		}
		size, err := anchors.count(&document)
		if nodes += size; err != nil {
			return nil, err
		} else if nodes > mostNodes {
			return nil, errTooManyNodes
		}
		documents = append(documents, *document.Content[0])
	}
}

// DecodeText turns a file with or without a byte order mark into UTF-8.
func DecodeText(data []byte, limit int) ([]byte, error) {
	if len(data) > limit {
		return nil, fmt.Errorf("has %d bytes, and the limit is %d", len(data), limit)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("is not UTF-8 text: save it as UTF-8")
	}
	return text, nil
}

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

// Dereference returns what an alias stands for, and any other node as it is.
func Dereference(node yaml.Node) yaml.Node {
	if node.Kind == yaml.AliasNode {
		return *node.Alias
	}
	return node
}

// IsNull reports whether a node is absent or null.
func IsNull(node yaml.Node) bool {
	node = Dereference(node)
	return node.IsZero() || node.ShortTag() == "!!null"
}

// Flag reads a boolean, quoted or bare, in the spellings of YAML 1.1.
func Flag(text string, unset bool) (value, known bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return unset, text == ""
}
