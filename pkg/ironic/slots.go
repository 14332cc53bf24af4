package ironic

import "slices"

// slots bounds the inspections, deploys and cleanings in flight. It counts what Ironic shows, so a restart loses nothing.
type slots struct {
	limit, working int
	// reserved are the nodes whose work no listing has shown yet.
	reserved map[string]bool
	// queue are the subscribers that wait, the earliest first.
	queue []string
}

func (s *slots) recount(nodes map[string]Node) {
	s.working = 0
	for id, node := range nodes {
		if node.Marks.Owner != "" && node.State.takesSlot() && !s.reserved[id] {
			s.working++
		}
	}
}

func (s *slots) free() int { return max(0, s.limit-s.working-len(s.reserved)) }

func (s *slots) take(subscriber, nodeID string) bool {
	if s.free() == 0 {
		if !slices.Contains(s.queue, subscriber) {
			s.queue = append(s.queue, subscriber)
		}
		return false
	}
	s.forget(subscriber)
	s.reserved[nodeID] = true
	return true
}

func (s *slots) forget(subscriber string) {
	s.queue = slices.DeleteFunc(s.queue, func(queued string) bool { return queued == subscriber })
}

// next takes a subscriber off the queue for each free slot.
func (s *slots) next() []string {
	count := min(s.free(), len(s.queue))
	turn := s.queue[:count:count]
	s.queue = s.queue[count:]
	return turn
}
