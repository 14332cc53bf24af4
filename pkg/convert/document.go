package convert

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

// document is one object of the input, or one row of a list of hosts.
type document struct {
	field
	identity
	run     *run
	file    string
	version string
	source  source
	used    map[*yaml.Node]use

	isRow bool
	// replaced says that the output has objects in the place of this document.
	replaced bool
	objects  []*object
	// output has the objects that are finished, as text.
	output []string
	// classVariables has the schemas of a ClusterClass's variables, once a patch has asked.
	classVariables map[string]field
}

func (d *document) isIronic() bool { return d.kind == standaloneIronic || d.kind == openStackIronic }

// isLive reports whether the document came from a cluster. Generators write an empty status, or one of zeros.
func (d *document) isLive() bool {
	return d.at("metadata.uid").text() != "" || d.at("metadata.resourceVersion").text() != "" || !d.at("status").isZero()
}

// neighbour finds a document of the same namespace. It is nil if the input lacks it.
func (d *document) neighbour(kind schema.GroupKind, name string) *document {
	return d.run.named[identity{kind, d.namespace, name}]
}

func (d *document) belongsToTopology() bool {
	return d.at("metadata.labels").key(clusterv1.ClusterTopologyOwnedLabel).node != nil
}

func (d *document) leaveToTopology() bool {
	if d.belongsToTopology() {
		d.leaveOut("a ClusterClass made it, and Cluster API cannot change the kinds of a running topology")
	}
	return d.belongsToTopology()
}

// absorb takes a document into others, which must then account for its fields.
func (d *document) absorb() {
	d.replaced = true
	for _, own := range []string{"apiVersion", "kind", "metadata", "status"} {
		d.at(own).drop()
	}
}

// serverMetadata is what Kubernetes and the controllers write.
var serverMetadata = []string{
	"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink", "ownerReferences", "finalizers",
	"deletionTimestamp", "deletionGracePeriodSeconds",
}

// become starts the object that takes the document's place, with its metadata.
func (d *document) become(kind string) place {
	to, metadata := d.add(v1alpha1.GroupVersion.String(), kind), d.at("metadata").enter()
	d.at("apiVersion").drop()
	d.at("kind").drop()
	d.at("status").drop()
	d.at("spec").enter()
	if deleted := metadata.at("deletionTimestamp"); deleted.exists() {
		deleted.refuse("the object is being deleted: wait for that, or leave it out")
	}
	if d.isLive() {
		for _, key := range serverMetadata {
			metadata.at(key).drop()
		}
	}
	for _, key := range []string{"name", "generateName", "namespace"} {
		to.at("metadata").at(key).copy(metadata.at(key))
	}
	metadata.at("annotations").key(corev1.LastAppliedConfigAnnotation).drop()
	for _, part := range []string{"labels", "annotations"} {
		for key, value := range metadata.at(part).enter().entries() {
			if domain, _, _ := strings.Cut(key, "/"); !value.isUsed() && !isPeers(domain) {
				value.drop()
				to.at("metadata").at(part).key(key).set(value.node)
			}
		}
	}
	return to
}

// isPeers reports whether a group, or the domain of a label or an annotation, means nothing without a peer.
func isPeers(domain string) bool {
	return strings.HasSuffix("."+domain, ".metal3.io") && domain != "ipam.metal3.io"
}

func (d *document) reportLeftovers() {
	d.field.reportLeftovers()
	d.loseWholeLines()
}

// loseWholeLines names the variables that have no place in a document that is written anew.
func (d *document) loseWholeLines() {
	number := d.source.firstLine
	for line := range strings.Lines(d.source.text) {
		if d.run.variables.isWholeLine(line) {
			d.run.losses.add(func() Note {
				note := d.note(strings.TrimSpace(line) + " stands for whole lines, which cannot be converted: put its value in first")
				note.Line = number
				return note
			})
		}
		number++
	}
}

// isOwned reports whether a peer's controller made the object for another.
func (d *document) isOwned(byKinds ...string) bool {
	return slices.ContainsFunc(d.at("metadata.ownerReferences").items(), func(owner field) bool {
		return slices.Contains(byKinds, owner.at("kind").text())
	})
}
