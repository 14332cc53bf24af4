package convert

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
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
func columnNames(headings []string) []string {
	names := make([]string, len(headings))
	for at, heading := range headings {
		names[at] = columnName(heading)
	}
	missing := missingColumns(names)
	for at, name := range names {
		if place := slices.Index(missing, columnAliases[strings.ReplaceAll(name, "_", "-")]); place >= 0 {
			names[at] = missing[place]
			missing = slices.Delete(missing, place, place+1)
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

// longestRow has room for all the empty columns that a spreadsheet can save. The CSV reader takes 40 bytes for each cell.
const longestRow = 64 << 10

// findLongRow returns the number of the first line that is too long, or 0.
func findLongRow(text string) int {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) > longestRow {
			return number
		}
	}
	return 0
}

func newReader(from io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(from)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.ReuseRecord = separator, -1, separator != '\t', true
	return reader
}

// findTable returns the row that has the most of the required headings. A title may come before it.
func findTable(text string) (best table) {
	const mostTitleLines = 100
	for line, rest := 1, text; line <= mostTitleLines && rest != "" && len(missingColumns(best.columns)) > 0; line++ {
		var row string
		row, rest, _ = strings.Cut(rest, "\n")
		for _, separator := range ",;\t|" {
			cells, _ := newReader(strings.NewReader(row[:min(len(row), longestRow)]), separator).Read()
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
	hasHeadings := len(missingColumns(findTable(text).columns)) <= len(requiredColumns)/2
	return hasHeadings && (!strings.Contains(text, "apiVersion") || !looksLikeManifest.MatchString(text))
}

type row struct {
	line  int
	cells []string
	// isBroken says that a stray quote has ended the list, and the cells are those before it.
	isBroken bool
}

// rowSource ends the text when one row has taken too much of it, which quotes allow over any number of lines.
type rowSource struct {
	text *strings.Reader
	// left is what the row may still take.
	left int
}

var errLongRow = errors.New("the row is too long")

func (s *rowSource) Read(buffer []byte) (int, error) {
	if s.left <= 0 {
		return 0, errLongRow
	}
	count, err := s.text.Read(buffer)
	// The reader skips empty lines as part of the next row.
	s.left -= len(bytes.Trim(buffer[:count], "\n"))
	return count, err
}

// rows leaves out the empty ones, comments, and the headings where they are repeated. The cells are valid until the next row.
func (t table) rows(yield func(row) bool) {
	source := &rowSource{text: strings.NewReader(t.body)}
	reader := newReader(source, t.separator)
	for {
		source.left = 2 * longestRow
		start := int(reader.InputOffset())
		cells, err := reader.Read()
		if problem, isBroken := errors.AsType[*csv.ParseError](err); isBroken {
			yield(row{t.line + problem.StartLine, cells, true})
			return
		}
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			// No line is that long, so it is a quote that holds the lines together.
			start = len(t.body) - len(strings.TrimLeft(t.body[start:], "\n"))
			yield(row{t.line + 1 + strings.Count(t.body[:start], "\n"), cells, true})
			return
		}
		line, _ := reader.FieldPos(0)
		for at, cell := range cells {
			cells[at] = trimCell(cell)
		}
		if t.isHost(cells) && !yield(row{line: t.line + line, cells: cells}) {
			return
		}
	}
}

func (t table) isHost(cells []string) bool {
	isComment := strings.HasPrefix(cells[0], "#") && (t.columns[0] == "name" || len(cells) == 1) || cells[0] == "```"
	isFilled := slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, "\x1a") != "" })
	return isFilled && !isComment && len(missingColumns(columnNames(cells))) > 0
}
