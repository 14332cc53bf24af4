package convert

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

var ofRunningMachines = []string{"Machine", "MachineSet", "KubeadmConfig", "IPAddressClaim", "IPAddress"}

// passThrough changes in a document of another's kind only what refers to a peer.
func (d *document) passThrough() {
	isLive := d.isLive()
	switch {
	case d.kind == settingsKind:
		d.refuse("is a config.yaml that no InstanceHA of the input takes")
	case d.kind == serviceKind:
		d.rewriteServiceAnnotations()
	case isPeers(d.kind.Group) || slices.Contains(peerGroups, d.kind.Group):
		d.warn("is not converted, and passes through")
	case !strings.HasSuffix("."+d.kind.Group, ".cluster.x-k8s.io") || d.belongsToTopology() && d.kind != coreKind("Cluster"):
	case d.at("spec.topology").exists():
		if isLive {
			d.warn("stays with the peer, because Cluster API cannot change the kinds of a running topology")
		}
	case isLive && slices.Contains(ofRunningMachines, d.kind.Kind):
		// Applied after the rollout, it would bring an old machine back.
		d.replaced = rewriteReferences(d.at("spec")) || rewriteProviderIDs(d.at("spec"))
		if d.replaced {
			d.leaveOut("it stays with the peer until a rollout replaces it")
		}
	default:
		d.rewriteClusterAPI(isLive)
	}
	if isLive {
		d.forgetCluster()
	}
}

func (d *document) rewriteClusterAPI(isLive bool) {
	isClass := d.kind == coreKind("ClusterClass")
	if isClass && d.checkNodes(d.node) {
		d.rewritePatches()
	}
	hasChanged := rewriteReferences(d.at("spec"))
	hasChanged = rewriteProviderIDs(d.at("spec")) || hasChanged
	switch {
	case hasChanged && !isLive && d.kind == coreKind("Cluster"):
		d.warn("has no status, so it is taken for a new cluster; for one that runs, import what kubectl get -o yaml prints")
	case !hasChanged || !isLive || d.kind.Kind == "MachineHealthCheck":
	case isClass:
		d.warn("Cluster API does not let a class change its kinds: apply it under a new name, for new clusters")
	case d.kind == coreKind("Cluster"):
		d.warn("is live: changing its templates rolls its Machines, and the peer must stay installed until the last old one is gone")
	default:
		d.warn("is live: changing its template rolls its Machines")
	}
}

// forgetCluster removes what would keep a document from being applied.
func (d *document) forgetCluster() {
	d.remove("status")
	for _, key := range serverMetadata {
		d.at("metadata").remove(key)
	}
	annotations := d.at("metadata.annotations")
	annotations.remove(corev1.LastAppliedConfigAnnotation)
	if annotations.isMapping() && len(annotations.node.Content) == 0 {
		d.at("metadata").remove("annotations")
	}
}

// peerKindOf returns the kind that a reference or a selector names, if that has a counterpart.
func peerKindOf(reference field) string {
	group, _, _ := strings.Cut(either(reference, "apiGroup", "apiVersion").text(), "/")
	if kind := reference.at("kind").text(); group == infrastructure && counterparts[kind] != "" {
		return kind
	}
	return ""
}

func rewriteReferences(f field) (hasChanged bool) {
	if f.node == nil || len(f.node.Content) == 0 {
		return false
	}
	if kind := peerKindOf(f); kind != "" {
		f.at("kind").rewrite(counterparts[kind])
		for key, value := range map[string]string{"apiGroup": v1alpha1.Group, "apiVersion": v1alpha1.GroupVersion.String()} {
			if f.at(key).exists() {
				f.at(key).rewrite(value)
			}
		}
		f.remove("uid")
		f.remove("resourceVersion")
		return true
	}
	for each := range f.children {
		hasChanged = rewriteReferences(each) || hasChanged
	}
	return hasChanged
}
