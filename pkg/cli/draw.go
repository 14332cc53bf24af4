package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Draw returns the tree as a table. Objects outside the given namespace have theirs before their name.
func (t Tree) Draw(namespace string) string {
	var table, out strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	var draw func(node Node, within, branch, trunk string)
	draw = func(node Node, within, branch, trunk string) {
		name := node.Reference
		if name.Namespace == within {
			name.Namespace = ""
		}
		_, _ = fmt.Fprintf(columns, "%s%s\t%s\t%s\t%s\n", branch, name, node.Ready, node.states(), node.awaited())
		for at, child := range node.Children {
			if at < len(node.Children)-1 {
				draw(child, node.Namespace, trunk+"├─", trunk+"│ ")
			} else {
				draw(child, node.Namespace, trunk+"└─", trunk+"  ")
			}
		}
	}
	_, _ = fmt.Fprintln(columns, "NAME\tREADY\tSTATE\tWAITS FOR")
	for _, node := range t.Items {
		draw(node, namespace, "", "")
	}
	_ = columns.Flush()
	for line := range strings.Lines(table.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	if len(t.Hidden) > 0 {
		out.WriteString("You may not list: " + strings.Join(t.Hidden, ", ") + "\n")
	}
	return out.String()
}

func (n Node) states() string {
	states := []string{n.Host, n.State, n.Summary}
	if n.Ready == metav1.ConditionTrue && !n.isSynced() {
		states = append(states, "NotSynced")
	}
	if n.Deleting {
		states = append(states, "Deleting")
	}
	if n.Paused {
		states = append(states, "Paused")
	}
	return strings.Join(slices.Compact(slices.DeleteFunc(states, func(part string) bool { return part == "" })), ", ")
}

// awaited leaves out a message that only repeats one further down.
func (n Node) awaited() string {
	switch {
	case n.Ready == metav1.ConditionTrue && n.isSynced():
		return ""
	case n.Message == "" || n.repeats(n.Children):
		return n.Reason
	}
	return strings.TrimPrefix(n.Reason+": "+n.Message, ": ")
}

func (n Node) repeats(below []Node) bool {
	return slices.ContainsFunc(below, func(other Node) bool {
		return other.Reason != "" && other.Message != "" && strings.Contains(n.Message, other.Message) || n.repeats(other.Children)
	})
}
