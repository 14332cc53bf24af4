package env

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"sync"
)

// These lie below the ports that the kernel gives to whoever asks for any.
const firstPort, lastPort = 21000, 25999

var reserved struct {
	sync.Mutex
	claims []net.PacketConn
}

// FreePort returns a port of loopback for a program that is yet to start. Nothing else takes it meanwhile, or between two runs:
// a socket on the port before it tells other processes that it is spoken for, until this one ends.
func FreePort(ctx context.Context) (int, error) {
	reserved.Lock()
	defer reserved.Unlock()
	for port := firstPort + 1; port <= lastPort; port += 2 {
		claim, err := new(net.ListenConfig).ListenPacket(ctx, "udp", loopback(port-1))
		if err != nil {
			continue
		}
		if isUnused(ctx, port) {
			reserved.claims = append(reserved.claims, claim)
			return port, nil
		}
		_ = claim.Close()
	}
	return 0, fmt.Errorf("no port of loopback is free between %d and %d", firstPort, lastPort)
}

// FreeAddress returns the address of a FreePort.
func FreeAddress(ctx context.Context) (string, error) {
	port, err := FreePort(ctx)
	return loopback(port), err
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

func isUnused(ctx context.Context, port int) bool {
	stream, err := new(net.ListenConfig).Listen(ctx, "tcp", loopback(port))
	if err != nil || stream.Close() != nil {
		return false
	}
	packets, err := new(net.ListenConfig).ListenPacket(ctx, "udp", loopback(port))
	return err == nil && packets.Close() == nil
}
