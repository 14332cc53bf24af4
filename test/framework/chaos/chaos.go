// Package chaos finds the writes that a manager makes, and strikes one of them with a fault.
package chaos

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// Fault is what befalls a write.
type Fault string

// The faults.
const (
	DeathBefore Fault = "death before"
	DeathAfter  Fault = "death after"
	LostReply   Fault = "lost reply"
	// LateRequest gets a 504, and lands when it is repeated, or else after lateness.
	LateRequest  Fault = "late request"
	Answer500    Fault = "500"
	Answer429    Fault = "429"
	Answer401    Fault = "401"
	StaleCache   Fault = "stale cache"
	ErasedStatus Fault = "erased status"
	// Frozen lasts until a standby has the lease, and the story waits for the fault's end.
	Frozen   Fault = "frozen"
	Replaced Fault = "replaced"
)

// Faults lists them all.
var Faults = []Fault{
	DeathBefore, DeathAfter, LostReply, LateRequest, Answer500, Answer429, Answer401, StaleCache, ErasedStatus, Frozen, Replaced,
}

const lateness, staleness = 5 * time.Second, 3 * time.Second

// Case is one run of a life cycle. With no fault it is the clean one.
type Case struct {
	Cycle string
	Fault Fault
	// Write is one that Injector.Writes has named.
	Write string
}

const separator = " | "

func (c Case) String() string { return c.Cycle + separator + string(c.Fault) + separator + c.Write }

// ParseCase reads what String has written. A part that is left out stays empty.
func ParseCase(text string) (Case, error) {
	parts := append(strings.SplitN(text, "|", 3), "", "")
	c := Case{Cycle: strings.TrimSpace(parts[0]), Fault: Fault(strings.TrimSpace(parts[1])), Write: strings.TrimSpace(parts[2])}
	if c.Fault != "" && !slices.Contains(Faults, c.Fault) {
		return c, fmt.Errorf("the fault %q is none of %q", c.Fault, Faults)
	}
	return c, nil
}

// Covers reports whether a case is one of those that a partial case stands for. The start of a write's name will do.
func (c Case) Covers(other Case) bool {
	return (c.Cycle == "" || c.Cycle == other.Cycle) && (c.Fault == "" || c.Fault == other.Fault) &&
		(c.Write == other.Write || !strings.Contains(c.Write, "#") && strings.HasPrefix(other.Write, c.Write))
}

// Victim is the manager under test.
type Victim struct {
	Kill, Start func()
	// Freeze stops it and starts a standby. Thaw returns when that has taken over, and the old leader has woken and ended.
	Freeze func() (thaw func())
	// EraseStatus erases that of all its objects, and Replace puts their manifests in their places.
	EraseStatus, Replace func()
	// Kubernetes is its way to the management cluster.
	Kubernetes *faultproxy.Proxy
}

// Injector follows the writes of one run.
type Injector struct {
	plan   Case
	victim Victim

	mu     sync.Mutex
	armed  bool
	counts map[string]int
	writes []string
	struck *faultproxy.Request
	// repeated gets a value when the write that was struck is sent again. over is closed when the fault has run its course.
	repeated, over chan struct{}
	// thaw hands the end of a freeze to whoever waits for it first.
	thaw chan func()
}

// Arm starts to follow the writes that pass the taps.
func Arm(plan Case, victim Victim, taps ...*faultproxy.Proxy) *Injector {
	i := &Injector{
		plan: plan, victim: victim, armed: true, counts: map[string]int{},
		repeated: make(chan struct{}, 1), over: make(chan struct{}), thaw: make(chan func(), 1),
	}
	for _, each := range append(taps, victim.Kubernetes) {
		each.Always(i.selects, i.strike)
	}
	return i
}

// Disarm lets all further writes pass, and waits for the end of a fault that is under way.
func (i *Injector) Disarm() {
	i.mu.Lock()
	i.armed = false
	i.mu.Unlock()
	i.AwaitCalm()
}

// AwaitCalm reports whether the fault has struck, and if so waits until it has run its course.
func (i *Injector) AwaitCalm() (struck bool) {
	i.mu.Lock()
	struck = i.struck != nil
	i.mu.Unlock()
	if !struck {
		return false
	}
	select {
	case <-i.over:
	case thaw := <-i.thaw:
		defer close(i.over)
		thaw()
	}
	return true
}

// Writes names those so far, in order.
func (i *Injector) Writes() []string {
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.Clone(i.writes)
}

func (i *Injector) selects(r faultproxy.Request) bool {
	kind := describe(r)
	i.mu.Lock()
	defer i.mu.Unlock()
	if first := i.struck; first != nil && r.Method == first.Method && r.Path == first.Path && bytes.Equal(r.Body, first.Body) {
		select {
		case i.repeated <- struct{}{}:
		default:
		}
	}
	if kind == "" || !i.armed {
		return false
	}
	i.counts[kind]++
	name := fmt.Sprintf("%s #%d", kind, i.counts[kind])
	i.writes = append(i.writes, name)
	if name != i.plan.Write {
		return false
	}
	i.struck = &r
	return true
}

func (i *Injector) strike(call faultproxy.Call) {
	end := func() { close(i.over) }
	switch i.plan.Fault {
	case LateRequest:
		call.WriteHeader(http.StatusGatewayTimeout)
		go func() {
			defer end()
			select {
			case <-i.repeated:
			case <-time.After(lateness):
			}
			call.Forward(httptest.NewRecorder())
		}()
	case StaleCache:
		// After a write to Kubernetes only that kind lags, so that news of the others wakes the manager to act on it.
		resource, _ := resourceOf(call.Request)
		catchUp := i.victim.Kubernetes.Lag(faultproxy.Watches(resource))
		time.AfterFunc(staleness, func() {
			catchUp()
			end()
		})
		call.Forward(call)
	case Frozen:
		// The write has left, so it lands. Its reply waits in the leader's socket.
		i.thaw <- i.victim.Freeze()
		call.Forward(call)
	default:
		defer end()
		i.atOnce()(call)
	}
}

// atOnce returns a fault that is over when the request is.
func (i *Injector) atOnce() faultproxy.Fault {
	switch i.plan.Fault {
	case DeathBefore:
		return func(faultproxy.Call) {
			i.victim.Kill()
			i.victim.Start()
		}
	case DeathAfter:
		return faultproxy.LoseReply(i.victim.Kill, i.victim.Start)
	case LostReply:
		return faultproxy.LoseReply()
	case ErasedStatus:
		return faultproxy.DelayReply(i.victim.EraseStatus)
	case Replaced:
		return faultproxy.DelayReply(i.victim.Replace)
	default:
		return faultproxy.Answer(map[Fault]int{
			Answer500: http.StatusInternalServerError, Answer429: http.StatusTooManyRequests, Answer401: http.StatusUnauthorized,
		}[i.plan.Fault], "")
	}
}
