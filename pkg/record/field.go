package record

import (
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ironstack/ironstack/pkg/moment"
)

// Field ties one field of a record to its annotation. A zero value has no annotation, and one that cannot be read counts as zero.
type Field struct {
	key   string
	value value
}

type value interface {
	format() string
	parse(text string)
}

// Text is a field that is stored as it is.
func Text[S ~string](key string, field *S) Field { return Field{key, textValue[S]{field}} }

// textValue is no Converted field, which would allocate: the scheduler reads every host's record for each server.
type textValue[S ~string] struct{ field *S }

func (v textValue[S]) format() string    { return string(*v.field) }
func (v textValue[S]) parse(text string) { *v.field = S(text) }

// Converted is a field with a form of its own.
func Converted[V any](key string, field *V, format func(V) string, parse func(string) V) Field {
	return Field{key, convertedValue[V]{field, format, parse}}
}

type convertedValue[V any] struct {
	field    *V
	toText   func(V) string
	fromText func(string) V
}

func (v convertedValue[V]) format() string    { return v.toText(*v.field) }
func (v convertedValue[V]) parse(text string) { *v.field = v.fromText(text) }

// Count is a positive number.
func Count(key string, field *int32) Field { return Converted(key, field, FormatCount, ParseCount) }

// List has commas between its items.
func List(key string, field *[]string) Field {
	return Converted(key, field, func(items []string) string { return strings.Join(items, ",") }, ParseList)
}

// Flag is stored as "true".
func Flag(key string, field *bool) Field {
	return Converted(key, field, FormatFlag, func(text string) bool { return text == "true" })
}

// FormatFlag returns a flag as an annotation's value.
func FormatFlag(set bool) string {
	if set {
		return "true"
	}
	return ""
}

// Time keeps whole seconds, as status does.
func Time(key string, field *metav1.Time) Field { return Converted(key, field, FormatTime, ParseTime) }

// FormatTime returns a time as an annotation's value. The zero time is none.
func FormatTime(at metav1.Time) string { return moment.Format(at.Truncate(time.Second)) }

// ParseTime reads FormatTime's text. Anything else is the zero time.
func ParseTime(text string) metav1.Time { return metav1.NewTime(moment.Parse(text)) }

// Lines has an item on each line. A line that parse does not accept is left out.
func Lines[V any](key string, field *[]V, format func(V) string, parse func(line string) (V, bool)) Field {
	return Converted(key, field, func(items []V) string {
		lines := make([]string, len(items))
		for i, item := range items {
			lines[i] = strings.TrimSpace(format(item))
		}
		return strings.Join(lines, "\n")
	}, func(text string) (items []V) {
		for line := range strings.Lines(text) {
			if item, valid := parse(strings.TrimSpace(line)); valid {
				items = append(items, item)
			}
		}
		return items
	})
}

// FormatCount returns a count as an annotation's value. Zero is none.
func FormatCount(count int32) string {
	if count <= 0 {
		return ""
	}
	return strconv.Itoa(int(count))
}

// ParseCount reads FormatCount's text. Anything else is zero.
func ParseCount(text string) int32 {
	count, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0
	}
	return int32(count)
}

// ParseList reads an annotation that lists values with commas.
func ParseList(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, ",")
}
