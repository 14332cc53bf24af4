package instanceha

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// Sites are the InstanceHAs that one process runs. The zero value has none.
type Sites struct {
	// Dedicated, in the pod of a dedicated InstanceHA, is its name.
	Dedicated string

	mu      sync.Mutex
	running map[types.NamespacedName]*Site
	// visitors counts the passes that use a site, even one that has stopped.
	visitors map[types.NamespacedName]int
}

// Serves reports whether this process is the one to run an InstanceHA.
func (s *Sites) Serves(object *v1alpha1.InstanceHA) bool {
	if object.Spec.Dedicated == nil {
		return s.Dedicated == ""
	}
	return s.Dedicated == object.Name
}

func keyOf(object *v1alpha1.InstanceHA) types.NamespacedName {
	return types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
}

// Run starts a site, or gives it a new config. It makes no call. Wake is called after each poll, and must not block.
func (s *Sites) Run(config Config, wake func()) *Site {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := keyOf(config.Object)
	if site := s.running[key]; site != nil {
		site.configure(config)
		return site
	}
	if s.running == nil {
		s.running, s.visitors = map[types.NamespacedName]*Site{}, map[types.NamespacedName]int{}
	}
	s.running[key] = startSite(config, wake)
	return s.running[key]
}

// Runs reports whether a site has been started, and not stopped.
func (s *Sites) Runs(key types.NamespacedName) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.running[key] != nil
}

// Stop ends a site, if it runs, and reports whether all passes have left it. From then on this process does nothing for it.
func (s *Sites) Stop(key types.NamespacedName) (idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if site := s.running[key]; site != nil {
		site.close()
		delete(s.running, key)
	}
	return s.visitors[key] == 0
}

// Enter returns a site for one pass, or nil if it does not run here. Call leave in either case.
func (s *Sites) Enter(key types.NamespacedName) (site *Site, leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if site = s.running[key]; site == nil {
		return nil, func() {}
	}
	s.visitors[key]++
	return site, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.visitors[key]--; s.visitors[key] == 0 {
			delete(s.visitors, key)
		}
	}
}
