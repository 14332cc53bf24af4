package fence

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unique"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
)

const cleanFile = `FencingConfig:
  compute-0:
    agent: redfish
    ipaddr: 192.0.2.10
    ipport: "8443"
    login: root
    passwd: canary
    tls: "true"
    uuid: "1"
    timeout: "45"
`

func parseOne(g Gomega, file string) Entry {
	entries, err := Parse([]byte(file))
	g.ExpectWithOffset(1, err).NotTo(HaveOccurred())
	g.ExpectWithOffset(1, entries).To(HaveLen(1))
	return entries[0]
}

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanFile) }

func TestEverySpellingOfAFileGivesTheSameEntry(t *testing.T) {
	wanted := Entry{
		Host: "compute-0", Agent: AgentRedfish, Timeout: 45 * time.Second,
		address: "192.0.2.10", port: 8443, tls: true, system: "1", login: "root", password: unique.Make("canary"),
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edited("\n", "\r\n"))
	for name, file := range map[string]string{
		"clean":          cleanFile,
		"bare":           edited(`"`, ""),
		"BOM and CRLF":   "\ufeff" + edited("\n", "\r\n"),
		"UTF-16":         wide,
		"capitals":       edited("compute-0", "Compute-0.", "redfish", "Redfish", `"true"`, "Yes"),
		"an older agent": edited("redfish", "fence_redfish"),
		"a block":        edited("canary", "|\n      canary"),
		"other keys":     "---\nnote: x\n" + cleanFile + "    lanplus: 1\n---\n",
		"said twice":     cleanFile + strings.TrimPrefix(cleanFile, "FencingConfig:\n"),
		"a merge":        "shared: &bmc {login: root, passwd: canary}\n" + edited("login: root", "<<: *bmc", "    passwd: canary\n", ""),
	} {
		t.Run(name, func(t *testing.T) { g := NewWithT(t); g.Expect(parseOne(g, file)).To(Equal(wanted)) })
	}
}

func TestDefaultsAreThoseOfInstanceHA(t *testing.T) {
	g := NewWithT(t)
	entry := func(more string) Entry { return parseOne(g, "FencingConfig: {a: {login: l, passwd: p, "+more+"}}") }
	redfish := entry("agent: redfish, ipaddr: BMC-1.example")
	g.Expect([]string{redfish.endpoint(), redfish.system}).To(HaveExactElements("bmc-1.example:443", "System.Embedded.1"))
	g.Expect(redfish.tls).To(BeTrue())
	for fields, tls := range map[string]bool{
		"ipport: 8000": true, "ipport: 8000, tls: ~": true, "ipport: 8000, tls: false": false, "tls: false": false, "ipport: 80": false,
		"ipport: 80, tls: true": true,
	} {
		g.Expect(entry("agent: redfish, ipaddr: bmc, "+fields).tls).To(Equal(tls), fields)
	}
	g.Expect(entry("agent: ipmi, ipaddr: '2001:DB8:0::1', ipport: null").endpoint()).To(Equal("[2001:db8::1]:623"))
	g.Expect(entry("agent: ipmi, ipaddr: '[2001:db8::1]'").endpoint()).To(Equal("[2001:db8::1]:623"))
	g.Expect(entry("agent: noop")).To(Equal(Entry{Host: "a", Agent: AgentNoop}))
	for _, empty := range []string{"", "FencingConfig:\n", "FencingConfig: {}"} {
		g.Expect(Parse([]byte(empty))).To(BeEmpty())
	}
}

func TestPasswordsStayAsTypedAndNeverPrint(t *testing.T) {
	g := NewWithT(t)
	for _, password := range []string{"007", "1e3", "0x1F", "1_000", "1.50", "no", "null", "~", "12:30", "2024-01-02", "a#b", "pä ß"} {
		g.Expect(parseOne(g, edited("canary", password)).password.Value()).To(Equal(password))
	}
	entry := parseOne(g, cleanFile)
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		g.Expect(fmt.Sprintf(verb+verb, entry, Open(entry, Options{}))).NotTo(ContainSubstring("canary"))
	}
}

func TestBadEntryIsNamedAndSpoilsNoOther(t *testing.T) {
	g := NewWithT(t)
	for file, problem := range map[string]string{
		edited("redfish", "bmh"):                                         "spec.bareMetalHosts",
		edited("redfish", "canary"):                                      "needs an agent",
		edited("passwd", "password"):                                     "has no passwd",
		edited("canary", "#canary"):                                      "needs quotes",
		edited("canary", "!canary"):                                      "put it in quotes",
		edited("canary", "[canary]"):                                     "put it in quotes",
		edited("canary", `"canary\tx"`):                                  "single quotes",
		edited("192.0.2.10", "https://root:canary@192.0.2.10"):           "no scheme, port or path",
		edited("192.0.2.10", "192.0.2.010"):                              "needs an ipaddr",
		edited("8443", "70000"):                                          "ipport",
		edited(`"1"`, "../Managers/1"):                                   "uuid",
		edited(`"1"`, "1?x"):                                             "uuid",
		edited("true", "canary"):                                         "neither true nor false",
		edited("45", "5m"):                                               "number of seconds",
		edited("redfish", "ipmi", "canary", strings.Repeat("canary", 4)): "more than IPMI can carry",
		cleanFile + "    passwd: canary2\n":                              "repeats a key",
		cleanFile + "  COMPUTE-0: {agent: noop}\n":                       "twice",
		"FencingConfig:\n  compute-0: canary\n":                          "is not a mapping",
	} {
		entries, err := Parse([]byte(file + "  compute-1: {agent: noop}\n"))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(entries).To(HaveExactElements(
			HaveField("Problem.Message", And(ContainSubstring(problem), Not(ContainSubstring("canary")))),
			Entry{Host: "compute-1", Agent: AgentNoop}))
		g.Expect(Open(entries[0], Options{}).Check(t.Context())).To(MatchError(entries[0].Problem.Message))
	}
}

func TestUnreadableFileIsExplained(t *testing.T) {
	g := NewWithT(t)
	for file, problem := range map[string]string{
		edited("canary", "*canary"):                  "put it in quotes",
		edited("    login", "\tlogin"):               "line 6 is indented with a tab",
		edited("FencingConfig", "fencingConfig"):     `start with "FencingConfig:"`,
		edited("\n  ", "\n"):                         "indented below",
		"FencingConfig: [canary]":                    "no mapping of hosts",
		"RmVuY2luZ0NvbmZpZzo=":                       "is not a mapping",
		edited("canary", "canary\xe4"):               "save it as UTF-8",
		cleanFile + strings.Repeat("#", maxFileSize): "the limit is",
	} {
		g.Expect(Parse([]byte(file))).Error().To(MatchError(And(ContainSubstring(problem), Not(ContainSubstring("canary")))))
	}
}

func TestHostGetsAnEntryOnlyWithoutAGuess(t *testing.T) {
	bmc := func(host, address string) Entry {
		return Entry{Host: host, Agent: AgentIPMI, address: address, port: ipmiPort}
	}
	blade := func(host, system string) Entry {
		return Entry{Host: host, Agent: AgentRedfish, address: "x", port: redfishPort, system: system}
	}
	ours := func(host, name string) Entry {
		return Entry{Host: host, Agent: AgentBareMetalHost, BareMetalHost: name}
	}
	type wanted = map[string]string
	for name, test := range map[string]struct {
		entries []Entry
		wanted  wanted
	}{
		"short and long names meet": {
			[]Entry{bmc("a", "x"), bmc("b.dc", "y")}, wanted{"A.dc": "^the BMC x$", "b": "^the BMC y$", "c": "neither"},
		},
		"a short name fits two hosts": {
			[]Entry{bmc("a", "x"), bmc("a.two", "y")}, wanted{"a.one": "several hosts", "a.two": "^the BMC y$"},
		},
		"two entries fit one host":  {[]Entry{bmc("a.one", "x"), bmc("a.two", "y")}, wanted{"a": "several entries"}},
		"another domain":            {[]Entry{bmc("a.one", "x")}, wanted{"a.two": "a.one has another domain"}},
		"a prefix is no match":      {[]Entry{bmc("a1", "x")}, wanted{"a10": "neither"}},
		"one BMC by two protocols":  {[]Entry{bmc("a", "x"), blade("b", "1")}, wanted{"a": "given for b too", "b": "given for a too"}},
		"blades of one chassis":     {[]Entry{blade("a", "1"), blade("b", "2")}, wanted{"a": "x/1$", "b": "x/2$"}},
		"a BareMetalHost wins":      {[]Entry{bmc("a.dc", "x"), ours("A", "m")}, wanted{"a.dc": "^BareMetalHost m$"}},
		"one BareMetalHost for two": {[]Entry{ours("a", "m"), ours("b", "m")}, wanted{"a": "given for b", "b": "given for a"}},
	} {
		t.Run(name, func(t *testing.T) {
			var hosts []string
			for host := range test.wanted {
				hosts = append(hosts, host)
			}
			assigned := Assign(test.entries, hosts)
			for host, pattern := range test.wanted {
				NewWithT(t).Expect(assigned[host].machine()+assigned[host].Problem.Message).To(MatchRegexp(pattern), host)
			}
		})
	}
}
