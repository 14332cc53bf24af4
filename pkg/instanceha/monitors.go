package instanceha

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Monitors are the InstanceHAs that one process runs. The zero value has none.
type Monitors struct {
	// Dedicated, in the pod of a dedicated InstanceHA, is its name.
	Dedicated string

	mu      sync.Mutex
	running map[types.NamespacedName]*Monitor
	// visitors counts the passes that use a monitor, even one that has stopped.
	visitors map[types.NamespacedName]int
}

// Serves reports whether this process is the one to run an InstanceHA.
func (s *Monitors) Serves(object *v1alpha1.InstanceHA) bool {
	if object.Spec.Dedicated == nil {
		return s.Dedicated == ""
	}
	return s.Dedicated == object.Name
}

func keyOf(object *v1alpha1.InstanceHA) types.NamespacedName {
	return types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
}

// Run starts a monitor, or gives it a new config. It makes no call. Wake is called after each poll, and must not block.
func (s *Monitors) Run(config Config, wake func()) *Monitor {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := keyOf(config.Object)
	if monitor := s.running[key]; monitor != nil {
		monitor.configure(config)
		return monitor
	}
	if s.running == nil {
		s.running, s.visitors = map[types.NamespacedName]*Monitor{}, map[types.NamespacedName]int{}
	}
	s.running[key] = startSite(config, wake)
	return s.running[key]
}

// Runs reports whether a monitor has been started, and not stopped.
func (s *Monitors) Runs(key types.NamespacedName) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.running[key] != nil
}

// Stop ends a monitor, if it runs, and reports whether all passes have left it. From then on this process does nothing for it.
func (s *Monitors) Stop(key types.NamespacedName) (idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if monitor := s.running[key]; monitor != nil {
		monitor.close()
		delete(s.running, key)
	}
	return s.visitors[key] == 0
}

// Enter returns a monitor for one pass, or nil if it does not run here. Call leave in either case.
func (s *Monitors) Enter(key types.NamespacedName) (monitor *Monitor, leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	monitor = s.running[key]
	if monitor == nil {
		return nil, func() {}
	}
	s.visitors[key]++
	return monitor, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.visitors[key]--
		if s.visitors[key] == 0 {
			delete(s.visitors, key)
		}
	}
}
