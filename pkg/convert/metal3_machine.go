package convert

import (
	"cmp"
	"slices"
	"strings"
)

var cleaningModes = map[string]string{"metadata": "Metadata", "disabled": "None"}

var imageRules = rules{{from: "diskFormat", to: "format"}}

var metal3MachineRules = slices.Concat(imageRules.under("image", "image"), rules{
	{from: "automatedCleaningMode", to: "automatedCleaningMode", words: cleaningModes},
	{from: "hostSelector.matchExpressions.*.operator", to: "hostSelector.matchExpressions.*.operator", words: map[string]string{
		"=": "In", "==": "In", "in": "In", "!=": "NotIn", "notin": "NotIn", "exists": "Exists", "!": "DoesNotExist",
	}},
	// Ours of these names hold the data, and Metal3's name a Secret.
	{from: "metaData"},
	{from: "networkData"},
}).into("bareMetal")

var metal3ClusterRules = rules{{from: "controlPlaneEndpoint", to: "controlPlaneEndpoint"}, {}}

func convertMetal3Cluster(d *document) {
	if !d.leaveToTopology() {
		metal3ClusterSpec(d.at("spec"), d.become("IronstackCluster").at("spec").open())
	}
}

func metal3ClusterSpec(from field, to place) {
	dropBlankEndpoint(from)
	from.at("noCloudProvider").leaveOut("the kubelet gives a Node its provider ID", "true")
	from.at("cloudProviderEnabled").leaveOut("the kubelet gives a Node its provider ID", "false")
	to.at("controlPlaneEndpoint").carry(from.at("controlPlaneEndpoint"), nil)
	for name, domain := range from.at("failureDomains").entries() {
		if domain.at("controlPlane").decide(false) {
			to.at("bareMetal.controlPlaneFailureDomains").next().setText(name)
		}
	}
	for _, domain := range from.at("failureDomains").items() {
		if name := domain.at("name").take(); domain.at("controlPlane").decide(false) {
			to.at("bareMetal.controlPlaneFailureDomains").next().setText(name)
		}
	}
}

func metal3MachineSpec(from field, to place) {
	d := from.document
	for _, expression := range from.at("hostSelector.matchExpressions").items() {
		if operator := expression.at("operator"); slices.Contains([]string{"gt", "lt"}, strings.ToLower(operator.text())) {
			operator.refuse("a label selector cannot compare numbers: list the values, or use requirements")
		}
	}
	warnOfPlainChecksum(from.at("image"))
	to.carry(from, metal3MachineRules)
	if reuse := d.at("spec.nodeReuse"); reuse.is(false) {
		reuse.drop()
	} else {
		to.at("bareMetal.reuseHost").copy(reuse)
	}
	if reference := from.at("dataTemplate"); !reference.isEmpty() {
		namespace := cmp.Or(reference.at("namespace").text(), d.namespace)
		template := cmp.Or(d.run.named[identity{dataTemplateKind, namespace, reference.at("name").text()}],
			d.neighbour(dataTemplateKind, reference.at("name").text()))
		if template != nil {
			reference.drop()
			if d.borrow(template.at("spec").node) {
				carryDataTemplate(template, to.at("bareMetal"))
			}
		} else {
			reference.lose("import the Metal3DataTemplate %s along with it", reference.at("name").text())
		}
	}
}

func warnOfPlainChecksum(image field) {
	if checksum := image.at("checksum"); strings.HasPrefix(checksum.text(), "http://") {
		checksum.warn("is a plain http URL, with which nothing is deployed: give the checksum itself, or an https URL")
	}
}

func metal3RemediationSpec(from field, to place) {
	from.at("strategy.type").dropIf("Reboot")
	to.at("maxReboots").copy(from.at("strategy.retryLimit"))
	to.at("bootTimeout").copy(from.at("strategy.timeout"))
	to.at("bootTimeout").setSeconds(from.at("strategy.timeoutSeconds"))
}

// setSeconds makes a duration of a number.
func (p place) setSeconds(from field) {
	if seconds := from.take(); seconds != "" {
		p.setText(seconds + "s")
	}
}
