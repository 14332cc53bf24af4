package reconcile

import (
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Memory is what this process remembers of one object between passes. It saves requests and paces retries, and losing it must be safe:
// the loop drops it, as a restart would, when the object is deleted, replaced or, without KeepsStateOverPause, paused.
// Only the object's own passes use it, and they never run at once.
type Memory struct {
	Clock
	// FirstSeen is when this memory began. Before that, another process may have sent anything.
	FirstSeen time.Time

	states states
	// retryStates and gates are what ResetRetries drops.
	retryStates states
	gates       map[Concern]*Gate
}

// Concern names something that a controller retries apart from the rest.
type Concern string

// states holds one value of each type. Each is a pointer to the type that is its key.
type states map[reflect.Type]any

// Closer is a state that holds something outside the memory, such as a subscription. It is closed when it is dropped.
type Closer interface{ Close() }

// NewMemory returns an empty one.
func NewMemory(clock Clock) *Memory {
	return &Memory{Clock: clock, FirstSeen: clock.Now(), states: states{}, retryStates: states{}, gates: map[Concern]*Gate{}}
}

// State returns what is remembered under a type, which is zero at first. Each concern has a type of its own.
func State[S any](m *Memory) *S { return stateIn[S](m.states) }

// RetryState is State for what belongs to the tries so far, and so goes with the gates.
func RetryState[S any](m *Memory) *S { return stateIn[S](m.retryStates) }

func stateIn[S any](all states) *S {
	state, found := all[reflect.TypeFor[S]()].(*S)
	if !found {
		state = new(S)
		all[reflect.TypeFor[S]()] = state
	}
	return state
}

// Forget drops the State of a type.
func Forget[S any](m *Memory) { m.states.drop(reflect.TypeFor[S]()) }

func (s states) drop(key reflect.Type) {
	if closer, holds := s[key].(Closer); holds {
		closer.Close()
	}
	delete(s, key)
}

// Gate returns the gate of a concern.
func (m *Memory) Gate(of Concern) *Gate {
	if m.gates[of] == nil {
		m.gates[of] = new(m.NewGate())
	}
	return m.gates[of]
}

// ResetRetries makes everything due, after a change that may be the cure. The loop does so for each new generation.
func (m *Memory) ResetRetries() {
	clear(m.retryStates)
	for _, gate := range m.gates {
		gate.Reset()
	}
}

// close drops the states that hold something outside.
func (m *Memory) close() {
	for key, state := range m.states {
		if _, holds := state.(Closer); holds {
			m.states.drop(key)
		}
	}
}

// tracked is what a loop keeps of one object.
type tracked struct {
	uid        types.UID
	generation int64
	paused     bool
	memory     *Memory
	// version is the last resource version that the object was seen or given, at versionTime.
	version     string
	versionTime time.Time
}

// track returns what is kept of an object, and drops what was kept of an earlier one of its name.
func (l *Loop[T]) track(object T) *tracked {
	key := client.ObjectKeyFromObject(object)
	stored, _ := l.tracked.Load(key)
	known, _ := stored.(*tracked)
	if known != nil && known.uid != object.GetUID() {
		l.forget(key)
		known = nil
	}
	if known == nil {
		known = &tracked{uid: object.GetUID(), memory: NewMemory(l.Clock)}
		l.tracked.Store(key, known)
	}
	if known.generation != object.GetGeneration() {
		known.generation = object.GetGeneration()
		known.memory.ResetRetries()
	}
	return known
}

func (l *Loop[T]) forget(key client.ObjectKey) {
	stored, _ := l.tracked.LoadAndDelete(key)
	if known, found := stored.(*tracked); found {
		known.memory.close()
	}
	if l.Forget != nil {
		l.Forget(key)
	}
}

// setPaused starts a new memory when a pause begins and when it ends: meanwhile another management cluster may have acted.
func (l *Loop[T]) setPaused(pass *Pass[T], known *tracked, paused bool) {
	if paused && l.Suspend != nil {
		l.Suspend(client.ObjectKeyFromObject(pass.Object))
	}
	if known.paused == paused {
		return
	}
	known.paused = paused
	known.memory.close()
	known.memory.ResetRetries()
	if !l.KeepsStateOverPause {
		known.memory = NewMemory(l.Clock)
		pass.Memory = known.memory
	}
}
