package fence

import (
	"slices"
	"strings"

	"github.com/ironstack/ironstack/pkg/ironic/bmc"
)

// Assign returns an entry for each of Nova's hosts, under the name that Nova has. Where it would take a guess, the entry has a Problem:
// the wrong BMC powers off a healthy host, and lets a running one be evacuated.
func Assign(entries []Entry, hosts []string) map[string]Entry {
	hosts = slices.Compact(slices.Sorted(slices.Values(hosts)))
	namesakes := map[string]int{}
	for _, host := range hosts {
		namesakes[shortName(host)]++
	}
	ours, filed := map[string][]Entry{}, map[string][]Entry{}
	for _, entry := range entries {
		source, short := filed, shortName(entry.Host)
		if entry.Agent == AgentBareMetalHost {
			source = ours
		}
		source[short] = append(source[short], entry)
	}

	assigned := make(map[string]Entry, len(hosts))
	for _, host := range hosts {
		short := shortName(host)
		entry, found := match(ours[short], host, namesakes[short])
		if !found {
			entry, found = match(filed[short], host, namesakes[short])
		}
		if !found {
			entry = missing(slices.Concat(ours[short], filed[short]))
		}
		entry.Host = host
		assigned[host] = entry
	}
	refuseShared(assigned, hosts)
	return assigned
}

func canonical(host string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(host)), ".")
}

func shortName(host string) string {
	short, _, _ := strings.Cut(canonical(host), ".")
	return short
}

// match picks among the entries that have the host's short name. Two names with different domains are two hosts.
func match(entries []Entry, host string, namesakes int) (entry Entry, found bool) {
	name, short := canonical(host), shortName(host)
	var exact, loose []Entry
	for _, each := range entries {
		if own := canonical(each.Host); own == name {
			exact = append(exact, each)
		} else if own == short || name == short {
			loose = append(loose, each)
		}
	}
	switch {
	case len(exact) == 1:
		return exact[0], true
	case len(exact)+len(loose) == 0:
		return Entry{}, false
	case len(exact)+len(loose) > 1:
		return unusable(host, "", "several entries could mean this host: keep one, named %s", host), true
	case namesakes > 1:
		return unusable(host, "", "several hosts have the short name %s: give this one an entry named %s", short, host), true
	}
	return loose[0], true
}

func missing(near []Entry) Entry {
	const none = "neither fencing.yaml nor spec.bareMetalHosts has this host"
	if len(near) > 0 {
		return unusable("", "", "%s: the entry %s has another domain", none, near[0].Host)
	}
	return unusable("", "", none)
}

func refuseShared(assigned map[string]Entry, hosts []string) {
	type use struct{ host, machine string }
	byEndpoint := map[string][]use{}
	for _, host := range hosts {
		if machine := assigned[host].machine(); machine != "" {
			byEndpoint[bmc.Endpoint(machine)] = append(byEndpoint[bmc.Endpoint(machine)], use{host, machine})
		}
	}
	for _, uses := range byEndpoint {
		for _, own := range uses {
			at := slices.IndexFunc(uses, func(other use) bool { return other != own && bmc.SameMachine(own.machine, other.machine) })
			if at >= 0 {
				assigned[own.host] = unusable(own.host, assigned[own.host].Agent, "%s is given for %s too", own.machine, uses[at].host)
			}
		}
	}
}
