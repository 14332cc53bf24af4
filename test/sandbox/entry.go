package sandbox

import (
	"cmp"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// entry is one cloud of a clouds.yaml or a secure.yaml, with the keys of auth among the others, as the provider takes them.
type entry map[string]*yaml.Node

func readEntry(file []byte, cloud string) (entry, error) {
	documents, err := yamlfile.Documents(file, len(file))
	mapping := func(node yaml.Node) map[string]yaml.Node {
		fields, failure := yamlfile.Mapping(node)
		err = errors.Join(err, failure)
		return fields
	}
	settings := entry{}
	for _, document := range documents {
		fields := mapping(mapping(mapping(document)["clouds"])[cloud])
		for _, level := range []map[string]yaml.Node{fields, mapping(fields["auth"])} {
			for key, value := range level {
				if key != "auth" && !yamlfile.IsNull(value) {
					settings[strings.ReplaceAll(key, "-", "_")] = withoutAliases(value)
				}
			}
		}
	}
	return settings, err
}

// withoutAliases returns a copy that can be written without the rest of its file.
func withoutAliases(node yaml.Node) *yaml.Node {
	node = yamlfile.Dereference(node)
	copied := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		copied.Content = append(copied.Content, withoutAliases(*child))
	}
	return copied
}

func (e entry) text(key string) string {
	if node := e[key]; node != nil {
		return node.Value
	}
	return ""
}

func (e entry) hasSecret() bool {
	return cmp.Or(e.text("password"), e.text("application_credential_id"), e.text("application_credential_name"),
		e.text("application_credential_secret")) != ""
}
