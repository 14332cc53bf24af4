package budget

import (
	"reflect"
	"time"
)

// SizeOf estimates the memory of a value that was decoded from JSON, and so has no cycle.
func SizeOf[T any](value T) int64 {
	v := reflect.ValueOf(&value).Elem()
	return sizeOfType(v.Type()) + behind(v)
}

func sizeOfType(t reflect.Type) int64 { return int64(t.Size()) } //nolint:gosec // No type is that large.

// behind returns the size of what a value points to.
func behind(v reflect.Value) (size int64) {
	// A map has room for eight entries at least, and a header.
	const leastEntries, header = 8, 64
	switch v.Kind() {
	case reflect.String:
		return int64(v.Len())
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() && v.Type() != reflect.TypeFor[*time.Location]() {
			return sizeOfType(v.Elem().Type()) + behind(v.Elem())
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			size += behind(field)
		}
	case reflect.Slice:
		size = int64(v.Cap()) * sizeOfType(v.Type().Elem())
		for at := range v.Len() {
			size += behind(v.Index(at))
		}
	case reflect.Map:
		if !v.IsNil() {
			size = header + int64(max(2*v.Len(), leastEntries))*(sizeOfType(v.Type().Key())+sizeOfType(v.Type().Elem()))
		}
		for entries := v.MapRange(); entries.Next(); {
			size += behind(entries.Key()) + behind(entries.Value())
		}
	}
	return size
}
