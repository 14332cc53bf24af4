package rack

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/ironstack/ironstack/test/sim/metal"
)

const manufacturer, product = "Ironstack", "Rack server"

// Cabling is how a Server is connected to the provisioning network.
type Cabling struct {
	// Address is one of this process, at which Ironic can reach an agent.
	Address string
	// BootScript is the URL that the network's DHCP server gives to iPXE.
	BootScript string
}

// Server is a model of a machine that boots what Ironic serves. Where that is the ramdisk, a stand-in plays the agent.
type Server struct {
	*metal.Machine
	// Agent is the one that the stand-in plays. It may be set while the server is off.
	Agent   metal.Agent
	t       testing.TB
	cabling Cabling

	mu sync.Mutex
	// halt ends what the last start has booted.
	halt    context.CancelFunc
	running sync.WaitGroup
}

// NewServer returns a server whose first card is on the provisioning network.
func NewServer(t testing.TB, spec metal.Spec, cabling Cabling) *Server {
	s := &Server{Machine: metal.New(spec), t: t, cabling: cabling, halt: func() {}}
	t.Cleanup(s.running.Wait)
	return s
}

// Start powers the server on, or resets it.
func (s *Server) Start(boot Boot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.halt()
	s.Reboot()
	ctx, halt := context.WithCancel(s.t.Context())
	s.halt = halt
	s.running.Go(func() {
		if err := s.boot(ctx, boot); err != nil && ctx.Err() == nil {
			s.t.Logf("%s hangs: %v", s.Name(), err)
		}
	})
}

// Stop powers the server off.
func (s *Server) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.halt()
	s.SetPower(false)
}

func (s *Server) boot(ctx context.Context, boot Boot) error {
	switch boot.Device {
	case Network:
		return s.bootFromNetwork(ctx, boot)
	case CD:
		return s.bootFromISO(ctx, boot, boot.CD)
	default:
		return nil
	}
}

var (
	chainCommand = regexp.MustCompile(`chain (\S+)\$\{mac:hexhyp\}`)
	gotoCommand  = regexp.MustCompile(`(?m)^goto (\w+)`)
	// bootCommand is the first line that loads something: a URL or an option, and the rest.
	bootCommand = regexp.MustCompile(`(?m)^(kernel|sanboot) (\S+)(.*)`)
)

// bootFromNetwork follows Ironic's two iPXE scripts: one for all hosts, which leads to one for each card.
func (s *Server) bootFromNetwork(ctx context.Context, boot Boot) error {
	common, err := call(ctx, http.MethodGet, s.cabling.BootScript, nil)
	if err != nil {
		return err
	}
	chain := chainCommand.FindSubmatch(common)
	if chain == nil {
		return errors.New("the boot script chains to no other")
	}
	folder := s.cabling.BootScript[:strings.LastIndex(s.cabling.BootScript, "/")+1] + string(chain[1])
	script, err := call(ctx, http.MethodGet, folder+strings.ReplaceAll(s.Hardware().NICs[0].MAC, ":", "-"), nil)
	if err != nil {
		return err
	}
	if label := gotoCommand.FindSubmatch(script); label != nil {
		_, script, _ = bytes.Cut(script, fmt.Appendf(nil, "\n:%s\n", label[1]))
	}
	command := bootCommand.FindStringSubmatch(string(script))
	switch {
	case command == nil:
		return errors.New("the card's script boots nothing")
	case command[2] == "--no-describe":
		// That is iPXE's way to the local disk.
		return nil
	case command[1] == "sanboot":
		return s.bootFromISO(ctx, boot, command[2])
	}
	if _, err := call(ctx, http.MethodHead, command[2], nil); err != nil {
		return err
	}
	return s.runAgent(ctx, boot, command[3])
}

func (s *Server) bootFromISO(ctx context.Context, boot Boot, url string) error {
	image, err := call(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	if menu := fileInISO(image, choose(boot.UEFI, "EFI/debian/grub.cfg", "isolinux/isolinux.cfg")); strings.Contains(menu, tokenParameter) {
		return s.runAgent(ctx, boot, menu)
	}
	var stick []byte
	if boot.Stick != "" {
		stick, err = call(ctx, http.MethodGet, boot.Stick, nil)
		if err != nil {
			return err
		}
	}
	// Ironic serves a copy under a name of its own, so the image's first line stands for it.
	name, _, _ := bytes.Cut(image, []byte("\n"))
	return s.BootISO(string(name), configDriveIn(stick))
}

// client checks no certificate, like the agent under ipa-insecure.
var client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}}

// call returns the body of a successful reply.
func call(ctx context.Context, method, url string, document object) ([]byte, error) {
	var body bytes.Buffer
	if document != nil {
		if err := json.NewEncoder(&body).Encode(document); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, url, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-OpenStack-Ironic-API-Version", "1.84")
	reply, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	text, err := io.ReadAll(reply.Body)
	if reply.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s %s: %s: %s", method, url, reply.Status, text)
	}
	return text, err
}
