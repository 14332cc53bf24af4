package env

import (
	"regexp"
	"strings"
)

// alarm matches a password of the tests, a panic, a crash, a data race, a right that is missing, and a read
// outside the manager's namespace.
var alarm = regexp.MustCompile(
	`canary|Observed a panic|^panic: |^fatal error: |DATA RACE|is forbidden: User|unknown namespace for the cache`)

// Alarms returns the lines that no log, object or event may have. A matcher would cut the text off long before them.
func Alarms(texts ...string) (lines []string) {
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if alarm.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines
}
