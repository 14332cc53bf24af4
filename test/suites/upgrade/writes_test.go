//go:build !e2e

package upgrade

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/suite"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/sim"
)

// storedBackEnds is the content of backends.yaml. It has requests, and no dump, so it does not depend on the simulator's insides.
type storedBackEnds struct {
	// StockAgent says that the release's ramdisk had no hardware manager of Ironstack's. Hosts boot it after the upgrade too.
	StockAgent bool `json:"stockAgent,omitempty"`
	// Given is what givenIDs returned.
	Given  map[string]string `json:"given"`
	Writes []storedWrite     `json:"writes"`
	// State is what state returned after the last write.
	State []string `json:"state"`
}

// storedWrite is a request that a back end has accepted, or something that has befallen a compute host.
type storedWrite struct {
	At     time.Time       `json:"at"`
	To     string          `json:"to"`
	Method string          `json:"method"`
	Path   string          `json:"path"`
	Body   json.RawMessage `json:"body,omitempty"`
	// IDs are those that the back end chose, by their path in its reply.
	IDs map[string]string `json:"ids,omitempty"`
}

// hostCrash is a method for a compute host, beside the actions of its BMC.
const hostCrash = "crash"

// changesBackEnd selects writes to Keystone's registry too, but no login.
func changesBackEnd(r faultproxy.Request) bool {
	return r.Method != http.MethodGet && r.Method != http.MethodHead && !strings.HasSuffix(r.Path, "/auth/tokens")
}

var anyID = regexp.MustCompile(`\b[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b`)

// textsIn returns each string in a JSON document by its path, such as port.fixed_ips.0.subnet_id.
func textsIn(document []byte) map[string]string {
	texts := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case string:
			texts[strings.TrimPrefix(path, ".")] = value
		case []any:
			for i, item := range value {
				walk(fmt.Sprint(path, ".", i), item)
			}
		case map[string]any:
			for key, member := range value {
				walk(path+"."+key, member)
			}
		}
	}
	var decoded any
	// A reply with no body has no strings.
	_ = json.Unmarshal(document, &decoded)
	walk("", decoded)
	return texts
}

// translation maps what cannot be the same in two runs (IDs, UIDs and ports) from the recording to this run.
type translation map[string]string

func (t translation) apply(text string) string {
	var pairs []string
	for recorded, current := range t {
		pairs = append(pairs, recorded, current)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// replay brings the back ends to where the recording left them.
func (u *upgrade) replay(stored storedBackEnds) {
	u.T.Helper()
	given := u.givenIDs()
	for name, recorded := range stored.Given {
		u.Expect(given).To(HaveKey(name))
		u.ids[recorded], u.names[given[name]] = given[name], name[strings.LastIndex(name, " ")+1:]
	}
	for _, write := range stored.Writes {
		if write.To == toHost {
			u.replayOnHost(write)
		} else {
			u.replayRequest(write)
		}
		// Times have whole seconds, and none in a record may come out earlier than the write that it tells of.
		u.age = time.Since(write.At).Truncate(time.Second) + time.Second
	}
	u.Eventually(u.state).Should(Equal(stored.State), "the replay must end where the recording did")
	u.replayed = time.Now()
	suite.Forget(slices.Collect(maps.Values(u.machines))...)
}

const replayInterval = 20 * time.Millisecond

func (u *upgrade) replayOnHost(write storedWrite) {
	host := u.Region.Host(write.Path)
	if write.Method == hostCrash {
		host.Crash()
		return
	}
	on := write.Method == string(rack.On)
	if on {
		u.Eventually(u.Region.Guests).WithPolling(replayInterval).ShouldNot(ContainElement(HaveField("Host", host.Name)))
	}
	host.Machine.SetPower(on)
}

// replayRequest repeats a request until it is accepted, because the manager had waited for the work of the earlier ones.
func (u *upgrade) replayRequest(write storedWrite) {
	u.T.Helper()
	path, body := u.ids.apply(write.Path), u.ids.apply(string(write.Body))
	// Nova and Ironic accept a deletion during other work too, but then drop that work.
	u.Eventually(u.Region.Guests).WithPolling(replayInterval).ShouldNot(ContainElement(HaveField("Status", "BUILD")))
	u.Eventually(u.metal.Backend.Nodes).WithPolling(replayInterval).ShouldNot(ContainElement(Satisfy(func(node sim.Node) bool {
		return strings.Contains(path, node.UUID) && node.TargetProvisionState+node.TargetPowerState != ""
	})))
	var texts map[string]string
	u.Eventually(func(g Gomega) {
		status, reply := u.send(write.To, write.Method, path, body)
		g.Expect(status).To(BeNumerically("<", http.StatusMultipleChoices), "%s %s: %s", write.Method, path, reply)
		texts = textsIn(reply)
	}).WithPolling(replayInterval).Should(Succeed())
	for place, recorded := range write.IDs {
		u.Expect(texts).To(HaveKey(place))
		u.ids[recorded] = texts[place]
	}
	// Nova's reply has no name, so that comes from the request.
	for place, name := range textsIn([]byte(body)) {
		kind, isName := strings.CutSuffix(place, "name")
		if id := texts[kind+"id"] + texts[kind+"uuid"]; isName && id != "" {
			u.names[id] = name[strings.LastIndex(name, "~")+1:]
		}
	}
}

// writes describes all that today's manager has asked of the back ends, with names in place of the IDs of stored resources.
func (u *upgrade) writes() (lines []string) {
	for _, proxy := range u.proxies() {
		for _, request := range proxy.Requests(func(r faultproxy.Request) bool { return changesBackEnd(r) && r.At.After(u.replayed) }) {
			path := apiRoot.ReplaceAllString(request.Path, "")
			line := translation(u.names).apply(request.Method + " " + path + " " + gistOf(request))
			lines = append(lines, strings.TrimSpace(anyID.ReplaceAllString(line, "ID")))
		}
	}
	for _, host := range u.Region.Hosts() {
		for _, request := range u.Region.BMC(host.Name).Requests(rack.Off, rack.On, rack.Reset) {
			lines = append(lines, fmt.Sprint("BMC ", host.Name, " ", request.Action))
		}
	}
	return lines
}

// apiRoot matches a path up to the version of the API and, for Cinder, the project.
var apiRoot = regexp.MustCompile(`^.*?/v[0-9.]+(/[0-9a-f]{32})?/`)

// gistOf returns what tells a request from others to the same path: a name, an action, a target, or the fields that it changes.
func gistOf(request faultproxy.Request) string {
	var parts []string
	if strings.HasSuffix(request.Path, "/action") {
		parts = append(parts, strings.Split(string(request.Body), `"`)[1])
	}
	for place, text := range textsIn(request.Body) {
		field := place[strings.Index(place, ".")+1:]
		if slices.Contains([]string{"name", "target", "path", "status"}, field) {
			parts = append(parts, text)
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}
