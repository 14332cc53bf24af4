//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	"github.com/vishvananda/netns"
)

// cloudHost is the network namespace of the cloud, which is also the switch and the client of each segment.
const cloudHost = "ironstack-lab10"

var nodes = []string{"node1", "node2"}

func otherNode(node string) string {
	return map[string]string{"node1": "node2", "node2": "node1"}[node]
}

func (u *user) lab(args ...string) string {
	u.t.Helper()
	return u.run("", filepath.Join(u.root, "test", "lab", "lab"), args...)
}

func (u *user) onNode(node string, command ...string) string {
	u.t.Helper()
	return u.lab(append([]string{"node", strings.TrimPrefix(node, "node")}, command...)...)
}

// cloudFile returns the path of a file that the cloud's host has in /state.
func cloudFile(name string) string {
	return filepath.Join(os.Getenv("IRONSTACK_LAB"), "openstack", name)
}

// holders returns the nodes that have an address on an interface.
func (u *user) holders(address string) []string { return u.holdersAmong(address, nodes...) }

func (u *user) holdersAmong(address string, nodes ...string) (holding []string) {
	for _, node := range nodes {
		if strings.Contains(u.run("", "ip", "-n", "ironstack-lab"+strings.TrimPrefix(node, "node"), "-o", "address"), " "+address+"/") {
			holding = append(holding, node)
		}
	}
	return holding
}

func (u *user) awaitHolder(address string) (node string) {
	u.t.Helper()
	u.Eventually(func(g Gomega) {
		holding := u.holders(address)
		g.Expect(holding).To(HaveLen(1), "the holders of "+address)
		node = holding[0]
	}).Should(Succeed())
	return node
}

// watchAddresses returns a function that gives all changes of address on the nodes since this call.
func (u *user) watchAddresses() (changes func() string) { return u.watchAddressesOf(nodes...) }

func (u *user) watchAddressesOf(nodes ...string) (changes func() string) {
	var monitors []*exec.Cmd
	var outputs []*strings.Builder
	for _, node := range nodes {
		monitor := exec.CommandContext(u.t.Context(), "ip", "-n", "ironstack-lab"+strings.TrimPrefix(node, "node"), "monitor", "address")
		outputs = append(outputs, &strings.Builder{})
		monitor.Stdout = outputs[len(outputs)-1]
		u.Expect(monitor.Start()).To(Succeed())
		monitors = append(monitors, monitor)
	}
	return func() (all string) {
		for at, monitor := range monitors {
			u.Expect(monitor.Process.Kill()).To(Succeed())
			u.Expect(monitor.Wait()).To(MatchError("signal: killed"), "a monitor that ends early misses changes")
			all += outputs[at].String()
		}
		return all
	}
}

// cutOff takes a node's port out of a segment's switch. The node sees no change of its link.
func (u *user) cutOff(segment, node string) (mend func()) {
	port := segment + "-" + strings.TrimPrefix(node, "node")
	u.run("", "ip", "-n", cloudHost, "link", "set", port, "nomaster")
	mend = func() { u.run("", "ip", "-n", cloudHost, "link", "set", port, "master", segment) }
	u.t.Cleanup(mend)
	return mend
}

// openIn makes a socket in a network namespace.
func openIn[Socket any](namespace string, open func() (Socket, error)) (socket Socket, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		// The thread is never unlocked, so it ends with this goroutine.
		runtime.LockOSThread()
		var handle netns.NsHandle
		handle, err = netns.GetFromName(namespace)
		if err != nil {
			return
		}
		if err = errors.Join(netns.Set(handle), handle.Close()); err == nil {
			socket, err = open()
		}
	}()
	<-done
	return socket, err
}

// dialAsClient connects from the segments' client.
func dialAsClient(ctx context.Context, network, address string) (net.Conn, error) {
	return openIn(cloudHost, func() (net.Conn, error) { return new(net.Dialer).DialContext(ctx, network, address) })
}

// browser is the client's way to a server.
type browser struct {
	transport          *http.Transport
	username, password string
	headers            http.Header
	timeout            time.Duration
}

func newBrowser() browser {
	return browser{
		transport: &http.Transport{DialContext: dialAsClient, DisableKeepAlives: true}, headers: http.Header{}, timeout: 20 * time.Second,
	}
}

// send returns the body of a reply, and an error that starts with the status of one that is no success.
func (b browser) send(method, url, body string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), b.timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = b.headers.Clone()
	if b.username != "" {
		request.SetBasicAuth(b.username, b.password)
	}
	reply, err := b.transport.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = reply.Body.Close() }()
	text, err := io.ReadAll(reply.Body)
	if reply.StatusCode >= http.StatusMultipleChoices {
		return "", fmt.Errorf("%d: %s", reply.StatusCode, text)
	}
	return strings.TrimSpace(string(text)), err
}

func (b browser) get(url string) (string, error) { return b.send(http.MethodGet, url, "") }

// lease is what a DHCP client was told.
type lease struct {
	Address, Router, Server, NextServer, BootFile string
}

// askForLease runs a real DHCP client on a segment, with the options that a firmware sends. It configures nothing.
func (u *user) askForLease(segment string, options ...string) (lease, error) {
	script := filepath.Join(u.t.TempDir(), "lease")
	u.Expect(os.WriteFile(script,
		[]byte("#!/bin/sh\n[ $1 != bound ] || echo \"$ip,$router,$serverid,$siaddr,${boot_file:-$bootfile}\"\n"), 0o700)).To(Succeed())
	told, err := u.try("", "nsenter", append([]string{"--net=/run/netns/" + cloudHost,
		"busybox", "udhcpc", "--foreground", "--quit", "--now", "-t", "6", "-T", "1", "-O", "bootfile", "-i", segment, "-s",
		script}, options...)...)
	fields := append(strings.Split(told, ","), "", "", "", "")
	return lease{fields[0], fields[1], fields[2], fields[3], fields[4]}, err
}

// The DHCP options of each kind of firmware.
var (
	asBIOS     = []string{"-x", "93:0000"}
	asUEFI     = []string{"-x", "93:0007"}
	asHTTPBoot = []string{"-x", "93:0010", "-V", "HTTPClient:Arch:00016"}
	asIPXE     = []string{"-x", "93:0007", "-x", `77:"iPXE"`}
)

func (u *user) awaitLease(segment string, options []string) (granted lease) {
	u.t.Helper()
	u.Eventually(func() (err error) {
		granted, err = u.askForLease(segment, options...)
		return err
	}).Should(Succeed())
	return granted
}

func (u *user) fetchByTFTP(server, file string) string {
	u.t.Helper()
	return u.run("", "nsenter", "--net=/run/netns/"+cloudHost, "busybox", "tftp", "-g", "-l", "-", "-r", file, server)
}
