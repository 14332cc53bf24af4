package instanceha

import (
	"regexp"
	"slices"

	"github.com/ironstack/ironstack/pkg/openstack"
)

var reserved = regexp.MustCompile(`(?i)(^|[^\pL\pN-])reserved($|[^\pL\pN-])`)

// IsSpare reports whether a host is healthy, and disabled to be kept in reserve.
func (h Host) IsSpare() bool {
	return h.IsDisabledByAdmin() && reserved.MatchString(h.Reason) && h.Up && !h.Late
}

// ClaimSpare picks a spare for a follower's failed host, or returns nothing if there is none. No other follower gets the same.
func (s *Monitor) ClaimSpare(name string, failed Host, survey Survey) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	free := slices.Clone(s.view.Hosts)
	for other, each := range s.followers {
		free = slices.DeleteFunc(free, func(host Host) bool { return other != name && host.Host == each.spare })
	}
	s.followers[name].spare = pickSpare(free, failed, survey)
	return s.followers[name].spare
}

// pickSpare takes the spare of the failed host's zone that is in most of its aggregates.
func pickSpare(hosts []Host, failed Host, survey Survey) (best string) {
	most := -1
	for _, host := range hosts {
		if !host.IsSpare() || host.Zone != failed.Zone {
			continue
		}
		common := slices.DeleteFunc(survey.aggregatesOf(failed.Host), func(a openstack.Aggregate) bool {
			return !slices.Contains(a.Hosts, host.Host)
		})
		if len(common) > most {
			best, most = host.Host, len(common)
		}
	}
	return best
}
