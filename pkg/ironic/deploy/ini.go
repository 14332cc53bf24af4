package deploy

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// ini is a file for oslo.config.
type ini []setting

type setting struct{ section, key, value string }

// set adds keys and their values, in turns.
func (f *ini) set(section string, pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		*f = append(*f, setting{section, pair[0], pair[len(pair)-1]})
	}
}

// render writes each value so that oslo.config reads it as it is: it strips one pair of quotes, and expands $name.
func (f ini) render() ([]byte, error) {
	var text bytes.Buffer
	section := ""
	for _, each := range f {
		if strings.ContainsFunc(each.value, unicode.IsControl) {
			return nil, fmt.Errorf("the value of [%s] %s has a line break or another control character", each.section, each.key)
		}
		if each.section != section {
			section = each.section
			fmt.Fprintf(&text, "[%s]\n", section)
		}
		value := strings.ReplaceAll(each.value, "$", `\$`)
		if value != strings.TrimFunc(value, func(r rune) bool { return unicode.IsSpace(r) || r == '"' || r == '\'' }) {
			value = `"` + value + `"`
		}
		fmt.Fprintf(&text, "%s = %s\n", each.key, value)
	}
	return text.Bytes(), nil
}

var (
	sectionLine = regexp.MustCompile(`^\[([\w.:-]+)\]$`)
	settingLine = regexp.MustCompile(`^([\w.-]+)[ \t]*[=:]`)
	lateComment = regexp.MustCompile(`^\s*("[^"]*"|'[^']*'|[^\s"'].*)\s+[#;]`)
	// strayLine is an indented line that was hardly meant to continue the value above it.
	strayLine = regexp.MustCompile(`^[ \t]+([\w.-]+[ \t]*=|\[[\w.:-]+\]$|[#;])`)
)

// readINI checks a user's text by the rules of oslo.config. It returns the text as oslo.config can read it, and the keys that it sets.
func readINI(text string) (clean []byte, keys []setting, err error) {
	lines, section, continues := cleanLines(text), "", false
	for at, line := range lines {
		problem := ""
		header, key := sectionLine.FindStringSubmatch(line), settingLine.FindStringSubmatch(line)
		switch indented := strings.IndexAny(line, " \t") == 0; {
		case strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }):
			problem = "has a control character"
		case indented && (!continues || strayLine.MatchString(line)):
			problem = "is indented, which makes it part of a value above"
		case indented:
			continue
		case line == "" || line[0] == '#' || line[0] == ';':
		case header != nil:
			section = header[1]
		case key == nil:
			problem = "is neither [section] nor key = value"
		case section == "":
			problem = "comes before any [section]"
		case lateComment.MatchString(line[len(key[0]):]):
			problem = "has a comment after its value, which would become part of it: move the comment, or put the value in quotes"
		default:
			// oslo.config would pass over a key with capitals in silence.
			lines[at] = strings.ToLower(key[1]) + line[len(key[1]):]
			keys = append(keys, setting{section: section, key: strings.ToLower(key[1])})
		}
		continues = key != nil
		if problem != "" {
			return nil, nil, fmt.Errorf("line %d %s", at+1, problem)
		}
	}
	return []byte(strings.TrimRight(strings.Join(lines, "\n"), "\n") + "\n"), keys, nil
}

// cleanLines undoes what editors and pasting add: a byte order mark, other line ends, and an indent of the whole text.
func cleanLines(text string) []string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	lines := strings.Split(text, "\n")
	first := strings.TrimLeftFunc(text, unicode.IsSpace)
	before := text[:len(text)-len(first)]
	indent := before[strings.LastIndex(before, "\n")+1:]
	for at, line := range lines {
		lines[at] = strings.TrimRightFunc(strings.TrimPrefix(line, indent), unicode.IsSpace)
	}
	return lines
}
