#!/bin/bash
# Builds an offline clusterctl repository of Cluster API's own providers and cert-manager, with their images.
# Does so once, and prints its folder.
set -euo pipefail
. "$(dirname "$0")/../lib.sh"

out=$CACHE/lab/providers-$(cat "$0" "$LAB/kubernetes/certlite.yaml" "$REPO"/hack/tools/go.mod "$REPO"/hack/tools/*/*.go | digest)
if [ -e "$out/clusterctl.yaml" ]; then echo "$out" && exit; fi

capi=$(module_dir sigs.k8s.io/cluster-api)
cert_manager=$(module_dir github.com/cert-manager/cert-manager)
kustomize=$(tool kustomize)
packer=$(tool image)
version=${capi##*@}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p "$out/images"

# The providers' Deployments run /manager.
image() {
	local binary
	binary=$(tool "$1")
	cp "$binary" "$work/manager"
	"$packer" build "$out/images/$1.tar" "localhost/$1:lab" "$work/manager" "$(go env GOARCH)"
}

provider() { # LABEL FILE FOLDER TOOL
	mkdir -p "$out/$1/$version"
	# kustomize refuses absolute paths.
	cat >"$work/kustomization.yaml" <<-END
		resources: [$(realpath --relative-to="$work" "$capi/$3/config/default")]
		patches:
		- target: {kind: Deployment}
		  patch: |
		    [{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "localhost/$4:lab"},
		     {"op": "replace", "path": "/spec/template/spec/containers/0/imagePullPolicy", "value": "Never"}]
	END
	"$kustomize" build "$work" >"$out/$1/$version/$2"
	install -m 644 "$capi/metadata.yaml" "$out/$1/$version/"
	image "$4"
}

provider cluster-api core-components.yaml core capi-core
provider bootstrap-kubeadm bootstrap-components.yaml bootstrap/kubeadm capi-bootstrap
provider control-plane-kubeadm control-plane-components.yaml controlplane/kubeadm capi-control-plane
image pause
image certlite

cert_manager_yaml=$out/cert-manager/${cert_manager##*@}/cert-manager.yaml
mkdir -p "${cert_manager_yaml%/*}"
for file in "$cert_manager"/deploy/crds/cert-manager.io_*.yaml "$LAB/kubernetes/certlite.yaml"; do
	echo --- && cat "$file"
done >"$cert_manager_yaml"

cat >"$out/clusterctl.yaml" <<END
cert-manager: {url: $cert_manager_yaml, version: ${cert_manager##*@}, timeout: 5m}
providers:
- {name: cluster-api, type: CoreProvider, url: $out/cluster-api/$version/core-components.yaml}
- {name: kubeadm, type: BootstrapProvider, url: $out/bootstrap-kubeadm/$version/bootstrap-components.yaml}
- {name: kubeadm, type: ControlPlaneProvider, url: $out/control-plane-kubeadm/$version/control-plane-components.yaml}
END
echo "$out"
