package convert

import (
	"regexp"
	"slices"
	"strings"
)

// steps are the commands that have the peers let go, by peer.
type steps struct {
	servers, hosts, operators []string
}

var plainWord = regexp.MustCompile(`^[\w./=-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// kubectl names the object with its group, because Ironstack has kinds of the same names.
func (d *document) kubectl(verb string, args ...string) string {
	words := []string{"kubectl", verb}
	if d.namespace != "" {
		words = append(words, "-n", d.namespace)
	}
	words = slices.Concat(words, []string{strings.ToLower(d.kind.String()) + "/" + d.name}, args)
	for at, word := range words {
		words[at] = quote(d.run.variables.restore(word))
	}
	return strings.Join(words, " ")
}

// orphan keeps the Secrets and claims that an object owns.
const orphan = "--cascade=orphan"

func (s *steps) releaseServer(d *document) {
	s.servers = append(s.servers,
		d.kubectl("patch", "--type=merge", "-p", `{"metadata":{"finalizers":null}}`),
		// If CAPO still acts, it has put its finalizer back, and the deletion would reach the instance.
		"finalizers=$("+d.kubectl("get", "-o", "jsonpath={.metadata.finalizers}")+`); test -z "$finalizers"`,
		d.kubectl("delete", orphan))
}

func (s *steps) releaseHost(d *document, isDetached bool) {
	if !isDetached {
		s.hosts = append(s.hosts, d.kubectl("annotate", "--overwrite", detachedAnnotation+"="))
	}
	s.hosts = append(s.hosts, d.kubectl("wait", "--for=jsonpath={.status.operationalStatus}=detached", "--timeout=10m"),
		d.kubectl("delete", orphan))
}

// stop removes an object of an operator, with its pods.
func (s *steps) stop(d *document) {
	if d.isLive() {
		s.operators = append(s.operators, d.kubectl("delete"))
	}
}

func (s *steps) script() string {
	const capo = "-n capo-system deployment/capo-controller-manager"
	var lines []string
	if len(s.servers) > 0 {
		lines = slices.Concat([]string{
			"# CAPO is kept to its own namespace meanwhile. Scaling it down would stop its webhooks too.",
			"kubectl patch " + capo +
				` --type=json -p '[{"op":"add","path":"/spec/template/spec/containers/0/args/-","value":"--namespace=capo-system"}]'`,
			"kubectl rollout status " + capo,
		}, s.servers, []string{"kubectl rollout undo " + capo})
	}
	if len(s.hosts) > 0 {
		lines = slices.Concat(lines, []string{"# Metal3 erases a host that is deleted before it is detached."}, s.hosts)
	}
	if len(s.operators) > 0 {
		lines = slices.Concat(lines,
			[]string{"# These must not run beside Ironstack's. Their service pauses until the manifests are applied."}, s.operators)
	}
	if len(lines) == 0 {
		return ""
	}
	// In a subshell, a step that fails ends the others even when they are pasted into a terminal.
	return "(\nset -e\n" + strings.Join(lines, "\n") + "\n)\n"
}
