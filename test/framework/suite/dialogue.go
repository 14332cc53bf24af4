package suite

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

// Dialogue speaks to one service as curl would, so that no client hides what it answers. Bodies are YAML, in which $name is a remembered
// ID. Where it can, a wrong answer fails the test without ending it, so one run shows every difference between two clouds.
type Dialogue struct {
	T      *testing.T
	Client *gophercloud.ServiceClient
	IDs    map[string]string
}

func (d Dialogue) expand(text string) string {
	return os.Expand(text, func(name string) string { return d.IDs[name] })
}

func (d Dialogue) toJSON(text string) []byte {
	d.T.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(d.expand(text), "\t", " ")))
	NewWithT(d.T).Expect(err).NotTo(HaveOccurred())
	return encoded
}

// send takes a call of the form "METHOD path body".
func (d Dialogue) send(call string) (status int, answer []byte) {
	d.T.Helper()
	g := NewWithT(d.T)
	method, call, _ := strings.Cut(call, " ")
	path, text, hasBody := strings.Cut(call, " ")
	var body []byte
	if hasBody {
		body = d.toJSON(text)
	}
	request, err := http.NewRequestWithContext(d.T.Context(), method, d.Client.ServiceURL(d.expand(path)), bytes.NewReader(body))
	g.Expect(err).NotTo(HaveOccurred())
	request.Header = http.Header{"X-Auth-Token": {d.Client.Token()}, "Content-Type": {"application/json"}, "Accept": {"application/json"}}
	request.Header.Set("X-OpenStack-Nova-API-Version", "2.60")
	reply, err := d.Client.HTTPClient.Do(request)
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = reply.Body.Close() }()
	answer, err = io.ReadAll(reply.Body)
	g.Expect(err).NotTo(HaveOccurred())
	return reply.StatusCode, answer
}

// Says expects a success whose answer includes the given YAML.
func (d Dialogue) Says(call, included string) []byte {
	d.T.Helper()
	status, answer := d.send(call)
	if status >= http.StatusMultipleChoices || included != "" && !includes(answer, d.toJSON(included)) {
		d.T.Errorf("%s\n got %d %s\nwant %s", call, status, answer, d.expand(included))
	}
	return answer
}

func (d Dialogue) Does(call string) {
	d.T.Helper()
	d.Says(call, "")
}

// Makes is says for a new resource, whose ID it remembers. The YAML is what the resource includes.
func (d Dialogue) Makes(name, call, included string) {
	d.T.Helper()
	var made map[string]json.RawMessage
	status, answer := d.send(call)
	if status >= http.StatusMultipleChoices || json.Unmarshal(answer, &made) != nil {
		d.T.Fatalf("%s\n got %d %s", call, status, answer)
	}
	for _, resource := range made {
		var fields struct {
			ID     string `json:"id"`
			PortID string `json:"vip_port_id"`
		}
		_ = json.Unmarshal(resource, &fields)
		d.IDs[name], d.IDs[name+"Port"] = fields.ID, fields.PortID
		if !includes(resource, d.toJSON(included)) {
			d.T.Errorf("%s\n got %s\nwant %s", call, resource, d.expand(included))
		}
	}
}

func (d Dialogue) Refuses(call string, wanted int, why string) {
	d.T.Helper()
	if status, answer := d.send(call); status != wanted || !bytes.Contains(answer, []byte(why)) {
		d.T.Errorf("%s\n got %d %s\nwant %d %s", call, status, answer, wanted, why)
	}
}

// Awaits repeats a call until its answer includes the YAML.
func (d Dialogue) Awaits(call, included string) {
	d.T.Helper()
	wanted := d.toJSON(included)
	NewWithT(d.T).Eventually(func() string {
		_, answer := d.send(call)
		return string(answer)
	}, EventuallyTimeout, 500*time.Millisecond).
		Should(Satisfy(func(answer string) bool { return includes([]byte(answer), wanted) }), "waiting for %s", wanted)
}

// includes compares two JSON values. An object may have more members than are wanted, and a list any order.
func includes(got, wanted json.RawMessage) bool {
	switch wanted[0] {
	case '{':
		var has, wants map[string]json.RawMessage
		if json.Unmarshal(got, &has) != nil || json.Unmarshal(wanted, &wants) != nil {
			return false
		}
		for key, value := range wants {
			if !includes(has[key], value) {
				return false
			}
		}
		return true
	case '[':
		var has, wants []json.RawMessage
		return json.Unmarshal(got, &has) == nil && json.Unmarshal(wanted, &wants) == nil && len(has) == len(wants) &&
			!slices.ContainsFunc(wants, func(want json.RawMessage) bool {
				return !slices.ContainsFunc(has, func(item json.RawMessage) bool { return includes(item, want) })
			})
	}
	return bytes.Equal(got, wanted)
}

func (d Dialogue) Settles() {
	d.T.Helper()
	d.Awaits(`GET lbaas/loadbalancers/$balancer`, `{loadbalancer: {provisioning_status: ACTIVE}}`)
}

// With returns the same dialogue with another service.
func (d Dialogue) With(client *gophercloud.ServiceClient) Dialogue {
	d.Client = client
	return d
}
