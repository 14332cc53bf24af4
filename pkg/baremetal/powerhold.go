package baremetal

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// PowerHold is what PowerHoldAnnotation says. The zero value is none.
type PowerHold struct {
	Power         v1alpha1.PowerState
	Token, Holder string
}

// newHold starts its token with the host's UID, so that a hold in a restored backup switches nothing.
func newHold(host *v1alpha1.BareMetalHost, power v1alpha1.PowerState, holder string) PowerHold {
	return PowerHold{Power: power, Token: string(host.UID) + "." + rand.Text(), Holder: holder}
}

func readHold(host *v1alpha1.BareMetalHost) PowerHold {
	words := strings.SplitN(host.Annotations[v1alpha1.PowerHoldAnnotation], " ", 3)
	if power := v1alpha1.PowerState(words[0]); len(words) == 3 && (power == v1alpha1.PowerStopped || power == v1alpha1.PowerRunning) {
		return PowerHold{Power: power, Token: words[1], Holder: words[2]}
	}
	return PowerHold{}
}

func (h PowerHold) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", h.Power, h.Token, h.Holder))
}

// StandingHold is the hold that is heeded. A host that runs no system is no compute host, so its being off would prove nothing.
func StandingHold(host *v1alpha1.BareMetalHost) PowerHold {
	if !ReadRecord(host).mayCompute() {
		return PowerHold{}
	}
	return readHold(host)
}

func (r Record) mayCompute() bool { return r.MayHoldSystem() && r.State != v1alpha1.HostDeploying }
