package convert

import (
	"cmp"
	"net"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/yamlfile"
)

const (
	detachedAnnotation = "baremetalhost.metal3.io/detached"
	// statusAnnotation carries a host's status through a move or a backup.
	statusAnnotation = "baremetalhost.metal3.io/status"
)

var hostRules = rules{
	{from: "automatedCleaningMode", to: "automatedCleaningMode", words: cleaningModes},
	{from: "inspectionMode", to: "inspection", words: map[string]string{"agent": "InBand", "fast": "Redfish", "disabled": "None"}},
	{from: "online"},
}

// metal3Host is a BareMetalHost on its way.
type metal3Host struct {
	*document
	spec, status field
	to           place
}

func convertHost(d *document) {
	h := metal3Host{document: d, spec: d.at("spec"), status: hostStatus(d)}
	// Metal3 labels a host with the cluster that has claimed it, whose pause would reach it here.
	d.at("metadata.labels").key(clusterv1.ClusterNameLabel).drop()
	domain := d.at("metadata.labels").key(infrastructure + "/failure-domain")
	domain.drop()
	h.to = d.become("BareMetalHost")
	h.to.at("metadata.labels").key(v1alpha1.FailureDomainLabel).copy(domain)
	d.referToIronic(h.to.at("spec.ironicRef"))
	h.carrySettings()
	h.carryAnnotations()
	h.carryRootDevice()
	h.carryHardware()
	h.carrySystem()
	if h.isKnown() {
		d.run.steps.releaseHost(d, h.annotation(detachedAnnotation).node != nil)
	}
}

func hostStatus(d *document) field {
	saved := d.at("metadata.annotations").key(statusAnnotation)
	saved.drop()
	if !saved.exists() || !d.at("status").isZero() {
		return d.at("status")
	}
	status := field{d, d.parseEmbedded(saved.text()), saved.path}
	if !status.isMapping() && !d.run.isStopped() {
		saved.refuse("is not a status in JSON, so it is not known whether the host runs a system")
	}
	return status
}

// isKnown reports whether Metal3 has met the host.
func (h metal3Host) isKnown() bool { return h.isLive() || !h.status.isZero() }

func (h metal3Host) annotation(key string) field { return h.at("metadata.annotations").key(key) }

func (h metal3Host) annotate(key, value string) {
	h.to.at("metadata.annotations").key(key).setText(value)
}

func (h metal3Host) carrySettings() {
	if h.spec.at("rootDeviceHints").isEmpty() {
		h.spec.at("rootDeviceHints").drop()
	}
	// Metal3 writes its default into every host, so it is nobody's choice.
	if mode := h.spec.at("automatedCleaningMode"); mode.text() == "metadata" {
		mode.drop()
		mode.warn("is left out, so a release erases only the root disk; set Metadata to erase all local disks, as Metal3 does")
	}
	h.spec.at("disablePowerOff").dropIf("false")
	h.to.at("spec").carry(h.spec, hostRules)
	h.to.at("metadata.annotations").key("kubernetes.io/description").copy(h.spec.at("description"))
}

func (h metal3Host) carryAnnotations() {
	has := func(key string) bool {
		h.annotation(key).drop()
		return h.annotation(key).node != nil
	}
	if has(detachedAnnotation) {
		h.to.at("spec.detached").set(boolean(true))
		h.annotation(detachedAnnotation).warn("the host is detached here too: remove spec.detached when Ironstack is to manage it")
	}
	if has("baremetalhost.metal3.io/paused") {
		h.annotate(clusterv1.PausedAnnotation, "true")
	}
	if has("capi.metal3.io/unhealthy") {
		h.to.at("spec.maintenance").set(boolean(true))
	}
	if has("inspect.metal3.io") && h.annotation("inspect.metal3.io").text() == "disabled" {
		h.to.at("spec.inspection").setText(string(v1alpha1.InspectionNone))
	}
	// These say something by being there, with no value.
	for key, value := range h.at("metadata.annotations").entries() {
		if domain, _, _ := strings.Cut(key, "/"); isPeers(domain) && !value.isUsed() {
			value.lose("has no counterpart")
		}
	}
}

// carryRootDevice keeps the disk that Metal3 would pick. Without hints Ironstack picks the smallest, which may hold data.
func (h metal3Host) carryRootDevice() {
	hints, profile, used := h.to.at("spec.rootDeviceHints"), h.spec.at("hardwareProfile"), h.status.at("provisioning.rootDeviceHints")
	switch device := map[string]string{"": "/dev/sda", "unknown": "/dev/sda", "libvirt": "/dev/vda"}[profile.text()]; {
	case hints.exists(), profile.text() == "empty", h.spec.at("externallyProvisioned").is(true):
	case !used.isEmpty():
		hints.carry(used, nil)
	case device != "":
		hints.at("deviceName").setText(device)
	default:
		profile.refuse("set rootDeviceHints to the disk that this profile picks")
	}
	profile.drop()
}

// carryHardware spares the host an inspection, which an adopted one would never get.
func (h metal3Host) carryHardware() {
	from, to := h.status.at("hardware"), h.to.at("spec.hardware")
	if from.isEmpty() {
		return
	}
	to.carry(from, rules{{from: "nics"}})
	// Metal3 lists a NIC once for each of its IP addresses.
	seen := map[string]bool{}
	for _, nic := range from.at("nics").items() {
		name := nic.at("name").text() + " " + nic.at("mac").text()
		if mac, err := net.ParseMAC(nic.at("mac").text()); err == nil && len(mac) == 6 && !seen[name] {
			to.at("nics").next().carry(nic, nil)
			seen[name] = true
		}
	}
}

// carrySystem makes a server of what the host runs, or is to run.
func (h metal3Host) carrySystem() {
	state, online := h.status.at("provisioning.state"), h.spec.at("online")
	wantsSystem := !h.spec.at("image").isEmpty() || !h.spec.at("customDeploy").isEmpty()
	switch {
	case h.spec.at("externallyProvisioned").is(true):
		h.to.at("spec.online").copy(online)
	case state.text() == "provisioned":
		h.adopt()
	case h.isKnown() && (wantsSystem || !slices.Contains([]string{"available", "ready"}, state.text())):
		state.refuse("is %q, so the host may change before Metal3 lets go: wait until it is provisioned or available, or leave it out",
			state.text())
	case !h.spec.at("image").isEmpty():
		h.deploy()
	default:
		h.to.at("spec.online").copy(online)
		if h.status.at("poweredOn").is(true) || online.is(true) {
			online.warn("a host that is found on is Occupied until you consent to its use: switch it off first")
		}
	}
}

func (h metal3Host) addServer() place {
	server := h.addBeside(v1alpha1.GroupVersion.String(), "BareMetalServer", h.name).at("spec")
	server.at("hostName").setText(h.name)
	if online := h.spec.at("online"); online.exists() {
		server.at("power").setText(map[bool]string{true: "Running", false: "Stopped"}[online.decide(true)])
	}
	return server
}

func (h metal3Host) adopt() {
	// This protects the system even if the host is off.
	h.annotate(v1alpha1.StateAnnotation, string(v1alpha1.HostOccupied))
	adoption := h.addServer().at("adopt").open()
	if consumer := h.spec.at("consumerRef"); !consumer.isEmpty() {
		kind, name := consumer.at("kind").text(), consumer.at("name").text()
		machine := h.run.named[identity{infrastructureKind(kind), cmp.Or(consumer.at("namespace").text(), h.namespace), name}]
		if machine != nil && h.borrow(machine.at("spec.providerID").node) {
			adoption.at("providerID").copy(machine.at("spec.providerID"))
		}
		consumer.warn("%s %s loses its host, which goes on running; "+
			"once that machine is gone, delete the BareMetalServer and consent to the host's reuse", kind, name)
	}
	// These describe a deployment that is over.
	for _, key := range []string{"image", "customDeploy", "userData", "networkData", "metaData", "consumerRef"} {
		h.spec.at(key).drop()
	}
}

func (h metal3Host) deploy() {
	server := h.addServer()
	warnOfPlainChecksum(h.spec.at("image"))
	server.at("image").carry(h.spec.at("image"), imageRules)
	if userData := h.spec.at("userData"); !userData.isEmpty() {
		userData.at("namespace").dropIf(h.namespace)
		server.at("userDataRef.name").copy(userData.at("name"))
		giveUserDataItsKey(userData, h.neighbour(secretKind, userData.at("name").text()))
	}
	// Metal3 may have deployed this manifest long ago. A host that is on protects itself.
	if !h.spec.at("online").is(true) {
		h.annotate(v1alpha1.StateAnnotation, string(v1alpha1.HostOccupied))
	}
	h.warn("has no status, so its server is a new deployment, which waits for consent if the host is on, " +
		"holds anything or is not online; to adopt what it runs, import what kubectl get -o yaml prints")
}

func giveUserDataItsKey(reference field, secret *document) {
	if secret == nil {
		reference.warn("the Secret must have the user data under the key value")
		return
	}
	for _, data := range []field{secret.at("data"), secret.at("stringData")} {
		if data.at("userData").exists() && !secret.at("data.value").exists() && !secret.at("stringData.value").exists() {
			data.node.Content = append(data.node.Content, text("value"), yamlfile.Clone(data.at("userData").node))
		}
	}
}
