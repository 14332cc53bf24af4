package helper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ironstack/ironstack/pkg/keepalived"
)

// retryDelay is the time before a plan that failed is tried again. An interface may appear meanwhile.
const retryDelay = 5 * time.Second

// Member runs one node's share of a KeepalivedGroup.
type Member struct {
	// Pod is its own name, and Dir a folder that lasts as long as that pod.
	Pod, Dir string
	Exchange *Exchange

	daemon *daemon
	// tried is the last plan that it was given, and open the addresses that the last one that could be read lets it hold.
	tried   string
	retryAt time.Time
	open    map[netip.Addr]bool
	// stands says that a plan that worked has it take part in the elections.
	stands bool
	// link is the interface of the last plan that could be read.
	link   string
	report keepalived.Report
}

// Run follows the group's plan until the context ends. While the API server is away, the last plan holds.
func (m *Member) Run(ctx context.Context) (err error) {
	m.daemon, err = newDaemon(m.Dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.daemon.stop()) }()
	saved, _ := os.ReadFile(m.daemon.path(keepalived.PlanKey))
	go m.Exchange.run(ctx, m.Pod)
	return every(ctx, m.Exchange.news, func() error {
		plan, reports := m.Exchange.latest()
		if plan == "" {
			plan = string(saved)
		}
		if plan != "" && (plan != m.tried || m.report.Problem != "" && time.Now().After(m.retryAt)) {
			m.try(ctx, plan)
		}
		if err := m.stand(ctx); err != nil {
			return err
		}
		if m.tried != "" {
			m.observe(reports)
			m.Exchange.publish(m.report)
		}
		return errors.Join(m.daemon.process.crash(), m.daemon.forgetDropped())
	})
}

// stand lets a rollout go on only when this node can hold the addresses.
func (m *Member) stand(ctx context.Context) error {
	if err := m.daemon.setGates(ctx, m.open); err != nil || !m.stands || !m.daemon.isDecided() {
		return err
	}
	return m.daemon.noteStanding()
}

func (m *Member) try(ctx context.Context, plan string) {
	m.tried, m.retryAt, m.report.Problem = plan, time.Now().Add(retryDelay), ""
	if err := m.follow(ctx, plan); err != nil {
		slog.Error("The plan cannot be followed in full", "error", err)
		m.report.Problem = err.Error()
	}
}

func (m *Member) follow(ctx context.Context, text string) (err error) {
	var plan keepalived.Plan
	if err := json.Unmarshal([]byte(text), &plan); err != nil {
		return fmt.Errorf("reading the plan: %w", err)
	}
	routers, open := plan.RoutersFor(m.Pod)
	// Whatever becomes of the new configuration, the old one must not hold what this node may no longer have.
	m.open = open
	if err := m.daemon.setGates(ctx, open); err != nil {
		return err
	}
	config := keepalived.Config{Interface: plan.Interface, AdvertInterval: plan.AdvertInterval, Routers: routers}
	if plan.InterfaceFromIP.IsValid() {
		config.Interface, err = interfaceTowards(plan.InterfaceFromIP)
		if err != nil {
			return err
		}
	}
	present, err := addressesOf(config.Interface)
	if err != nil {
		return err
	}
	m.link = config.Interface
	if err := m.daemon.apply(ctx, config, open); err != nil {
		return err
	}
	m.stands, m.report.Applied, m.report.Greeted = plan.Stands(m.Pod), plan.Generation, nil
	for _, member := range plan.Members {
		if member.Joining && member.Sources != (keepalived.Sources{}) {
			m.report.Greeted = append(m.report.Greeted, member.Pod)
		}
	}
	if err := replaceFile(m.daemon.path(keepalived.PlanKey), readable, strings.NewReader(text), nil); err != nil {
		return err
	}
	sources := m.sourcesIn(present)
	if at := slices.IndexFunc(plan.VIPs, func(vip keepalived.VIP) bool { return !sources.For(vip.Address).IsValid() }); at >= 0 {
		return fmt.Errorf("%s has no address of its own in the family of %s, so it cannot send adverts for that",
			config.Interface, plan.VIPs[at].Address)
	}
	return nil
}

// sourcesIn picks the addresses that keepalived itself would send from.
func (m *Member) sourcesIn(present []netip.Prefix) (sources keepalived.Sources) {
	for _, prefix := range slices.Backward(present) {
		switch address := prefix.Addr(); {
		case slices.Contains(m.daemon.placed, placement{m.link, prefix}):
		case address.Is4():
			sources.IPv4 = address
		case address.IsLinkLocalUnicast():
			sources.IPv6 = address
		}
	}
	return sources
}

// observe brings the report up to what is on the interface.
func (m *Member) observe(others map[string]keepalived.Report) {
	present, _ := addressesOf(m.link)
	m.report.Sources, m.report.Own = m.sourcesIn(present), nil
	for _, prefix := range present {
		// An address without a subnet is some group's, unless it is all that the interface has.
		if !prefix.IsSingleIP() || prefix.Addr() == m.report.Sources.IPv4 {
			m.report.Own = append(m.report.Own, prefix.Addr())
		}
	}
	holds := map[netip.Addr]int64{}
	for _, router := range m.daemon.running.Routers {
		address := router.Address.Addr()
		if !slices.Contains(present, router.Address) {
			continue
		}
		holds[address] = m.report.Holds[address]
		if holds[address] == 0 {
			for _, other := range others {
				holds[address] = max(holds[address], other.Holds[address])
			}
			holds[address]++
		}
	}
	m.report.Holds, m.report.Conflicts, m.report.Heard = holds, m.daemon.verdict.Conflicts, nil
	// A node that is still joining has no routers, so it would take the group's own for others.
	if m.stands {
		m.report.Heard = m.daemon.verdict.Heard
	}
}
