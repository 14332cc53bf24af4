package convert

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// variables stand words in for clusterctl's ${VARIABLES}, which are replaced as text and so need not be valid YAML.
type variables struct {
	// prefix starts each word, and is nowhere in the input.
	prefix string
	word   *regexp.Regexp
	texts  []string
	number map[string]int
}

// variable takes one more in its default. One that is nested deeper is found in parts, which is as good.
var variable = regexp.MustCompile(`\$\{[A-Za-z_]\w*(?:[-:=#%/^,](?:\$\{\w+\}|[^{}\r\n])*)?\}`)

func newVariables(files []File) variables {
	prefix := "variable"
	for slices.ContainsFunc(files, func(f File) bool { return bytes.Contains(bytes.ReplaceAll(f.Data, []byte{0}, nil), []byte(prefix)) }) {
		prefix += "x" + strconv.Itoa(len(prefix))
	}
	return variables{prefix: prefix, word: regexp.MustCompile(`#?` + prefix + `(\d+)([vl])`), number: map[string]int{}}
}

// hide makes a comment of a variable that is a whole line, because it stands for any number of keys.
func (v *variables) hide(text string) string {
	var hidden strings.Builder
	for line := range strings.Lines(text) {
		hidden.WriteString(variable.ReplaceAllStringFunc(line, func(found string) string {
			if _, known := v.number[found]; !known {
				v.number[found], v.texts = len(v.texts), append(v.texts, found)
			}
			if strings.TrimRight(line, " \n") == found {
				return fmt.Sprintf("#%s%dl", v.prefix, v.number[found])
			}
			return fmt.Sprintf("%s%dv", v.prefix, v.number[found])
		}))
	}
	return hidden.String()
}

func (v *variables) restore(text string) string {
	return v.word.ReplaceAllStringFunc(text, func(word string) string {
		parts := v.word.FindStringSubmatch(word)
		number, err := strconv.Atoi(parts[1])
		switch {
		case err != nil || number >= len(v.texts):
			return word
		case word[0] == '#' && parts[2] == "v":
			return "#" + v.texts[number]
		}
		return v.texts[number]
	})
}

func (v *variables) areIn(text string) bool { return strings.Contains(text, v.prefix) }

func (v *variables) isWholeLine(line string) bool {
	word := strings.TrimSpace(line)
	return strings.HasPrefix(word, "#") && strings.HasSuffix(word, "l") && v.word.FindString(word) == word
}
