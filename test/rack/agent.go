package rack

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// The kernel parameters through which Ironic instructs its agent.
const (
	apiParameter        = "ipa-api-url"
	inspectionParameter = "ipa-inspection-callback-url"
	tokenParameter      = "ipa-agent-token"
)

// runAgent does what the ramdisk does, until the server is halted.
func (s *Server) runAgent(ctx context.Context, boot Boot, commandLine string) error {
	s.BootAgent()
	parameters := map[string]string{}
	for field := range strings.FieldsSeq(commandLine) {
		name, value, _ := strings.Cut(field, "=")
		parameters[name] = value
	}
	if url := parameters[inspectionParameter]; url != "" {
		report := s.inspectionReport(boot)
		_, err := insist(ctx, http.MethodPost, url, report)
		return err
	}

	api := parameters[apiParameter]
	answer, err := insist(ctx, http.MethodGet, api+"/v1/lookup?addresses="+s.Hardware().NICs[0].MAC, nil)
	if err != nil {
		return err
	}
	var found struct {
		Node   struct{ UUID string }
		Config struct {
			Token string `json:"agent_token"`
		}
	}
	if err := json.Unmarshal(answer, &found); err != nil {
		return err
	}
	// On virtual media the token comes with the image, and the lookup hides it.
	token := cmp.Or(parameters[tokenParameter], found.Config.Token)
	listener, err := listenTLS(ctx, s.cabling.Address, &agentAPI{server: s, token: token, history: []commandResult{}}, nil)
	if err != nil {
		return err
	}
	defer listener.close()
	heartbeat := object{
		"callback_url": "https://" + listener.address, "agent_token": token, "agent_version": "10.2.0",
		"agent_verify_ca": listener.certificate,
	}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		_, _ = call(ctx, http.MethodPost, api+"/v1/heartbeat/"+found.Node.UUID, heartbeat) // The next one makes up for it.
	}, time.Second)
	return nil
}

// insist repeats a call. The stand-in is up at once, which is before Ironic expects it.
func insist(ctx context.Context, method, url string, document object) (answer []byte, err error) {
	_ = wait.PollUntilContextTimeout(ctx, time.Second, 2*time.Minute, false, func(ctx context.Context) (bool, error) {
		answer, err = call(ctx, method, url, document)
		return err == nil, nil
	})
	return answer, cmp.Or(ctx.Err(), err)
}

func (s *Server) inspectionReport(boot Boot) object {
	hardware, err := s.Inspect()
	var failure any
	if err != nil {
		hardware, failure = s.Hardware(), err.Error()
	}
	var nics []object
	for _, nic := range hardware.NICs {
		nics = append(nics, object{"name": nic.Name, "mac_address": nic.MAC, "has_carrier": true, "speed_mbps": 10000, "ipv4_address": nil})
	}
	nics[0]["ipv4_address"] = s.cabling.Address
	disks := s.Agent.Report(hardware.Disks)
	report := object{"error": failure, "boot_interface": hardware.NICs[0].MAC, "inventory": object{
		"interfaces": nics, "disks": disks, "hostname": "agent",
		"cpu": object{
			"architecture": hardware.Architecture, "count": hardware.CPUs, "model_name": "Model CPU", "frequency": "2400.0000",
		},
		"memory":        object{"physical_mb": hardware.MemoryMiB, "total": hardware.MemoryMiB << 20},
		"boot":          object{"current_boot_mode": choose(boot.UEFI, "uefi", "bios"), "pxe_interface": hardware.NICs[0].MAC},
		"system_vendor": object{"manufacturer": manufacturer, "product_name": product, "serial_number": fmt.Sprint("serial-", s.Name())},
	}}
	for i, disk := range hardware.Disks {
		if root, err := s.RootDisk(nil); err == nil && root.Name == disk.Name {
			report["root_disk"] = disks[i]
		}
	}
	return report
}
