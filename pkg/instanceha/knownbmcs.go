package instanceha

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/ironic/bmc"
	"github.com/ironstack/ironstack/pkg/record"
)

// knownBMCs has, by host, the BMC that has last answered for it. It keeps a mistyped address from switching another machine off.
type knownBMCs map[string]v1alpha1.KnownBMC

func knownBMCsOf(ha *v1alpha1.InstanceHA) knownBMCs {
	known := knownBMCs{}
	for _, each := range ha.Status.KnownBMCs {
		known[each.Host] = each
	}
	return known
}

func confirmationOf(entry fence.Entry) string { return entry.Host + "=" + entry.BMC() }

func (k knownBMCs) isNew(entry fence.Entry) bool {
	last, known := k[entry.Host]
	return known && entry.BMC() != "" && !bmc.SameMachine(last.Address, entry.BMC())
}

// doubts reports whether an entry has a new BMC, which no admin has vouched for.
func (k knownBMCs) doubts(entry fence.Entry, ha *v1alpha1.InstanceHA) bool {
	return k.isNew(entry) && !slices.Contains(record.ParseList(ha.Annotations[v1alpha1.ConfirmBMCAnnotation]), confirmationOf(entry))
}

// isSystemOf reports whether a UUID shows a host's machine. Some boards all have the same one.
func (k knownBMCs) isSystemOf(host, system string) bool {
	for _, other := range k {
		if other.Host != host && other.SystemUUID == system {
			return false
		}
	}
	return system != "" && k[host].SystemUUID == system
}

// learn takes in the answer of an entry's BMC, unless that may be another machine's.
func (k knownBMCs) learn(entry fence.Entry, system string, ha *v1alpha1.InstanceHA) {
	if k.doubts(entry, ha) && !k.isSystemOf(entry.Host, system) {
		return
	}
	if last := k[entry.Host]; last.Address == entry.BMC() {
		system = cmp.Or(system, last.SystemUUID)
	}
	k[entry.Host] = v1alpha1.KnownBMC{Host: entry.Host, Address: entry.BMC(), SystemUUID: system}
}

func (k knownBMCs) refusal(entry fence.Entry) fence.Error {
	return fence.Error{Reason: v1alpha1.ReasonBMCUnconfirmed, Message: fmt.Sprintf(
		"the new BMC %s has not shown the same system as %s: "+
			"correct the entry or, if it is right, add %s to the InstanceHA's annotation %s",
		entry.BMC(), k[entry.Host].Address, confirmationOf(entry), v1alpha1.ConfirmBMCAnnotation)}
}

// forgetRetired drops the hosts that neither Nova nor the file has. Either alone may lack a host for a while.
func (k knownBMCs) forgetRetired(hosts []string, entries []fence.Entry) {
	filed := fence.Assign(entries, slices.Collect(maps.Keys(k)))
	maps.DeleteFunc(k, func(host string, _ v1alpha1.KnownBMC) bool {
		return len(hosts) > 0 && filed[host].Agent == "" && !slices.Contains(hosts, host)
	})
}

// KnownBMCs returns what the InstanceHA's status is to keep for the next process, by host.
func (s *Monitor) KnownBMCs() []v1alpha1.KnownBMC {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.checker.known), func(a, b v1alpha1.KnownBMC) int { return cmp.Compare(a.Host, b.Host) })
}
