package suites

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

// dialogue speaks to one service as curl would, so that no client hides what it answers. Bodies are YAML, in which $name is a remembered
// ID. Where it can, a wrong answer fails the test without ending it, so one run shows every difference between two clouds.
type dialogue struct {
	t      *testing.T
	client *gophercloud.ServiceClient
	ids    map[string]string
}

func (d dialogue) with(client *gophercloud.ServiceClient) dialogue {
	d.client = client
	return d
}

func (d dialogue) expand(text string) string {
	return os.Expand(text, func(name string) string { return d.ids[name] })
}

func (d dialogue) toJSON(text string) []byte {
	d.t.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(d.expand(text), "\t", " ")))
	NewWithT(d.t).Expect(err).NotTo(HaveOccurred())
	return encoded
}

// send takes a call of the form "METHOD path body".
func (d dialogue) send(call string) (status int, answer []byte) {
	d.t.Helper()
	g := NewWithT(d.t)
	method, call, _ := strings.Cut(call, " ")
	path, text, hasBody := strings.Cut(call, " ")
	var body []byte
	if hasBody {
		body = d.toJSON(text)
	}
	request, err := http.NewRequestWithContext(d.t.Context(), method, d.client.ServiceURL(d.expand(path)), bytes.NewReader(body))
	g.Expect(err).NotTo(HaveOccurred())
	request.Header = http.Header{"X-Auth-Token": {d.client.Token()}, "Content-Type": {"application/json"}, "Accept": {"application/json"}}
	request.Header.Set("X-OpenStack-Nova-API-Version", "2.60")
	reply, err := d.client.HTTPClient.Do(request)
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = reply.Body.Close() }()
	answer, err = io.ReadAll(reply.Body)
	g.Expect(err).NotTo(HaveOccurred())
	return reply.StatusCode, answer
}

// says expects a success whose answer includes the given YAML.
func (d dialogue) says(call, included string) []byte {
	d.t.Helper()
	status, answer := d.send(call)
	if status >= http.StatusMultipleChoices || included != "" && !includes(answer, d.toJSON(included)) {
		d.t.Errorf("%s\n got %d %s\nwant %s", call, status, answer, d.expand(included))
	}
	return answer
}

func (d dialogue) does(call string) {
	d.t.Helper()
	d.says(call, "")
}

// makes is says for a new resource, whose ID it remembers. The YAML is what the resource includes.
func (d dialogue) makes(name, call, included string) {
	d.t.Helper()
	var made map[string]json.RawMessage
	status, answer := d.send(call)
	if status >= http.StatusMultipleChoices || json.Unmarshal(answer, &made) != nil {
		d.t.Fatalf("%s\n got %d %s", call, status, answer)
	}
	for _, resource := range made {
		var fields struct {
			ID     string `json:"id"`
			PortID string `json:"vip_port_id"`
		}
		_ = json.Unmarshal(resource, &fields)
		d.ids[name], d.ids[name+"Port"] = fields.ID, fields.PortID
		if !includes(resource, d.toJSON(included)) {
			d.t.Errorf("%s\n got %s\nwant %s", call, resource, d.expand(included))
		}
	}
}

func (d dialogue) refuses(call string, wanted int, why string) {
	d.t.Helper()
	if status, answer := d.send(call); status != wanted || !bytes.Contains(answer, []byte(why)) {
		d.t.Errorf("%s\n got %d %s\nwant %d %s", call, status, answer, wanted, why)
	}
}

// awaits repeats a call until its answer includes the YAML.
func (d dialogue) awaits(call, included string) {
	d.t.Helper()
	wanted := d.toJSON(included)
	NewWithT(d.t).Eventually(func() string {
		_, answer := d.send(call)
		return string(answer)
	}, eventuallyTimeout, 500*time.Millisecond).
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
