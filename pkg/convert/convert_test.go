package convert

import (
	"flag"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var update = flag.Bool("update", false, "write testdata/want anew, to be read before it is committed")

func samples(t testing.TB) (files []File) {
	t.Helper()
	names, _ := filepath.Glob("testdata/*.*")
	for _, name := range names {
		data, err := os.ReadFile(name)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		files = append(files, File{filepath.Base(name), data})
	}
	NewWithT(t).Expect(files).NotTo(BeEmpty())
	return files
}

var sampleOptions = Options{IronicAddress: netip.MustParsePrefix("192.0.2.2/24")}

func notesOf(result Result) string {
	var notes strings.Builder
	for _, note := range result.Warnings {
		fmt.Fprintln(&notes, "Warning:", note)
	}
	for _, note := range result.Losses {
		fmt.Fprintln(&notes, "Lost:", note)
	}
	return notes.String() + result.Steps
}

func TestSamplesConvert(t *testing.T) {
	for _, file := range samples(t) {
		t.Run(file.Name, func(t *testing.T) {
			g, want := NewWithT(t), "testdata/want/"+strings.TrimSuffix(file.Name, filepath.Ext(file.Name))
			result, err := Convert([]File{file}, sampleOptions)
			g.Expect(err).NotTo(HaveOccurred())
			for name, got := range map[string]string{want + ".yaml": string(result.Manifests), want + ".txt": notesOf(result)} {
				if *update {
					g.Expect(os.WriteFile(name, []byte(got), 0o644)).To(Succeed())
				}
				g.Expect(os.ReadFile(name)).To(BeEquivalentTo(got), name)
			}

			again, err := Convert([]File{{"again.yaml", result.Manifests}}, Options{})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(again).To(Equal(Result{Manifests: result.Manifests}), "what is converted passes through")

			windows := "\ufeff" + strings.ReplaceAll(string(file.Data), "\n", "\r\n")
			g.Expect(Convert([]File{{file.Name, []byte(windows)}}, sampleOptions)).To(Equal(result))
		})
	}
}

// peer returns a manifest with the fields that follow its kind.
func peer(apiVersion, kind, fields string) string {
	if !strings.Contains(fields, "metadata:") {
		fields = "metadata: {name: x}\n" + fields
	}
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\n%s\n", apiVersion, kind, fields)
}

func host(spec, rest string) string {
	return peer("metal3.io/v1alpha1", "BareMetalHost",
		`spec: {bmc: {address: bmc, credentialsName: c}, bootMACAddress: "00:00:5e:00:53:01", `+spec+"}\n"+rest)
}

func server(spec, rest string) string {
	return peer(infrastructure+"/v1alpha1", "OpenStackServer",
		"spec: {identityRef: {name: c, cloudName: c}, flavor: f, ports: [{network: {filter: {name: net}}}], "+spec+"}\n"+rest)
}

func cluster(spec string) string {
	return peer(infrastructure+"/v1beta1", "OpenStackCluster",
		"spec: {identityRef: {name: c, cloudName: c}, network: {filter: {name: net}}, "+spec+"}")
}

func group(namespace string) string {
	return peer("redhatcop.redhat.io/v1alpha1",
		"KeepalivedGroup", "metadata: {name: edge, namespace: "+namespace+"}\nspec: {interface: eno1}")
}

const (
	someImage = "image: {filter: {name: debian}}"
	diskImage = `image: {url: "https://images.example/a", checksum: "https://images.example/sums"}`
)

func convertText(text string, options Options) (Result, error) {
	return Convert([]File{{"in.yaml", []byte(text)}}, options)
}

func TestWhatCannotBeConvertedIsRefusedWithItsPlace(t *testing.T) {
	for input, problem := range map[string]string{
		"":                   "in.yaml: has no object and no host",
		"just words":         "in.yaml:1: is not a Kubernetes object",
		"a:\n\tb: c":         "line 2 is indented with a tab",
		"kind: A\nkind: B":   "repeats a key",
		"PK\x03\x04":         "save the sheet as CSV",
		"config: {POLL: 45}": "no InstanceHA of the input takes",
		"apiVersion: v1\nkind: List\nitems: none": "in.yaml:3: items: is not a list",
		peer(infrastructure+"/v1alpha7", "OpenStackCluster",
			""): "in.yaml:2: OpenStackCluster x: apiVersion: only v1beta1 and v1beta2 can be read",
		server("image: {imageRef: {name: ${IMAGE}}}",
			""): "spec.image.imageRef: needs the OpenStack Resource Controller",
		server(someImage+", rootVolume: {sizeGiB: big}",
			""): "as Ironstack's OpenStackServer, spec.rootVolume.sizeGiB: must be of type integer",
		server(someImage,
			"status: {instanceState: BUILD, instanceID: a}"): "no finished instance for it (BUILD)",
		server(someImage,
			"metadata: {name: x, uid: u}"): "no finished instance for it (no state)",
		server(someImage,
			"metadata: {name: 'x; rm'}"): "metadata.name: a lowercase RFC 1123 subdomain",
		cluster(
			"disableExternalNetwork: ${OFF}"): "spec.disableExternalNetwork: must be true or false",
		host(diskImage,
			"status: {provisioning: {state: provisioning}}"): `is "provisioning", so the host may change`,
		host(diskImage,
			"status: {provisioning: {state: available}}"): `is "available", so the host may change`,
		host("", "status: {provisioning: {state: deprovisioning}}"):     `is "deprovisioning"`,
		host("", "metadata: {name: x, uid: u, deletionTimestamp: now}"): "is being deleted",
		host("", "metadata: {name: x, annotations: {"+statusAnnotation+
			": broken}}"): "not known whether the host runs a system",
		host("hardwareProfile: dell-raid", ""): "set rootDeviceHints",
		host(`image: {url: "https://images.example/a", checksum: d41d8cd98f00b204e9800998ecf8427e}`,
			""): "spec.image.checksum: must be a SHA-256",
		peer("ironic.metal3.io/v1alpha1", "Ironic", "spec: {networking: {interface: eno2}}"): "--ironic-address",
		peer("ironic.metal3.io/v1alpha1", "Ironic",
			`spec: {extraConfig: [{name: a, value: "b\n[api]\nc"}]}`): "is not one line of an INI file",
		group("a"):              "--allowed-cidrs",
		group("a") + group("b"): "would be the KeepalivedGroup edge, as would in.yaml:2",
	} {
		result, err := convertText(input, Options{})
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(problem)), input)
		NewWithT(t).Expect(result).To(BeZero())
	}
}

func TestNothingIsDroppedInSilence(t *testing.T) {
	for input, loss := range map[string]string{
		server(someImage+", future: false",
			""): "in.yaml:5: OpenStackServer x: spec.future: has no counterpart",
		server("image: {filter: {name: a, owner: b}}", ""):           "spec.image.filter.owner",
		server(someImage, "extra: 1"):                                "x: extra:",
		server(someImage, "metadata: {name: x, finalizers: [mine]}"): "metadata.finalizers",
		server(someImage,
			"${MORE}"): "in.yaml:6: OpenStackServer x: ${MORE} stands for whole lines",
		server(someImage+", ${KEYS}", ""): "spec.${KEYS}",
		cluster(
			"apiServerFixedIP: 10.0.0.9"): "spec.apiServerFixedIP: has no use",
		cluster(
			"disablePortSecurity: true"): "spec.disablePortSecurity: applies only to a managed network",
		host(diskImage+", networkData: {name: net}", ""):                                          "spec.networkData",
		host(diskImage+", userData: {name: boot, namespace: other}", ""):                          "spec.userData.namespace",
		host("customDeploy: {method: install}", ""):                                               "spec.customDeploy",
		peer("instanceha.openstack.org/v1beta1", "InstanceHa", "spec: {instanceHaConfigMap: ha}"): "import the ConfigMap ha",
		peer(infrastructure+"/v1beta1", "Metal3Machine",
			"spec: {"+diskImage+", dataTemplate: {name: nodes}}"): "import the Metal3DataTemplate nodes",
		peer(infrastructure+"/v1beta1", "Metal3Machine", "spec: {"+diskImage+", metaData: {name: secret}}"):   "spec.metaData",
		peer("v1", "Service", "metadata: {name: x, annotations: {"+keepalivedPrefix+"verbatimconfig: '{}'}}"): "verbatimconfig",
	} {
		result, err := convertText(input, Options{})
		NewWithT(t).Expect(err).NotTo(HaveOccurred(), input)
		NewWithT(t).Expect(result.Losses).To(ConsistOf(WithTransform(Note.String, ContainSubstring(loss))), input)
	}
}

func TestSettingThatHasNoUseIsNamedAndInATemplateLost(t *testing.T) {
	const ownEndpoint = "disableAPIServerFloatingIP: true, controlPlaneEndpoint: {host: api.example, port: 6443}, "
	for settings, named := range map[string]string{
		"networkMTU: 1400":                                                   "networkMTU",
		"managedNetwork: {mtu: 1400}":                                        "managedNetwork.mtu",
		"externalRouterIPs: [{fixedIP: 192.0.2.1}]":                          "externalRouterIPs",
		"managedRouter: {externalIPs: [{fixedIP: 192.0.2.1}]}":               "managedRouter.externalIPs",
		ownEndpoint + "apiServerFloatingIP: 192.0.2.1":                       "apiServerFloatingIP",
		ownEndpoint + "apiServerPort: 8443":                                  "apiServerPort",
		ownEndpoint + "apiServerLoadBalancer: {enabled: false, flavor: big}": "apiServerLoadBalancer.flavor",
	} {
		g := NewWithT(t)
		g.Expect(convertText(cluster(settings), Options{})).To(And(
			HaveField("Losses", BeEmpty()), HaveField("Warnings", ConsistOf(HaveField("Field", "spec."+named)))), settings)
		template := peer(infrastructure+"/v1beta1", "OpenStackClusterTemplate",
			"spec: {template: {spec: {identityRef: {name: c, cloudName: c}, network: {filter: {name: net}}, "+settings+"}}}")
		g.Expect(convertText(template, Options{})).
			To(HaveField("Losses", ConsistOf(HaveField("Field", "spec.template.spec."+named))), settings)
	}
}

func TestValueThatNeedsNoCounterpartIsNamed(t *testing.T) {
	for input, named := range map[string]string{
		peer("instanceha.openstack.org/v1beta1", "InstanceHa", "spec: {instanceHaKdumpPort: 7411}"):             "spec.instanceHaKdumpPort",
		peer("instanceha.openstack.org/v1beta1", "InstanceHa", "spec: {}") + "---\nconfig: {KDUMP_TIMEOUT: 90}": "config.KDUMP_TIMEOUT",
		peer("ironic.openstack.org/v1beta1", "Ironic", "spec: {standalone: true, serviceUser: metal}"):          "spec.serviceUser",
		peer(infrastructure+"/v1beta1", "Metal3Cluster",
			"spec: {cloudProviderEnabled: true}"): "spec.cloudProviderEnabled",
	} {
		NewWithT(t).Expect(convertText(input, Options{})).To(HaveField("Warnings", ContainElement(And(
			HaveField("Field", named), HaveField("Message", HavePrefix("is left out"))))), input)
	}
}

func TestHostThatMayHoldASystemIsNeverDeployedUnasked(t *testing.T) {
	g := NewWithT(t)
	for _, input := range []string{host(diskImage+", online: false", ""), host(diskImage, "")} {
		g.Expect(convertText(input, Options{})).To(HaveField("Manifests", ContainSubstring("/state: Occupied")), input)
	}
	g.Expect(convertText(host(diskImage+", online: true", "status: {provisioning: {state: provisioned}}"), Options{})).To(And(
		HaveField("Manifests", And(ContainSubstring("/state: Occupied"), ContainSubstring("adopt: {}"),
			Not(ContainSubstring("images.example")))),
		HaveField("Steps", MatchRegexp(`(?s)annotate.*wait.*delete`))))
}

func TestOtherDocumentsPassThroughAsTheyWereWritten(t *testing.T) {
	const written = `# Kept.
apiVersion:   v1
kind: ConfigMap
metadata: {name: ${NAME:=${OTHER}}, labels: {${LABELS}}}
data:
    script: |
        echo "${variable0v%"x"}" $${HOME} #${TAG}

${MORE_DATA}
`
	NewWithT(t).Expect(convertText(written, Options{})).To(Equal(Result{Manifests: []byte(written)}))
}

func TestPeersKindThatIsNotKnownIsNamed(t *testing.T) {
	for _, input := range []string{
		peer(infrastructure+"/v1beta1", "openstackcluster", ""), peer("metal3.io/v1alpha1", "HostFirmwareSettings", ""),
	} {
		NewWithT(t).Expect(convertText(input, Options{})).
			To(HaveField("Warnings", ConsistOf(HaveField("Message", "is not converted, and passes through"))), input)
	}
}

func TestFilesAreOneInput(t *testing.T) {
	g := NewWithT(t)
	result, err := Convert([]File{
		{
			"ha.json",
			[]byte(`{"apiVersion": "instanceha.openstack.org/v1beta1", "kind": "InstanceHaList", "items": [{"metadata": {"name": "ha"}, "spec": {}}]}`),
		},
		{"config.yaml", []byte("config:\n  DISABLED: 'true'\n  UNHEARD_OF: 1\n")},
	}, Options{})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(result.Manifests)).
		To(And(ContainSubstring("kind: InstanceHA\n"), ContainSubstring("dryRun: true"), Not(ContainSubstring("DISABLED"))))
	g.Expect(result.Losses).To(ConsistOf(Note{File: "config.yaml", Line: 3, Field: "config.UNHEARD_OF", Message: "has no counterpart"}))
}

func TestOptionsSupplyWhatThePeersLack(t *testing.T) {
	g := NewWithT(t)
	g.Expect(convertText(group("a"), Options{AllowedCIDRs: []netip.Prefix{netip.MustParsePrefix("192.0.2.0/25")}})).
		To(HaveField("Manifests", ContainSubstring("- 192.0.2.0/25")))
	g.Expect(convertText(host("", ""), Options{Ironic: "metal/shared"})).
		To(HaveField("Manifests", ContainSubstring("name: shared\n    namespace: metal\n")))
	g.Expect(convertText(host("", ""), Options{Namespace: "rack"})).Error().
		To(MatchError(ContainSubstring("--namespace is for a list of hosts")))
}

func FuzzConvert(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(file.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		result, err := Convert([]File{{"input", data}}, sampleOptions)
		if err != nil || len(result.Manifests) == 0 {
			return
		}
		NewWithT(t).Expect(Convert([]File{{"again.yaml", result.Manifests}}, sampleOptions)).Error().
			NotTo(HaveOccurred(), "the output can be read")
	})
}
