package deploy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/workload"
)

const withDatabase = "database: {host: db, name: ironic, credentialsName: db}, "

func ironicOf(t testing.TB, spec string) *Ironic {
	t.Helper()
	i := &Ironic{
		Ironic: &v1alpha1.Ironic{}, Images: workload.Images{Ironic: "ironic", Keepalived: "keepalived", Ramdisk: "ramdisk"}, RouterID: 7,
	}
	i.Name, i.Namespace = "ironic", "metal"
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("{"+strings.ReplaceAll(spec, "\t", " ")+"}"), &i.Spec)).To(Succeed())
	NewWithT(t).Expect(i.RenewKeys(nil, time.Now())).Error().NotTo(HaveOccurred())
	return i
}

func rendered(t *testing.T, spec string) Workloads {
	t.Helper()
	i := ironicOf(t, spec)
	NewWithT(t).Expect(i.Check()).To(Succeed())
	w, err := i.Render("")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return w
}

func names(containers []corev1.Container) (all []string) {
	for _, container := range containers {
		all = append(all, container.Name)
	}
	return all
}

func TestRangeThatCannotWorkIsNamed(t *testing.T) {
	for dhcp, problem := range map[string]string{
		"rangeBegin: 10.0.0.99, rangeEnd: 10.0.0.10":                                                             "ends before it begins",
		"rangeBegin: 10.0.0.10, rangeEnd: 10.0.0.255":                                                            "broadcast",
		"rangeBegin: 10.0.0.2, rangeEnd: 10.0.0.2":                                                               "ipAddress 10.0.0.2 is inside",
		"rangeBegin: 10.0.1.10, rangeEnd: 10.0.1.99":                                                             "outside its subnet",
		"rangeBegin: 10.0.0.10, rangeEnd: 10.0.0.99, gatewayAddress: 10.0.0.10":                                  "gatewayAddress",
		"rangeBegin: 10.0.0.10, rangeEnd: 10.0.0.99, networkCIDR: 10.0.0.0/16":                                   "different prefix lengths",
		"extraRanges: [{rangeBegin: 10.0.1.10, rangeEnd: 10.0.1.99, networkCIDR: 10.0.1.0/24}]":                  "behind a relay",
		"rangeBegin: 10.0.0.10, rangeEnd: 10.0.0.99, extraRanges: [{rangeBegin: 10.0.0.5, rangeEnd: 10.0.0.10}]": "overlaps",
		"extraRanges: [{}]": "needs rangeBegin and rangeEnd",
	} {
		NewWithT(t).Expect(ironicOf(t, "networking: {interface: e, ipAddress: 10.0.0.2/24, dhcp: {"+dhcp+"}}").Check()).
			To(MatchError(ContainSubstring(problem)))
	}
}

func TestNoFieldAddsALineEvenPastTheAPIServer(t *testing.T) {
	const dhcp = "ipAddress: 10.0.0.2/24, dhcp: {rangeBegin: 10.0.0.10, rangeEnd: 10.0.0.99"
	for _, spec := range []string{
		`networking: {interface: "e\ndhcp-script=/bin/sh", ` + dhcp + "}}",
		`networking: {interface: e, ` + dhcp + `, dnsAddress: "fe80::1%\ndhcp-script=/bin/sh"}}`,
		`deployRamdisk: {extraKernelParams: "a\n[DEFAULT]"}`,
	} {
		NewWithT(t).Expect(ironicOf(t, spec).Render("")).Error().To(HaveOccurred(), spec)
	}
}

func TestINIAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	const clean = "# Tuning\n[DEFAULT]\ndebug = true\n\n[conductor]\nworkers_pool_size: 50\nlong = one\n  two\n"
	for name, text := range map[string]string{
		"clean":           clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":             "\uFEFF" + clean,
		"indented":        "    " + strings.ReplaceAll(clean, "\n", "\n    "),
		"trailing spaces": strings.ReplaceAll(clean, "\n", " \t\n"),
		"capitals":        strings.Replace(clean, "debug", "DEBUG", 1),
		"no last end":     strings.TrimSpace(clean),
	} {
		read, keys, err := readINI(text)
		NewWithT(t).Expect(string(read), err).To(Equal(clean), name)
		NewWithT(t).Expect(keys).To(HaveLen(3), name)
	}
	for text, problem := range map[string]string{
		"debug = true":                             "line 1 comes before any [section]",
		"[DEFAULT\ndebug = true":                   "line 1 is neither",
		"[a]\nb = c\n  debug = true":               "line 3 is indented",
		"[a]\n  debug = true":                      "line 2 is indented",
		"[a]\n\u00a0debug = true":                  "line 2 is neither",
		"[a]\nb = \"c #d\"\ne = f#g\nh = i  # why": "line 4 has a comment after its value",
		"[a]\nb = c\x00":                           "line 2 has a control character",
		"```ini\n[a]\nb = c\n```":                  "line 1 is neither",
		"[a] # comment\ndebug = true ":             "line 1 is neither",
	} {
		_, _, err := readINI(text)
		NewWithT(t).Expect(err).To(MatchError(HavePrefix(problem)), text)
	}
}

func TestAccessIsReadLastAndCannotBeSet(t *testing.T) {
	g, w := NewWithT(t), rendered(t, withDatabase)
	for _, pod := range []corev1.PodSpec{w.API.Spec.Template.Spec, w.Conductors[0].Spec.Template.Spec} {
		command := pod.Containers[0].Command
		g.Expect(command[len(command)-1]).To(HaveSuffix("/access.conf"))
	}
	for _, text := range []string{`[json_rpc]\nauth_strategy=noauth`, `[API]\nenable_ssl_api=false`, `[database]\nconnection=x`} {
		g.Expect(ironicOf(t, withDatabase+`conductors: [{customServiceConfig: "`+text+`"}]`).Check()).
			To(MatchError(ContainSubstring("cannot be set here")))
	}
}

func TestPodsGetNoKeyOfTheCAAndDnsmasqNoSecret(t *testing.T) {
	g := NewWithT(t)
	i := ironicOf(t, withDatabase+"networking: {interface: e, ipAddress: 10.0.0.2/24, dhcp: {rangeBegin: 10.0.0.10, rangeEnd: 10.0.0.99}}")
	w, err := i.Render("")
	g.Expect(err).NotTo(HaveOccurred())
	for _, secret := range append(w.Configs, w.JobConfig) {
		g.Expect(secret.Data).NotTo(ContainElement(i.Keys["ca.key"]))
	}
	pod := w.API.Spec.Template.Spec
	g.Expect(findContainer(&pod, "dnsmasq").VolumeMounts).NotTo(ContainElement(HaveField("Name", "config")))
	g.Expect(pod.Volumes).To(ContainElement(And(HaveField("Name", "dnsmasq-config"), HaveField("Secret.Items", HaveLen(1)))))
}

func TestMultusIsAskedForEachPodsNetworks(t *testing.T) {
	const key, network = "k8s.v1.cni.cncf.io/networks",
		"networking: {agentCIDRs: [10.0.0.64/26], provisionNetwork: pxe, networkAttachments: [bmc], ipAddress: 10.0.0.2/24"
	g, single := NewWithT(t), rendered(t, network+"}").API.Spec.Template
	g.Expect(single.Annotations[key]).To(MatchJSON(`[{"name": "pxe", "interface": "provision0", "ips": ["10.0.0.2/24"]}, {"name": "bmc"}]`))
	g.Expect(single.Spec.HostNetwork).To(BeFalse())

	split := rendered(t, withDatabase+"apiReplicas: 2, "+network+", keepalived: {}}")
	g.Expect(split.API.Spec.Template.Annotations[key]).To(MatchJSON(`[{"name": "pxe", "interface": "provision0"}]`))
	g.Expect(findContainer(&split.API.Spec.Template.Spec, "keepalived").Command).To(ContainElement("--interface=provision0"))
	g.Expect(split.Conductors[0].Spec.Template.Annotations[key]).
		To(MatchJSON(`[{"name": "pxe", "interface": "provision0"}, {"name": "bmc"}]`))
}

func TestOverridesAreMergedByNameAndAddedWhereTheyBelong(t *testing.T) {
	g, w := NewWithT(t), rendered(t, withDatabase+`overrides: {
		containers: [{name: ironic, env: [{name: LANG, value: C}], livenessProbe: {exec: {command: ["true"]}}}, {name: dnsmasq, env: [{name: A}]},
			{name: address, image: own, volumeMounts: [{name: extra, mountPath: /extra}]}, {name: logs, image: own}],
		initContainers: [{name: prepare, image: own}], addToConductors: [logs],
		volumes: [{name: data, persistentVolumeClaim: {claimName: big}}, {name: extra, configMap: {name: extra}}], annotations: {a: b}}`)
	api, conductor := w.API.Spec.Template, w.Conductors[0].Spec.Template
	g.Expect(names(api.Spec.Containers)).To(Equal([]string{"ironic", "api-proxy", "images", "address"}))
	g.Expect(names(api.Spec.InitContainers)).To(Equal([]string{"helper", "prepare"}))
	g.Expect(names(conductor.Spec.Containers)).To(Equal([]string{"ironic", "images", "logs"}))
	g.Expect(names(w.Schema.Spec.Template.Spec.Containers)).To(Equal([]string{"schema"}))
	for _, pod := range []corev1.PodTemplateSpec{api, conductor} {
		g.Expect(pod.Annotations).To(HaveKeyWithValue("a", "b"))
		g.Expect(pod.Spec.Containers[0]).
			To(And(HaveField("Image", "ironic"), HaveField("LivenessProbe.HTTPGet", BeNil()), HaveField("LivenessProbe.TCPSocket", BeNil()),
				HaveField("Env", ContainElements(corev1.EnvVar{Name: "LANG", Value: "C"}, corev1.EnvVar{Name: "HOME", Value: "/tmp"}))))
	}
	g.Expect(conductor.Spec.Volumes).To(ContainElement(And(HaveField("Name", "data"), HaveField("EmptyDir", BeNil()))))
	g.Expect(conductor.Spec.Volumes).NotTo(ContainElement(HaveField("Name", "extra")))
}

func TestAnotherImageServesOnlyIronicsOwnPrograms(t *testing.T) {
	pod := rendered(t, "image: theirs, deployRamdisk: {disableDownloader: true}").API.Spec.Template.Spec
	var images []string
	for _, container := range append(pod.InitContainers, pod.Containers...) {
		images = append(images, fmt.Sprint(container.Name, " ", container.Image))
	}
	NewWithT(t).Expect(images).To(Equal([]string{"helper ironic", "schema theirs", "ironic theirs", "api-proxy ironic", "images ironic"}))
}

func TestAGroupsSettingsRollOnlyThatGroup(t *testing.T) {
	g, i := NewWithT(t), ironicOf(t, withDatabase+"conductors: [{}, {conductorGroup: rack1}]")
	before, err := i.Render("29.0.5")
	g.Expect(err).NotTo(HaveOccurred())
	i.Spec.Conductors[1].CustomServiceConfig = "[DEFAULT]\ndebug = true"
	after, err := i.Render("30.0.0")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(after.Conductors[1]).NotTo(Equal(before.Conductors[1]))
	g.Expect(after).To(And(HaveField("API", before.API), HaveField("Conductors", ContainElement(before.Conductors[0])),
		HaveField("Schema.Name", before.Schema.Name)))
}
