#!/usr/bin/env bash
# tool.sh NAME: prints the path of a tool, after building or fetching it into the cache if it is not there.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

tools=$REPO/hack/tools
golangci_version=2.12.2
prometheus_version=2.34.0
capi=sigs.k8s.io/cluster-api

# Cluster API's programs refuse to run, or misjudge their peers, unless they know their version.
capi_ldflags() {
	local version major minor
	version=$(go -C "$tools" list -m -f '{{.Version}}' $capi)
	IFS=. read -r major minor _ <<<"${version#v}"
	echo "-X $capi/version.gitVersion=$version -X $capi/version.gitMajor=$major -X $capi/version.gitMinor=$minor"
}

build() { # NAME PACKAGE
	local out
	out=$CACHE/tools/$(cat "$tools"/go.mod "$tools"/*/*.go | digest)/$1
	if [ ! -x "$out" ]; then
		say "building $1 (once)"
		go_build -C "$tools" -ldflags "-s -w $(capi_ldflags)" -o "$out.$$" "$2"
		mv "$out.$$" "$out"
	fi
	echo "$out"
}

linter() {
	local dir=$CACHE/golangci-lint-$golangci_version
	if command -v micromamba >/dev/null; then
		conda_env "$dir" "golangci-lint=$golangci_version"
	elif [ ! -x "$dir/bin/golangci-lint" ]; then
		say "building golangci-lint (once)"
		GOBIN=$dir/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_version"
	fi
	echo "$dir/bin/golangci-lint"
}

prometheus() {
	if command -v micromamba >/dev/null; then
		conda_env "$CACHE/prometheus-$prometheus_version" "prometheus=$prometheus_version"
		echo "$CACHE/prometheus-$prometheus_version/bin/prometheus"
	else
		type -P prometheus || die "put prometheus or micromamba on PATH"
	fi
}

case ${1:-} in
capi-core) build "$1" $capi/core ;;
capi-bootstrap) build "$1" $capi/bootstrap/kubeadm ;;
capi-control-plane) build "$1" $capi/controlplane/kubeadm ;;
clusterctl) build "$1" $capi/cmd/clusterctl ;;
certlite | image | pause) build "$1" "./$1" ;;
controller-gen) build "$1" sigs.k8s.io/controller-tools/cmd/controller-gen ;;
crd-ref-docs) build "$1" github.com/elastic/crd-ref-docs ;;
etcd) build "$1" go.etcd.io/etcd/server/v3 ;;
kustomize) build "$1" sigs.k8s.io/kustomize/kustomize/v5 ;;
setup-envtest) build "$1" sigs.k8s.io/controller-runtime/tools/setup-envtest ;;
golangci-lint) linter ;;
prometheus) prometheus ;;
*) die "unknown tool '${1:-}'" ;;
esac
