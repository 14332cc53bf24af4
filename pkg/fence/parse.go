package fence

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unique"

	"go.yaml.in/yaml/v3"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/yamlfile"
)

const (
	// maxFileSize is all that a Secret can hold.
	maxFileSize   = 1 << 20
	longestName   = 253
	defaultSystem = "System.Embedded.1"
	// IPMI 2.0 has no room for more.
	longestIPMILogin, longestIPMIPassword = 16, 20
)

// agents has the names of InstanceHA's earlier releases too.
var agents = map[string]Agent{
	"redfish": AgentRedfish, "fence_redfish": AgentRedfish,
	"ipmi": AgentIPMI, "ipmilan": AgentIPMI, "fence_ipmilan": AgentIPMI,
	"bmh": AgentBMH, "fence_metal3": AgentBMH,
	"noop": AgentNoop,
}

// Parse reads a fencing.yaml, and returns one entry for each host. It fails only if the file as a whole is unreadable.
func Parse(fencingYAML []byte) ([]Entry, error) {
	pairs, err := readHosts(fencingYAML)
	if err != nil {
		return nil, fmt.Errorf("fencing.yaml %w", err)
	}
	var entries []Entry
	places := map[string]int{}
	for pair := range slices.Chunk(pairs, 2) {
		entry := parseEntry(*pair[0], *pair[1])
		if at, twice := places[entry.Host]; !twice {
			places[entry.Host], entries = len(entries), append(entries, entry)
		} else if entries[at] != entry {
			entries[at] = unusable(entry.Host, "",
				"fencing.yaml has %s twice, the second time in line %d: remove one", entry.Host, pair[0].Line)
		}
	}
	return entries, nil
}

// readHosts returns the keys and values below FencingConfig in turn. A map would fail on the first host that is there twice.
func readHosts(data []byte) (pairs []*yaml.Node, err error) {
	const start = `it should start with "FencingConfig:", with the hosts indented below that`
	documents, err := yamlfile.Documents(data, maxFileSize)
	if err != nil {
		return nil, err
	}
	for _, document := range documents {
		top, err := yamlfile.Mapping(document)
		if err != nil {
			return nil, fmt.Errorf("%w: %s", err, start)
		}
		switch hosts := yamlfile.Dereference(top["FencingConfig"]); {
		case hosts.Kind == yaml.MappingNode:
			pairs = append(pairs, hosts.Content...)
		case len(top) == 0, len(top) == 1 && !hosts.IsZero() && yamlfile.IsNull(hosts):
		default:
			return nil, errors.New("has no mapping of hosts: " + start)
		}
	}
	return pairs, nil
}

// fields takes values from an entry, and keeps the first problem. It never quotes a value: a slip can put the password anywhere.
type fields struct {
	nodes   map[string]yaml.Node
	problem string
}

func parseEntry(key, value yaml.Node) Entry {
	entry := Entry{Host: canonical(yamlfile.Dereference(key).Value)}
	nodes, err := yamlfile.Mapping(value)
	f := fields{nodes: nodes}
	if err != nil {
		f.fail("%v", err)
	}
	entry.Agent = agents[strings.ToLower(f.word("agent"))]
	switch entry.Agent {
	case AgentRedfish:
		f.readBMC(&entry, redfishPort)
		entry.tls, entry.system = f.tls(entry.port), f.system()
		entry.tlsAssumed = entry.tls && f.word("tls") == "" && entry.port != redfishPort
	case AgentIPMI:
		f.readBMC(&entry, ipmiPort)
		if len(entry.login) > longestIPMILogin || len(entry.password.Value()) > longestIPMIPassword {
			f.fail("is more than IPMI can carry: login can have %d bytes, and passwd %d", longestIPMILogin, longestIPMIPassword)
		}
	case AgentBMH:
		f.fail("has the agent bmh, which needs Metal3: " +
			"register the machine as a BareMetalHost of Ironstack, and name it in spec.bareMetalHosts")
	case AgentNoop:
	default:
		f.fail("needs an agent, which is redfish, ipmi or noop")
	}
	if f.problem != "" {
		return unusable(entry.Host, entry.Agent, "the entry in line %d of fencing.yaml %s", key.Line, f.problem)
	}
	return entry
}

func (f *fields) readBMC(entry *Entry, port uint16) {
	entry.address, entry.port, entry.Timeout = f.address(), f.port(port), f.timeout()
	entry.login, entry.password = f.needed("login"), unique.Make(f.needed("passwd"))
}

func (f *fields) fail(format string, args ...any) {
	f.problem = cmp.Or(f.problem, fmt.Sprintf(format, args...))
}

// text returns a value as it was typed, even if YAML takes it for a number or for null.
func (f *fields) text(key string) string {
	node := yamlfile.Dereference(f.nodes[key])
	// A block scalar ends in a line break.
	value := strings.TrimRight(node.Value, "\n")
	switch {
	case node.IsZero():
	case node.Kind != yaml.ScalarNode || !strings.HasPrefix(node.ShortTag(), "!!"):
		f.fail("has a value for %s that is not text: put it in quotes", key)
	case strings.ContainsFunc(value, unicode.IsControl):
		f.fail("has several lines or a control character in %s: put it in single quotes", key)
	}
	return value
}

func (f *fields) needed(key string) string {
	value := f.text(key)
	if _, found := f.nodes[key]; !found {
		f.fail("has no %s", key)
	} else if value == "" {
		f.fail("has an empty %s: a value that starts with # or & needs quotes", key)
	}
	return value
}

// word is text for a setting, where null and spaces mean nothing.
func (f *fields) word(key string) string {
	if yamlfile.IsNull(f.nodes[key]) {
		return ""
	}
	return strings.TrimSpace(f.text(key))
}

var (
	// hostName ends in a label that starts with a letter, because resolvers disagree on what 010.1 means.
	hostName = regexp.MustCompile(`^([\w-]+\.)*[a-z][\w-]*\.?$`)
	systemID = regexp.MustCompile(`^\w[\w.:+ -]{0,127}$`)
)

func (f *fields) address() string {
	address := strings.ToLower(f.word("ipaddr"))
	if ip, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(address, "["), "]")); err == nil && ip.Zone() == "" {
		return ip.Unmap().String()
	}
	if len(address) > longestName || !hostName.MatchString(address) {
		f.fail("needs an ipaddr, which is an IP address or a host name with no scheme, port or path")
	}
	return address
}

func (f *fields) port(unset uint16) uint16 {
	port, err := strconv.ParseUint(cmp.Or(f.word("ipport"), strconv.Itoa(int(unset))), 10, 16)
	if err != nil || port == 0 {
		f.fail("has an ipport that is not a number from 1 to 65535")
	}
	return uint16(port)
}

func (f *fields) system() string {
	system := strings.TrimSuffix(cmp.Or(f.word("uuid"), defaultSystem), "/")
	if !systemID.MatchString(system) {
		f.fail("has a uuid that is not the last part of the system's path, such as 1 or %s", defaultSystem)
	}
	return system
}

func (f *fields) timeout() time.Duration {
	timeout, err := time.ParseDuration(strings.TrimSuffix(cmp.Or(f.word("timeout"), "0"), "s") + "s")
	if err != nil || timeout != 0 && timeout < time.Second {
		f.fail("has a timeout that is not a number of seconds, from 1 up")
	}
	return timeout
}

func (f *fields) tls(port uint16) bool {
	value, known := UsesTLS(f.word("tls"), strconv.Itoa(int(port)))
	if !known {
		f.fail("has a value for tls that is neither true nor false")
	}
	return value
}

// UsesTLS reports whether a Redfish entry with these values is reached by HTTPS. Each request carries the password,
// so plain HTTP must be asked for: by tls, or by naming HTTP's own port.
func UsesTLS(tls, ipport string) (uses, known bool) { return yamlfile.Flag(tls, ipport != "80") }

// SecretKey is where a Secret has the file.
const SecretKey = "fencing.yaml"

// EntriesOf returns the entries of the hosts that are fenced through Ironic, and that the file need not have.
func EntriesOf(hosts []v1alpha1.ComputeBareMetalHost) (entries []Entry) {
	for _, each := range hosts {
		entries = append(entries, Entry{Host: string(each.ComputeHost), Agent: AgentBareMetalHost, BareMetalHost: string(each.Name)})
	}
	return entries
}
