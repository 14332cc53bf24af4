// Package yamlfile reads YAML files that hold passwords, as people save them. Scalars stay as they were typed.
// Its errors never quote a value, and read well after the name of the file or key.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Documents returns the top node of each document in a file of at most limit bytes, which must also fit in that limit's Budget.
func Documents(data []byte, limit int) ([]yaml.Node, error) {
	text, err := DecodeText(data, limit)
	if err != nil {
		return nil, err
	}
	return NewBudget(limit).Parse(string(text))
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
	isIn  func(line string) bool
	cause string
}{
	{func(line string) bool { return strings.HasPrefix(line, "```") }, "is a Markdown fence: remove it"},
	{func(line string) bool { return isIndentedWith(line, "\t") }, "is indented with a tab: use spaces"},
	{func(line string) bool { return isIndentedWith(line, "\u00a0") || strings.Contains(line, ":\u00a0") }, "has a no-break space: use a plain one"},
}

func isIndentedWith(line, sign string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " "), sign)
}

func syntaxProblem(err error, text string) string {
	for _, unseen := range unseenCauses {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if unseen.isIn(line) {
				return fmt.Sprintf("line %d %s", number, unseen.cause)
			}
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
func Dereference(node yaml.Node) yaml.Node { return *target(&node) }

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
