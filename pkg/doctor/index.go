package doctor

import "github.com/ironstack/ironstack/api/v1alpha1"

// reference names an object.
type reference struct{ kind, namespace, name string }

func (o object) reference() reference { return reference{o.GetKind(), o.GetNamespace(), o.GetName()} }

// refersTo reads a reference to another object of the same namespace.
func (o object) refersTo(path ...string) reference {
	ref := o.at(path...)
	return reference{ref.text("kind"), o.GetNamespace(), ref.text("name")}
}

// index has the objects by what is asked of them, so that no check goes through all others.
type index struct {
	// named has the last object of each name, and inAnyNamespace the first, under no namespace.
	named, inAnyNamespace map[reference]object
	// users has what makes machines of each template.
	users map[reference][]object
	// clusters has the first Cluster that refers to each object.
	clusters map[clusterField]object
	// classTemplates has the machine templates of all classes, under no kind.
	classTemplates map[reference]bool
	usedClasses    map[string]bool
	// identities has those of the IronstackClusters of each namespace. Two are enough to tell that there are several.
	identities map[string][]v1alpha1.OpenStackIdentityReference
}

type clusterField struct {
	field  string
	target reference
}

func newIndex() index {
	return index{
		named: map[reference]object{}, inAnyNamespace: map[reference]object{}, users: map[reference][]object{},
		clusters:       map[clusterField]object{},
		classTemplates: map[reference]bool{}, usedClasses: map[string]bool{},
		identities: map[string][]v1alpha1.OpenStackIdentityReference{},
	}
}

func keepFirst[K comparable](objects map[K]object, key K, o object) {
	if _, exists := objects[key]; !exists {
		objects[key] = o
	}
}

func (v *visit) add(o object) {
	v.objects, v.named[o.reference()] = append(v.objects, o), o
	keepFirst(v.inAnyNamespace, reference{kind: o.GetKind(), name: o.GetName()}, o)
	for _, path := range [][]string{
		{"spec", "template", "spec", "infrastructureRef"},
		{"spec", "machineTemplate", "spec", "infrastructureRef"},
		{"spec", "machineTemplate", "infrastructureRef"},
	} {
		if template := o.refersTo(path...); template.kind != "" {
			v.users[template] = append(v.users[template], o)
			break
		}
	}
	switch {
	case o.isClusterAPIs("Cluster"):
		for _, field := range []string{"controlPlaneRef", "infrastructureRef"} {
			keepFirst(v.clusters, clusterField{field, o.refersTo("spec", field)}, o)
		}
		if o.hasTopology() {
			v.usedClasses[o.className()] = true
		}
	case o.isClusterAPIs("ClusterClass"):
		for _, name := range o.machineTemplateNames() {
			v.classTemplates[reference{namespace: o.GetNamespace(), name: name}] = true
		}
	case o.GetKind() == "IronstackCluster":
		v.addIdentity(o)
	}
}

func (v *visit) addIdentity(cluster object) {
	cloud := specOf[v1alpha1.IronstackClusterSpec](cluster, "spec").OpenStack
	known := v.identities[cluster.GetNamespace()]
	if cloud != nil && (len(known) == 0 || len(known) == 1 && known[0] != cloud.IdentityRef) {
		v.identities[cluster.GetNamespace()] = append(known, cloud.IdentityRef)
	}
}

func (v *visit) find(kind, namespace, name string) (found object, exists bool) {
	found, exists = v.named[reference{kind, namespace, name}]
	return found, exists
}
