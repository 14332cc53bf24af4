package convert

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	providerIDFlag, labelsFlag = "provider-id", "node-labels"
	providerID                 = "{{ ds.meta_data.provider_id }}"
	// hostLabel is how Metal3 finds a Node to give it its provider ID. Here the kubelet takes that from the config drive.
	hostLabel = "metal3.io/uuid="
)

// rewriteProviderIDs gives each kubelet that was set up for Metal3 the ID without which its Node never finds its Machine.
func rewriteProviderIDs(f field) (hasChanged bool) {
	if f.node == nil || len(f.node.Content) == 0 {
		return false
	}
	if flags := f.at("nodeRegistration.kubeletExtraArgs"); flags.exists() {
		return rewriteProviderID(flags)
	}
	for each := range f.children {
		hasChanged = rewriteProviderIDs(each) || hasChanged
	}
	return hasChanged
}

// kubeletFlag finds a flag in the map of Cluster API's v1beta1, or in the list of v1beta2.
func kubeletFlag(flags field, name string) (key *yaml.Node, value field) {
	for _, item := range flags.items() {
		if item.at("name").text() == name {
			return item.at("name").node, item.at("value")
		}
	}
	value = flags.key(name)
	if value.exists() {
		key = flags.node.Content[slices.Index(flags.node.Content, value.node)-1]
	}
	return key, value
}

func rewriteProviderID(flags field) bool {
	_, id := kubeletFlag(flags, providerIDFlag)
	labelsKey, labels := kubeletFlag(flags, labelsFlag)
	isLabelled := strings.Contains(labels.text(), hostLabel)
	switch {
	case !isLabelled && !strings.HasPrefix(id.text(), "metal3://") && !strings.Contains(id.text(), "meta_data.providerid"):
		return false
	case id.exists():
		id.rewrite(providerID)
	case !strings.Contains(labels.text(), ","):
		// One flag for another leaves the rest of the document as it was written.
		labelsKey.Value = providerIDFlag
		delete(flags.document.run.keys, flags.node)
		labels.rewrite(providerID)
	case flags.isMapping():
		flags.node.Content = append(flags.node.Content, text(providerIDFlag), text(providerID))
	default:
		added := &yaml.Node{
			Kind: yaml.MappingNode, Content: []*yaml.Node{text("name"), text(providerIDFlag), text("value"), text(providerID)},
		}
		flags.node.Content = append(flags.node.Content, added)
	}
	return true
}
