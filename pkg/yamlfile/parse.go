package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Parse returns the top node of each document in a text, and spends the budget on them.
func (b *Budget) Parse(text string) ([]yaml.Node, error) {
	if hasTagDirective(text) {
		return nil, errors.New("has a %TAG directive: remove it")
	}
	input := &meteredText{rest: text, budget: b, nodesLeft: b.mostNodes - b.nodes}
	decoder := yaml.NewDecoder(input)
	input.scanner = reflect.ValueOf(decoder).Elem().FieldByName("parser").Elem().FieldByName("parser")
	// A slice of the nodes themselves would be copied many times as it grows.
	var roots []*yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case input.refusal != nil:
			return nil, input.refusal
		case errors.Is(err, io.EOF):
			documents := make([]yaml.Node, len(roots))
			for at, root := range roots {
				documents[at] = *root
			}
			return documents, nil
		case err != nil:
			problem := syntaxProblem(err, text, input.lineOf("problem_mark"), input.lineOf("context_mark"))
			return nil, fmt.Errorf("is not valid YAML: %s", problem)
		}
		if err := b.SpendOn(document.Content[0]); err != nil {
			return nil, err
		}
		roots = append(roots, document.Content[0])
	}
}

// hasTagDirective finds an abbreviation that the parser writes out at each use, before anything could count it.
func hasTagDirective(text string) bool {
	for {
		before, after, found := strings.Cut(text, "%TAG")
		if !found {
			return false
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		if (before == "" || isBreak(last) || last == '\ufeff') && strings.IndexAny(after[:min(1, len(after))], " \t") == 0 {
			return true
		}
		text = after
	}
}

// tokensPerNode is what an item of a list of empty lists takes. Only anchors and tags add to that.
const tokensPerNode = 3

// meteredText stops the parser in the middle of a document that is far past the budget.
// The library builds a whole document before it returns, at up to 160 bytes for each byte of text, and has no limit or hook for that.
// The text alone does not tell, because a comma in a string costs nothing. So each read looks at the counters of the library's scanner.
// They are not exported: if a release renames one, every test of this package fails.
type meteredText struct {
	rest      string
	budget    *Budget
	nodesLeft int
	scanner   reflect.Value
	refusal   error

	// tokens is the scanner's count at the last read, and questionMarks are those that this read handed out.
	tokens, questionMarks int
	bareKeys              int
}

func (m *meteredText) Read(buffer []byte) (int, error) {
	m.refusal = m.check()
	if m.refusal != nil {
		return 0, m.refusal
	}
	if m.rest == "" {
		return 0, io.EOF
	}
	count := copy(buffer, m.rest)
	m.questionMarks, m.rest = strings.Count(m.rest[:count], "?"), m.rest[count:]
	return count, nil
}

// lineOf returns the line of one of the scanner's marks. The library's error names only one of the two, and not always exactly.
func (m *meteredText) lineOf(mark string) int {
	return int(m.scanner.FieldByName(mark).FieldByName("line").Int())
}

func (m *meteredText) check() error {
	tokens := int(m.scanner.FieldByName("tokens_parsed").Int())
	// A question mark is the one token that can make two nodes, so it counts twice.
	m.bareKeys += min(m.questionMarks, tokens-m.tokens)
	m.tokens = tokens
	switch {
	case tokens+m.bareKeys > tokensPerNode*(m.nodesLeft+1):
		return m.budget.Spend(m.budget.mostNodes+1, 0)
	case m.scanner.FieldByName("comments").Len() > m.budget.mostComments:
		return fmt.Errorf("has more than %d comments", m.budget.mostComments)
	case m.scanner.FieldByName("indents").Len() > mostLevels+1:
		return errTooDeep
	}
	return nil
}
