// Package record keeps what safety depends on in an object's annotations: who the object is, and what it has begun.
// Status has a backup of each record, because `kubectl replace` drops annotations.
package record

import (
	"context"

	"github.com/google/uuid"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Store reads and writes the records R of a kind T.
type Store[T reconcile.Object, R any] struct {
	// Identity returns where a record has its ID and its mark. The mark is nil for a kind that marks nothing.
	Identity func(*R) (id, mark *string)
	// Fields ties the other fields of a record to their annotations. Released records have these keys, so they never change.
	Fields func(*R) []Field
	// Backup returns where an object's status has its copy of the record.
	Backup func(T) *R
	// Normalize, if set, corrects what was read from annotations, which a person may have edited.
	Normalize func(*R)
	// Inherit, if set, returns what a new object keeps of the record that its manifest came with. By default that is nothing.
	Inherit func(copied R) R
}

// Origin is where an object's record was found.
type Origin int

const (
	// Annotated is a record that was in the annotations.
	Annotated Origin = iota
	// Restored is one from the status, after `kubectl replace`.
	Restored
	// New is that of an object that had none, or only one that came along in a copy.
	New
)

// Read returns an object's own record, which shares no memory with the object. It is zero if the object has none yet.
func (s Store[T, R]) Read(object T) R {
	found, _ := s.find(object)
	return found
}

func (s Store[T, R]) find(object T) (R, Origin) {
	if annotated := s.parse(object.GetAnnotations()); s.belongsTo(&annotated, object) {
		return annotated, Annotated
	}
	if backup := s.Backup(object); s.belongsTo(backup, object) {
		return s.parse(s.format(backup)), Restored
	}
	var none R
	return none, New
}

func (s Store[T, R]) belongsTo(found *R, object T) bool {
	id, mark := s.Identity(found)
	if mark == nil {
		return *id != ""
	}
	return IsOwn(object, *id, *mark)
}

// Write puts a record in an object's annotations, and reports whether that changed them. It saves nothing.
func (s Store[T, R]) Write(object T, written R) (changed bool) {
	return reconcile.Annotate(object, s.format(&written))
}

// Identify leaves an object with its own record in its annotations: the one that it has, its backup, or a new one.
func (s Store[T, R]) Identify(object T) (origin Origin, changed bool) {
	own, origin := s.find(object)
	if origin == New {
		if s.Inherit != nil {
			own = s.Inherit(s.parse(object.GetAnnotations()))
		}
		id, mark := s.Identity(&own)
		*id = uuid.NewString()
		if mark != nil {
			*mark = MarkOf(*id, object.GetNamespace(), object.GetName())
		}
	}
	return origin, s.Write(object, own)
}

// Prepare is Identify as a loop's hook.
func (s Store[T, R]) Prepare(object T) (changed bool) {
	_, changed = s.Identify(object)
	return changed
}

// BackUp copies an object's record to its status.
func (s Store[T, R]) BackUp(object T) { *s.Backup(object) = s.Read(object) }

// Update saves a change to the record, with whatever else the change does to the object's annotations or spec.
// Afterwards current is what a restart would read, whether or not the save has worked.
func (s Store[T, R]) Update(ctx context.Context, pass *reconcile.Pass[T], current *R, change func(*R)) reconcile.Outcome {
	outcome := pass.Update(ctx, func() {
		next := s.Read(pass.Object)
		change(&next)
		s.Write(pass.Object, next)
	})
	*current = s.Read(pass.Object)
	return outcome
}

func (s Store[T, R]) fields(of *R) []Field {
	id, mark := s.Identity(of)
	fields := append(s.Fields(of), Text(v1alpha1.IDAnnotation, id))
	if mark != nil {
		fields = append(fields, Text(v1alpha1.MarkAnnotation, mark))
	}
	return fields
}

func (s Store[T, R]) parse(annotations map[string]string) (parsed R) {
	for _, field := range s.fields(&parsed) {
		field.value.parse(annotations[field.key])
	}
	if s.Normalize != nil {
		s.Normalize(&parsed)
	}
	return parsed
}

func (s Store[T, R]) format(of *R) map[string]string {
	annotations := map[string]string{}
	for _, field := range s.fields(of) {
		annotations[field.key] = field.value.format()
	}
	return annotations
}
