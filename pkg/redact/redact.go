// Package redact takes passwords out of what other programs say, before that goes into a condition, an event or a log.
package redact

import "regexp"

const (
	tellingKey = `\b[\w-]*(?:password|passwd|secret|token)`
	quoted     = `u?'(?:[^'\\]|\\.)*'?|u?"(?:[^"\\]|\\.)*"?`
)

var leaks = []*regexp.Regexp{
	// The login in a URL ends at the last @, as a password may hold one.
	regexp.MustCompile(`(://[^\s/:@]*:)\S*(@)`),
	// A bare word after a colon is prose, as in "Invalid token: expired".
	regexp.MustCompile(`(?i)(` + tellingKey + `['"]?\s*[:=]\s*)(?:` + quoted + `)()`),
	regexp.MustCompile(`(?i)(` + tellingKey + `=)[^\s&,]+()`),
	regexp.MustCompile(`(\bipmitool\b.*? -P )\S+()`),
	// A schema error quotes the value that it refuses, in any of several forms.
	regexp.MustCompile(`(?is)(Invalid input for \S+ '?[\w/.]*(?:password|secret)'?[.:] ).*()`),
}

// Text masks each value that looks like a password by where it stands.
func Text(text string) string {
	for _, leak := range leaks {
		text = leak.ReplaceAllString(text, "${1}***${2}")
	}
	return text
}
