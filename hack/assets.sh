#!/usr/bin/env bash
# Gathers what a local management cluster runs on, and prints four paths, a line each:
# the folder of kube-apiserver and kubectl, etcd, the Cluster API core manager, and its config folder.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

if [ -n "${KUBEBUILDER_ASSETS:-}" ]; then
	kubernetes=$(cd "$KUBEBUILDER_ASSETS" && pwd) || die "KUBEBUILDER_ASSETS is not a folder"
elif command -v micromamba >/dev/null; then
	conda_env "$CACHE/kubernetes-$KUBERNETES_VERSION" kubernetes-{server,client}="$KUBERNETES_VERSION"
	kubernetes=$CACHE/kubernetes-$KUBERNETES_VERSION/bin
else
	envtest=$(tool setup-envtest)
	use=("$envtest" use "${KUBERNETES_VERSION%.*}.x" --bin-dir "$CACHE/envtest" -p path)
	kubernetes=$("${use[@]}" --installed-only 2>/dev/null) || {
		say "fetching kube-apiserver (once)"
		kubernetes=$("${use[@]}") || die "setup-envtest could not fetch kube-apiserver: set KUBEBUILDER_ASSETS, or put micromamba on PATH"
	}
fi
for program in kube-apiserver kubectl; do
	[ -x "$kubernetes/$program" ] || die "$kubernetes has no $program"
done

etcd=$(tool etcd)
core=$(tool capi-core)
capi=$(module_dir sigs.k8s.io/cluster-api)
printf '%s\n' "$kubernetes" "$etcd" "$core" "$capi/core/config"
