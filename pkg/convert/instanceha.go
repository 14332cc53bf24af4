package convert

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ironstack/ironstack/pkg/fence"
)

// settingsKind stands for a config.yaml that is given as it is.
var settingsKind = schema.GroupKind{Kind: "config.yaml"}

func convertInstanceHA(d *document) {
	from, to := d.at("spec"), d.become("InstanceHA").at("spec")
	d.carryAdmin(to.at("identityRef"))
	to.at("fencingSecret").setText(cmp.Or(from.at("fencingSecret").take(), "fencing-secret"))
	to.at("caBundleSecretName").copy(from.at("caBundleSecretName"))
	to.at("dedicated.networkAttachments").copy(from.at("networkAttachments"))
	to.at("dedicated.nodeSelector").copy(from.at("nodeSelector"))
	if from.at("disabled").decide(false) {
		to.at("dryRun").set(boolean(true))
	}
	port := either(from, "instanceHAKdumpPort", "instanceHaKdumpPort")
	carrySettings(d.findSettings(), to)
	if to.at("dedicated.kdump").exists() {
		to.at("dedicated.kdump.port").copy(port)
	}
	port.leaveOut("CHECK_KDUMP is off", "7410")
	if !to.at("evacuable").exists() {
		d.warn("no TAGGED_ setting is true, so every host and instance is protected, with a tag or without")
	}
	to.at("evacuation.rebuild").set(boolean(true))
	d.warn("spec.evacuation.rebuild is set, because the operator rebuilds an instance without its local disks, which are then lost: " +
		"remove it to leave such instances on their host until that is back, and set spec.sharedStorage if those disks are on Ceph or NFS")
	secret := d.neighbour(secretKind, to.at("fencingSecret").text())
	if secret == nil {
		d.warn("the Secret %s is not in the input; in its fencing.yaml, a Redfish entry with no tls and an ipport other than 80 is %s",
			to.at("fencingSecret").text(), nowTLS)
	}
	d.carryFencing(secret, to)
	d.run.steps.stop(d)
}

// contentOf returns a key of a ConfigMap or a Secret, which may be nil.
func (d *document) contentOf(key string) (content string, at field) {
	if d == nil {
		return "", at
	}
	at = d.at("stringData").key(key)
	if at.exists() {
		return at.text(), at
	}
	at = d.at("data").key(key)
	if d.kind != secretKind {
		return at.text(), at
	}
	decoded, err := base64.StdEncoding.DecodeString(at.text())
	if err != nil {
		return "", at
	}
	return string(decoded), at
}

// borrowContent returns a key of another document, which may be nil.
func (d *document) borrowContent(holder *document, key string) (content string, at field) {
	content, at = holder.contentOf(key)
	d.borrowSize(0, len(at.text()))
	return content, at
}

// carryAdmin joins the operators' ConfigMap and Secret into the one Secret that Ironstack reads.
func (d *document) carryAdmin(to place) {
	from, name := d.at("spec"), d.name+"-admin"
	to.at("name").setText(name)
	to.at("cloudName").setText(cmp.Or(from.at("openStackCloud").take(), "default"))
	public := cmp.Or(from.at("openStackConfigMap").take(), "openstack-config")
	private := cmp.Or(from.at("openStackConfigSecret").take(), "openstack-config-secret")
	clouds, _ := d.borrowContent(d.neighbour(configMapKind, public), "clouds.yaml")
	secure, _ := d.borrowContent(d.neighbour(secretKind, private), "secure.yaml")
	if clouds == "" || secure == "" || d.run.variables.areIn(clouds+secure) {
		d.warn("create the Secret %s, with clouds.yaml of the ConfigMap %s and secure.yaml of the Secret %s; "+
			"or import both along with it", name, public, private)
		return
	}
	secret := d.addBeside("v1", "Secret", name)
	secret.at("data").key("clouds.yaml").setData(clouds)
	secret.at("data").key("secure.yaml").setData(secure)
}

// findSettings returns the mapping config, which is absent if the input lacks it.
func (d *document) findSettings() field {
	reference := either(d.at("spec"), "instanceHAConfigMap", "instanceHaConfigMap")
	if holder := d.neighbour(configMapKind, cmp.Or(reference.take(), "instanceha-config")); holder != nil {
		content, at := d.borrowContent(holder, "config.yaml")
		root := d.parseEmbedded(content)
		if root == nil {
			if !d.run.isStopped() {
				at.refuse("is not one document of valid YAML")
			}
			return at.key("config")
		}
		// From here on it is part of its ConfigMap, so that what is left of it is reported.
		renumber(root, at.node)
		*at.node = *root
		holder.absorb()
		return at.at("config").enter()
	}
	if bare := d.run.named[identity{kind: settingsKind}]; bare != nil && d.borrow(bare.node) {
		bare.absorb()
		return bare.at("config").enter()
	}
	if reference.exists() {
		reference.lose("import the ConfigMap %s, or its config.yaml, along with it", reference.text())
	}
	return reference.key("config")
}

// renumber gives the nodes of a file the lines that they have in the scalar that holds it.
func renumber(node, scalar *yaml.Node) {
	if scalar.Style == yaml.LiteralStyle {
		node.Line += scalar.Line
	} else {
		node.Line = scalar.Line
	}
	for _, each := range node.Content {
		renumber(each, scalar)
	}
}

// setting is a key of config.yaml and its place here.
type setting struct{ key, to string }

func carrySettings(from field, to place) {
	for _, each := range []setting{
		{"DELTA", "staleAfter"}, {"POLL", "pollInterval"}, {"FENCING_TIMEOUT", "fencingTimeout"}, {"DELAY", "evacuation.delay"},
		{"EVACUATION_TIMEOUT", "evacuation.timeout"},
	} {
		to.at(each.to).setSeconds(from.key(each.key))
	}
	for _, each := range []setting{
		{"THRESHOLD", "thresholdPercent"}, {"MAX_HOSTS_PER_CYCLE", "maxConcurrentHosts"}, {"WORKERS", "evacuation.workers"},
		{"EVACUATION_RETRIES", "evacuation.retries"},
	} {
		if number := from.key(each.key).take(); number != "" {
			to.at(each.to).set(plain(number))
		}
	}
	for _, each := range []setting{
		{"DISABLED", "dryRun"}, {"RESERVED_HOSTS", "reservedHosts"}, {"LEAVE_DISABLED", "leaveDisabled"},
		{"ORCHESTRATED_RESTART", "evacuation.restartPriority"},
		{"TAGGED_FLAVORS", "evacuable.flavors"}, {"TAGGED_IMAGES", "evacuable.images"}, {"TAGGED_AGGREGATES", "evacuable.aggregates"},
	} {
		if from.key(each.key).decide(false) {
			to.at(each.to).set(boolean(true))
		}
	}
	if !from.key("SSL_VERIFY").decide(true) {
		to.at("disableCertificateVerification").set(boolean(true))
	}
	if tag := from.key("EVACUABLE_TAG").take(); to.at("evacuable").exists() {
		to.at("evacuable.tag").setText(cmp.Or(tag, "evacuable"))
		from.warn("if nothing has the tag %s, nothing is evacuated: remove spec.evacuable to protect everything", cmp.Or(tag, "evacuable"))
	}
	if from.key("CHECK_KDUMP").decide(false) {
		to.at("dedicated.kdump").open().at("timeout").setSeconds(from.key("KDUMP_TIMEOUT"))
	}
	from.key("KDUMP_TIMEOUT").leaveOut("CHECK_KDUMP is off", "30")
	if smart := from.key("SMART_EVACUATION"); smart.is(true) {
		smart.drop()
	} else {
		smart.leaveOut("migrations are always followed")
	}
	from.key("LOGLEVEL").dropIf("info")
	for _, key := range []string{"FORCE_ENABLE", "FORCE_RESERVED_HOST_EVACUATION"} {
		if from.key(key).is(false) {
			from.key(key).drop()
		}
	}
	carrySkipped(from.key("SKIP_SERVERS_WITH_NAME"), to.at("skipInstanceNames"))
	fitPollInterval(from, to)
}

func carrySkipped(from field, to place) {
	if !from.document.borrowSize(strings.Count(from.text(), ","), 0) {
		return
	}
	names := strings.Split(from.take(), ",")
	for _, item := range from.items() {
		names = append(names, item.take())
	}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name != "" {
			to.next().setText(name)
		}
	}
	if to.exists() {
		from.warn("names are now matched exactly")
	}
}

// fitPollInterval keeps two listings within staleAfter, which the operator's defaults do not.
func fitPollInterval(from field, to place) {
	stale, staleErr := strconv.ParseFloat(cmp.Or(from.key("DELTA").text(), "30"), 64)
	poll, pollErr := strconv.ParseFloat(cmp.Or(from.key("POLL").text(), "10"), 64)
	if staleErr == nil && pollErr == nil && poll > stale/2 {
		to.at("pollInterval").setText(strconv.FormatFloat(stale/2, 'f', -1, 64) + "s")
		from.key("POLL").warn("is cut to half of DELTA, the most that pollInterval can be")
	}
}

const nowTLS = `now reached by HTTPS, where the operator used plain HTTP: give the entry tls: "false" if its BMC speaks nothing else`

// carryFencing sees to the entries of fencing.yaml that Ironstack does not take as the operator does.
func (d *document) carryFencing(secret *document, to place) {
	if secret == nil {
		return
	}
	content, at := d.borrowContent(secret, "fencing.yaml")
	var secured []string
	for host, entry := range (field{secret, d.parseEmbedded(content), at.path}).at("FencingConfig").entries() {
		switch agent := strings.ToLower(entry.at("agent").text()); {
		case agent == "noop":
			at.warn("%s has the agent noop, and is not evacuated unless you set spec.allowNoopFencing", host)
		case slices.Contains([]string{"bmh", "fence_metal3"}, agent):
			name, listed := cmp.Or(entry.at("host").text(), host), to.at("bareMetalHosts").next()
			listed.at("computeHost").setText(host)
			listed.at("name").setText(name)
			at.warn("%s is now fenced through Ironstack's BareMetalHost %s, which must be in this namespace", host, name)
		case strings.HasSuffix(agent, "redfish") && gainsTLS(entry):
			secured = append(secured, host)
		}
	}
	if secured != nil {
		at.warn("%s: %s", strings.Join(secured, ", "), nowTLS)
	}
}

// gainsTLS knows that the operator takes nothing but the word true for HTTPS.
func gainsTLS(entry field) bool {
	setting := entry.at("tls").text()
	here, _ := fence.UsesTLS(setting, entry.at("ipport").text())
	return here && !strings.EqualFold(setting, "true")
}
