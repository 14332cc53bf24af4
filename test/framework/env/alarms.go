package env

import (
	"slices"
	"strings"
)

// alarms show a password of the tests, a panic, a crash, a data race, a right that is missing, and a read
// outside the manager's namespace. They are no regular expression, which would take seconds over all logs.
var alarms = []string{
	"canary", "Observed a panic", "\npanic: ", "\nfatal error: ", "DATA RACE", "is forbidden: User", "unknown namespace for the cache",
}

// Alarms returns the lines that no log, object or event may have. A matcher would cut the text off long before them.
func Alarms(texts ...string) (lines []string) {
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if slices.ContainsFunc(alarms, func(alarm string) bool { return strings.Contains("\n"+line, alarm) }) {
			lines = append(lines, line)
		}
	}
	return lines
}
