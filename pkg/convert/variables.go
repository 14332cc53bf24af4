package convert

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// variables stand words in for clusterctl's ${VARIABLES}, which are replaced as text and so need not be valid YAML.
type variables struct {
	// prefix starts each word. It is random, so that no input holds it, however that is escaped or encoded.
	prefix string
	texts  []string
	number map[string]int
	uses   int
}

// variable takes one more in its default. One that is nested deeper is found in parts, which is as good.
var variable = regexp.MustCompile(`\$\{[A-Za-z_]\w*(?:[-:=#%/^,](?:\$\{\w+\}|[^{}\r\n])*)?\}`)

// mostVariables counts each use.
const mostVariables = 1 << 20

func newVariables() *variables {
	prefix := "variable" + strings.ToLower(rand.Text()[:10])
	return &variables{prefix: prefix, number: map[string]int{}}
}

// hide makes a comment of a variable that is a whole line, because it stands for any number of keys. It fails if there are too many.
func (v *variables) hide(text string) (string, bool) {
	if !strings.Contains(text, "${") {
		return text, true
	}
	var hidden strings.Builder
	hidden.Grow(len(text))
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "${") {
			hidden.WriteString(line)
			continue
		}
		whole := strings.TrimRight(line, " \n")
		for at := variable.FindStringIndex(line); at != nil; at = variable.FindStringIndex(line) {
			v.uses++
			if v.uses > mostVariables {
				return "", false
			}
			found, format := line[at[0]:at[1]], "%s%s%dv"
			if _, known := v.number[found]; !known {
				v.number[found], v.texts = len(v.texts), append(v.texts, found)
			}
			if found == whole {
				format = "%s#%s%dl"
			}
			fmt.Fprintf(&hidden, format, line[:at[0]], v.prefix, v.number[found])
			line = line[at[1]:]
		}
		hidden.WriteString(line)
	}
	return hidden.String(), true
}

// cut splits a text around its first word, and returns what that stands for. That is empty if there is none.
func (v *variables) cut(text string) (before, meaning, after string) {
	before, rest, _ := strings.Cut(text, v.prefix)
	end := strings.IndexAny(rest, "vl")
	if end < 0 {
		return text, "", ""
	}
	number, err := strconv.Atoi(rest[:end])
	if err != nil || number < 0 || number >= len(v.texts) {
		return text, "", ""
	}
	if rest[end] == 'l' {
		before = strings.TrimSuffix(before, "#")
	}
	return before, v.texts[number], rest[end+1:]
}

func (v *variables) restore(text string) string {
	if !v.areIn(text) {
		return text
	}
	var restored strings.Builder
	for text != "" {
		before, meaning, after := v.cut(text)
		restored.WriteString(before)
		restored.WriteString(meaning)
		text = after
	}
	return restored.String()
}

// sizeIn returns the bytes that the words of a text stand for. A short word can stand for a long default.
func (v *variables) sizeIn(text string) (size int) {
	for text != "" {
		_, meaning, after := v.cut(text)
		size, text = size+len(meaning), after
	}
	return size
}

// sizeBelow is sizeIn for a tree, which may be nil.
func (v *variables) sizeBelow(node *yaml.Node) int {
	if node == nil || len(v.texts) == 0 {
		return 0
	}
	size := 0
	for _, text := range [...]string{node.Value, node.Tag, node.HeadComment, node.LineComment, node.FootComment} {
		size += v.sizeIn(text)
	}
	for _, child := range node.Content {
		size += v.sizeBelow(child)
	}
	return size
}

func (v *variables) areIn(text string) bool { return strings.Contains(text, v.prefix) }

func (v *variables) isWholeLine(line string) bool {
	word := strings.TrimSpace(line)
	if !strings.HasPrefix(word, "#") {
		return false
	}
	before, meaning, after := v.cut(word)
	return meaning != "" && before == "" && after == ""
}
