package convert

import (
	"encoding/csv"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var requiredColumns = []string{"name", "bmc", "username", "password", "mac"}

// columnAliases are other headings for the required columns, as columnName writes them.
var columnAliases = map[string]string{
	"host-name": "name", "hostname": "name", "bmc-address": "bmc", "user": "username", "user-name": "username", "bmc-username": "username",
	"bmc-password": "password", "mac-address": "mac", "boot-mac": "mac", "boot-mac-address": "mac", "bootmacaddress": "mac",
}

// trimCell also takes off what a copy from a page brings unseen.
func trimCell(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

func columnName(heading string) string {
	return strings.ToLower(strings.Join(strings.Fields(trimCell(heading)), "-"))
}

// columnNames takes an alias only for a column that is not there by its own name.
func columnNames(headings []string) (names []string) {
	for _, heading := range headings {
		names = append(names, columnName(heading))
	}
	for at, name := range names {
		if meant := columnAliases[strings.ReplaceAll(name, "_", "-")]; meant != "" && !slices.Contains(names, meant) {
			names[at] = meant
		}
	}
	return names
}

func missingColumns(names []string) []string {
	return slices.DeleteFunc(slices.Clone(requiredColumns), func(column string) bool { return slices.Contains(names, column) })
}

// table is a list of hosts from its row of headings on.
type table struct {
	columns   []string
	separator rune
	// line is that of the headings, and body the text after it.
	line int
	body string
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// findTable returns the row that has the most of the required headings. A title may come before it.
func findTable(text string) (best table) {
	const mostTitleLines = 100
	for line, rest := 1, text; line <= mostTitleLines && rest != "" && len(missingColumns(best.columns)) > 0; line++ {
		var row string
		row, rest, _ = strings.Cut(rest, "\n")
		for _, separator := range ",;\t|" {
			cells, _ := newReader(row, separator).Read()
			if columns := columnNames(cells); len(missingColumns(columns)) < len(missingColumns(best.columns)) {
				best = table{columns: columns, separator: separator, line: line, body: rest}
			}
		}
	}
	return best
}

var looksLikeManifest = regexp.MustCompile(`(?m)^\W*apiVersion"?:`)

func isHostList(name, text string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".csv", ".tsv":
		return true
	case ".yaml", ".yml", ".json":
		return false
	}
	return !looksLikeManifest.MatchString(text) && len(missingColumns(findTable(text).columns)) <= len(requiredColumns)/2
}

type row struct {
	line  int
	cells []string
}

// rows leaves out the empty ones, comments, and the headings where they are repeated. A row with a stray quote is returned apart, as far as it could be read.
func (t table) rows() (rows []row, broken *row) {
	for reader := newReader(t.body, t.separator); ; {
		cells, err := reader.Read()
		if problem, isBroken := errors.AsType[*csv.ParseError](err); isBroken {
			return rows, &row{t.line + problem.StartLine, cells}
		} else if err != nil {
			return rows, nil
		}
		line, _ := reader.FieldPos(0)
		for at, cell := range cells {
			cells[at] = trimCell(cell)
		}
		isComment := strings.HasPrefix(cells[0], "#") && (t.columns[0] == "name" || len(cells) == 1) || cells[0] == "```"
		if strings.Trim(strings.Join(cells, ""), "\x1a") != "" && !isComment && len(missingColumns(columnNames(cells))) > 0 {
			rows = append(rows, row{t.line + line, cells})
		}
	}
}
