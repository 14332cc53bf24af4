package fence

import (
	"net"
	"sync/atomic"

	"github.com/ironstack/ironstack/pkg/leader"
)

// line is the socket of one IPMI session. It drops the packets that the library must not see.
type line struct {
	*leader.Conn
	// parse has the library read a packet, to no effect.
	parse func(packet []byte)
	// heard says that the BMC has answered, and sealed that the session has begun.
	heard, sealed atomic.Bool
}

// Dial hands the socket to the library, whose own dialling knows no context and no IPv6.
func (l *line) Dial(_, _ string) (net.Conn, error) { return l, nil }

func (l *line) Write(packet []byte) (int, error) {
	if isSealed(packet) {
		l.sealed.Store(true)
	}
	return l.Conn.Write(packet)
}

// Read takes only encrypted replies within a session: the library would believe an "off" that anyone can send.
func (l *line) Read(buffer []byte) (int, error) {
	for {
		size, err := l.Conn.Read(buffer)
		if err != nil {
			return size, err
		}
		if packet := buffer[:size:size]; isSealed(packet) == l.sealed.Load() && l.isHarmless(packet) {
			l.heard.Store(true)
			return size, nil
		}
	}
}

// isHarmless tries a packet where a panic can be caught. The library panics on bad padding, in a goroutine of its own.
func (l *line) isHarmless(packet []byte) (harmless bool) {
	defer func() { harmless = recover() == nil }()
	l.parse(packet)
	return true
}

// isSealed reports whether a packet is one of IPMI 2.0 that is marked as signed and encrypted.
func isSealed(packet []byte) bool {
	const classAt, formatAt, flagsAt, classIPMI, formatV20, signedAndEncrypted = 3, 4, 5, 0x07, 0x06, 0xc0
	return len(packet) > flagsAt && packet[classAt] == classIPMI && packet[formatAt] == formatV20 &&
		packet[flagsAt]&signedAndEncrypted == signedAndEncrypted
}
