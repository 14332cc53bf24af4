// Package moment has what the records of evacuations and remediations need of points in time.
package moment

import "time"

// Format returns a time as an annotation's value. The zero time is none.
func Format(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339Nano)
}

// Parse reads Format's text. Anything else is the zero time.
func Parse(text string) time.Time {
	at, _ := time.Parse(time.RFC3339Nano, text)
	return at
}

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
