package rack

import (
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/ironstack/ironstack/test/sim/metal"
)

// agentAPI takes Ironic's commands. Each is done by the time it is answered.
type agentAPI struct {
	server *Server
	token  string

	mu      sync.Mutex
	history []commandResult
}

type commandResult struct {
	Name   string `json:"command_name"`
	Status string `json:"command_status"`
	Error  object `json:"command_error"`
	Result object `json:"command_result"`
}

type commandRequest struct {
	Name   string
	Params struct {
		// Step goes back to Ironic as it came.
		Step json.RawMessage
		Node agentNode
	}
}

type rootDevice struct {
	Hints metal.Hints `json:"root_device"`
	Root  *metal.Root `json:"ironstack_root"`
}

type agentNode struct {
	Properties   rootDevice
	InstanceInfo rootDevice `json:"instance_info"`
}

type agentStep struct {
	Step string
	Args struct {
		Image       imageInfo `json:"image_info"`
		ConfigDrive string
		metal.CleanArgs
	}
}

type imageInfo struct {
	URLs []string
	Hash string `json:"os_hash_value"`
	// Checksum is a hash, or the URL of a list of them.
	Checksum string
}

func (a *agentAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var request commandRequest
	switch {
	case r.URL.Query().Get("agent_token") != a.token:
		respond(w, http.StatusUnauthorized, object{"faultstring": "Token invalid."})
	case r.Method == http.MethodGet:
		respond(w, http.StatusOK, object{"commands": a.history})
	case json.NewDecoder(r.Body).Decode(&request) != nil:
		respond(w, http.StatusBadRequest, object{"faultstring": "The command is malformed."})
	default:
		_, name, _ := strings.Cut(request.Name, ".")
		result, err := a.execute(r.Context(), name, request)
		done := commandResult{Name: name, Status: "SUCCEEDED", Result: result}
		if err != nil {
			done = commandResult{Name: name, Status: "FAILED", Error: object{"type": "CommandExecutionError", "details": err.Error()}}
		}
		a.history = append(a.history, done)
		respond(w, http.StatusOK, done)
		if name == "power_off" {
			_ = http.NewResponseController(w).Flush()
			a.server.Stop()
		}
	}
}

// offer lists steps with the priorities that the real agent gives them.
func offer(kind string, priorities map[string]int) object {
	var steps []object
	for name, priority := range priorities {
		step := object{"interface": "deploy", "step": name, "priority": priority, "reboot_requested": false, "abortable": true}
		if name == metal.StepIronstackErase {
			step["argsinfo"] = object{"mode": object{"required": true}, "root": object{"required": true}}
		}
		steps = append(steps, step)
	}
	return object{kind: object{"rack": steps}, "hardware_manager_version": object{"rack": "1"}}
}

func (a *agentAPI) execute(ctx context.Context, name string, request commandRequest) (object, error) {
	switch name {
	case "get_clean_steps":
		return offer("clean_steps", a.server.Agent.CleanSteps()), nil
	case "get_deploy_steps":
		return offer("deploy_steps", map[string]int{"write_image": 0}), nil
	case "execute_clean_step", "execute_deploy_step":
		return object{strings.TrimPrefix(name, "execute_"): request.Params.Step}, a.executeStep(ctx, request)
	case "collect_system_logs":
		return object{"system_logs": ""}, nil
	case "get_partition_uuids", "install_bootloader", "sync", "power_off":
		return object{}, nil
	}
	return nil, fmt.Errorf("unknown command %s", name)
}

func (a *agentAPI) executeStep(ctx context.Context, request commandRequest) error {
	var step agentStep
	if err := json.Unmarshal(request.Params.Step, &step); err != nil {
		return err
	}
	if step.Step == "write_image" {
		return a.writeImage(ctx, request.Params.Node, step)
	}
	return a.server.Clean(step.Step, step.Args.CleanArgs)
}

func (a *agentAPI) writeImage(ctx context.Context, node agentNode, step agentStep) error {
	hints := node.InstanceInfo.Hints
	if len(hints) == 0 {
		hints = node.Properties.Hints
	}
	disk, err := a.server.DeployTarget(a.server.Agent, hints, node.InstanceInfo.Root)
	if err != nil {
		return err
	}
	if err := step.Args.Image.verify(ctx); err != nil {
		return err
	}
	drive, err := readConfigDrive(step.Args.ConfigDrive)
	if err != nil {
		return err
	}
	return a.server.WriteImage(disk.Name, step.Args.Image.URLs[0], drive)
}

func (i imageInfo) verify(ctx context.Context) error {
	image, err := call(ctx, http.MethodGet, i.URLs[0], nil)
	if err != nil {
		return err
	}
	expected := i.Hash + i.Checksum
	if strings.Contains(i.Checksum, "://") {
		list, err := call(ctx, http.MethodGet, i.Checksum, nil)
		if err != nil {
			return err
		}
		expected = string(list)
	}
	if !strings.Contains(expected, fmt.Sprintf("%x", sha256.Sum256(image))) &&
		!strings.Contains(expected, fmt.Sprintf("%x", sha512.Sum512(image))) {
		return errors.New("the image does not match its checksum")
	}
	return nil
}
