package instanceha

// follower is an evacuation that is not over.
type follower struct {
	wake func()
	// service and spare are those that it has claimed, and working says that it has one of the slots.
	service, spare string
	working        bool
}

// Follow has an evacuation woken after each poll, each change of the config, and when a slot is free. Wake must not block.
func (s *Monitor) Follow(name string, wake func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.followers[name] == nil {
		s.followers[name] = &follower{wake: wake}
	}
}

// Unfollow ends that, and all the evacuation's claims.
func (s *Monitor) Unfollow(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.followers[name] != nil {
		delete(s.followers, name)
		s.wakeFollowers()
	}
}

func (s *Monitor) wakeFollowers() {
	for _, each := range s.followers {
		each.wake()
	}
}

// Claim gives a follower the host with a service's ID, unless it returns the name of another that has it.
func (s *Monitor) Claim(name, service string) (holder string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for other, each := range s.followers {
		if other != name && each.service == service {
			return other
		}
	}
	s.followers[name].service = service
	return ""
}

// TakeSlot makes a follower one of the maxConcurrentHosts that are worked on, if there is room.
func (s *Monitor) TakeSlot(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	room := s.config.Object.Spec.MaxConcurrentHosts
	for _, each := range s.followers {
		if each.working {
			room--
		}
	}
	own := s.followers[name]
	own.working = own.working || room > 0
	return own.working
}

// SetWorking takes a slot whether or not there is room, or gives it back.
func (s *Monitor) SetWorking(name string, working bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.followers[name]
	if own.working && !working {
		s.wakeFollowers()
	}
	own.working = working
}
