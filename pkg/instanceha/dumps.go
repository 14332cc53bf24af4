package instanceha

import (
	"context"
	"fmt"
	"time"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/moment"
)

// dumps is a monitor's kdump listener, if it has one.
type dumps struct {
	listener *fence.Kdump
	port     int32
	since    time.Time
}

func (d *dumps) close() {
	if d.listener != nil {
		_ = d.listener.Close()
	}
	*d = dumps{}
}

// KdumpOf returns an InstanceHA's settings for kdump, or nil.
func KdumpOf(spec *v1alpha1.InstanceHASpec) *v1alpha1.Kdump {
	if spec.Dedicated == nil {
		return nil
	}
	return spec.Dedicated.Kdump
}

// Listen opens, moves or closes the kdump listener, as the config asks.
func (s *Monitor) Listen() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := KdumpOf(&s.config.Object.Spec)
	if wanted != nil && wanted.Port == s.dumps.port {
		return nil
	}
	s.dumps.close()
	if wanted == nil {
		return nil
	}
	listener, err := fence.ListenKdump(fmt.Sprintf(":%d", wanted.Port))
	if err == nil {
		s.dumps = dumps{listener, wanted.Port, time.Now()}
	}
	return err
}

// LastDump returns when a host last said that it writes a dump, or when the listener started if that is later:
// it cannot know of earlier packets.
func (s *Monitor) LastDump(ctx context.Context, host string) time.Time {
	s.mu.Lock()
	current := s.dumps
	s.mu.Unlock()
	if current.listener == nil {
		return time.Time{}
	}
	// Without Nova's addresses, the host's name may still lead to its packets.
	known, _ := s.View().Admin.HostAddresses(ctx, host)
	return moment.Later(current.since, current.listener.LastPacket(ctx, host, known))
}

// DumpDeadline returns the time up to which a fence that was due at begun is postponed.
func DumpDeadline(settings *v1alpha1.Kdump, begun, lastDump time.Time) time.Time {
	deadline, limit := moment.Later(begun, lastDump).Add(settings.Timeout.Value()), begun.Add(settings.MaxWait.Value())
	if deadline.After(limit) {
		return limit
	}
	return deadline
}
