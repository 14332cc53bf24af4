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

// unseenCause finds what copying from a page or a chat brings, and the parser's own words do not name.
func unseenCause(line string) string {
	switch content := line[indentOf(line):]; {
	case strings.HasPrefix(line, "```"):
		return "is a Markdown fence: remove it"
	case strings.HasPrefix(content, "\t"):
		return "is indented with a tab: use spaces"
	case strings.HasPrefix(content, "\u00a0") || strings.Contains(content, ":\u00a0"):
		return "has a no-break space: use a plain one"
	}
	return ""
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// syntaxProblem explains a parser's error. It looks for an unseen cause only where the parser failed, because the same characters
// are legal in a block scalar. The lines count from 0: the one where the parser stopped, and the one where that construct began.
func syntaxProblem(err error, text string, stoppedAt, begunAt int) string {
	number, previous := 0, ""
	for line := range strings.Lines(text) {
		// A line that reads as plain text makes the parser fail on the next. One that is indented deeper may end a block scalar.
		if cause := unseenCause(previous); number == stoppedAt && cause != "" && indentOf(previous) <= indentOf(line) {
			return fmt.Sprintf("line %d %s", number, cause)
		}
		if cause := unseenCause(line); (number == stoppedAt || number == begunAt) && cause != "" {
			return fmt.Sprintf("line %d %s", number+1, cause)
		}
		number, previous = number+1, line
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
