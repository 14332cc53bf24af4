package env

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAlarmsFindACrashOnAnyLine(t *testing.T) {
	const calm = "starting\nthe guest says: kernel panic: no root\n"
	g := NewWithT(t)
	g.Expect(Alarms(calm)).To(BeEmpty())
	for _, crash := range []string{"panic: runtime error: index out of range\n", "fatal error: concurrent map writes\n"} {
		g.Expect(Alarms(calm, calm+crash+"goroutine 1\n")).To(ConsistOf(crash))
	}
}
