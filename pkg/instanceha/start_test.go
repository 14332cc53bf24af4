package instanceha

import (
	"context"
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/pkg/openstack"
)

type guest struct {
	runs     bool
	probeErr error
	actions  []openstack.PowerAction
}

func (g guest) Runs(context.Context, string) (bool, error) { return g.runs, g.probeErr }

func (g guest) PowerActions(context.Context, string) ([]openstack.PowerAction, error) {
	return g.actions, nil
}

// The host was fenced at 40, and it is now 500.
func TestWhatIsDoneForAnInstanceWhenItsHostIsBack(t *testing.T) {
	user := func(name string, seconds int) openstack.PowerAction {
		return openstack.PowerAction{Name: name, ByUser: true, Time: at(seconds)}
	}
	logged := func(actions ...openstack.PowerAction) guest { return guest{actions: actions} }
	sync, refused := openstack.PowerAction{Name: "stop", Time: at(450)}, errors.New("forbidden")
	for name, c := range map[string]struct {
		state, task string
		guest       guest
		requested   time.Time
		want        StartStep
	}{
		"Nova has found it off":          {state: "stopped", guest: logged(sync, user("start", 30), user("stop", 20)), want: StartSend},
		"Nova has not noticed yet":       {state: "active", want: StartSend},
		"Nova is noting that it is off":  {state: "active", task: "powering-off", want: StartWait},
		"Nova has resumed it":            {state: "active", guest: guest{runs: true}, want: StartNotNeeded},
		"the hypervisor cannot be asked": {state: "active", guest: guest{probeErr: refused}, want: StartWait},
		"the same, after the power sync": {
			state: "stopped", guest: guest{probeErr: refused, actions: []openstack.PowerAction{sync}}, want: StartSend,
		},
		"the same, after our request": {
			state: "active", guest: guest{probeErr: refused, actions: []openstack.PowerAction{user("start", 460)}},
			requested: at(460), want: StartDone,
		},
		"a user has stopped it":          {state: "stopped", guest: logged(user("stop", 60)), want: StartNotNeeded},
		"the same, by a clock that lags": {state: "stopped", guest: logged(user("stop", 10)), want: StartNotNeeded},
		"a user's stop has failed":       {state: "active", guest: logged(user("stop", 60)), want: StartNotNeeded},
		"it was started, and shut down":  {state: "stopped", guest: logged(sync, user("start", 400)), want: StartNotNeeded},
		"it is being deleted":            {state: "active", task: "deleting", want: StartNotNeeded},
		"the host's start has broken it": {state: "error", want: StartFailed},
		"our request is under way":       {state: "stopped", task: "powering-on", requested: at(10), want: StartWait},
		"our request may still land":     {state: "active", requested: at(400), want: StartWait},
		"our request was lost":           {state: "active", requested: at(399), want: StartSend},
		"our request has started it":     {state: "active", guest: guest{runs: true}, requested: at(499), want: StartDone},
		"our request has failed": {
			state: "stopped", guest: logged(user("start", 460), sync), requested: at(300), want: StartFailed,
		},
		"a user has stopped it after all": {
			state: "stopped", guest: logged(user("stop", 470), user("start", 460), sync), requested: at(300), want: StartNotNeeded,
		},
	} {
		step, err := NextStart(t.Context(), c.guest, StartFacts{
			Resident: openstack.Resident{State: c.state, Task: c.task}, Requested: c.requested, DownTime: at(40), Now: at(500),
			Timeout: 5 * time.Minute,
		})
		NewWithT(t).Expect(step).To(Equal(c.want), "%s: %v", name, err)
	}
}
