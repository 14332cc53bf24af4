package chaos

import (
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ironstack/ironstack/test/framework/faultproxy"
)

// The services of the taps before API servers.
const (
	Management = "management"
	Workload   = "workload"
)

var (
	kubernetesPath = regexp.MustCompile(`^/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/[^/]+)?/([^/]+)(?:/[^/]+)?(/.*)?$`)
	cloudID        = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{32}|[^/]+~[^/]+`)
)

// describe names a write in words that are the same in each run, and returns nothing for any other request.
// A login changes nothing, nothing depends on an event, and Cluster API's requests are not ours.
func describe(r faultproxy.Request) string {
	if r.Method == http.MethodGet || r.Method == http.MethodHead || strings.HasSuffix(r.Path, "/auth/tokens") {
		return ""
	}
	target, change := cloudID.ReplaceAllString(r.Path, "ID"), verbOf(r)
	if resource, sub := resourceOf(r); resource == "events" || resource != "" && !strings.HasPrefix(r.Agent, "ironstack") {
		return ""
	} else if resource != "" {
		target, change = resource+sub, changeOf(r)
	}
	return strings.TrimSpace(strings.Join([]string{r.Service, r.Method, target, change}, " "))
}

// resourceOf returns nothing for a request that is not to Kubernetes.
func resourceOf(r faultproxy.Request) (resource, subresource string) {
	if parts := kubernetesPath.FindStringSubmatch(r.Path); parts != nil && (r.Service == Management || r.Service == Workload) {
		return parts[1], parts[2]
	}
	return "", ""
}

// verbOf tells apart the requests that share a path.
func verbOf(r faultproxy.Request) string {
	if strings.HasSuffix(r.Path, "/action") {
		var action map[string]json.RawMessage
		_ = json.Unmarshal(r.Body, &action)
		return strings.Join(slices.Sorted(maps.Keys(action)), ",")
	}
	var change struct{ Target, ResetType string }
	_ = json.Unmarshal(r.Body, &change)
	return change.Target + change.ResetType
}

// changeOf names what a merge patch touches, or for a status the reason that it gives.
func changeOf(r faultproxy.Request) string {
	var patch struct {
		Metadata struct {
			Annotations, Labels map[string]json.RawMessage
			Finalizers          json.RawMessage
		}
		Spec   map[string]json.RawMessage
		Status struct {
			Conditions []struct{ Type, Reason string }
		}
	}
	if r.Method != http.MethodPatch || json.Unmarshal(r.Body, &patch) != nil {
		return ""
	}
	var parts []string
	for _, fields := range []map[string]json.RawMessage{patch.Metadata.Annotations, patch.Metadata.Labels, patch.Spec} {
		for key := range fields {
			parts = append(parts, path.Base(key))
		}
	}
	if patch.Metadata.Finalizers != nil {
		parts = append(parts, "finalizers")
	}
	for _, condition := range patch.Status.Conditions {
		if condition.Type == "Ready" {
			parts = append(parts, condition.Reason)
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, ",")
}
