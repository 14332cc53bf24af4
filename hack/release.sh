#!/usr/bin/env bash
# release.sh VERSION REGISTRY ARCH [RECIPE...]: fills dist/ with a clusterctl repository, the manager's image and those of the recipes.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

version=$1 registry=$2 image=$2/ironstack:$1 arch=$3
dist=$REPO/dist
provider=$dist/infrastructure-ironstack/$version
[[ $version =~ ^v([0-9]+)\.([0-9]+)\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || die "VERSION must look like v1.2.3, not '$version'"
grep -q "major: ${BASH_REMATCH[1]}, minor: ${BASH_REMATCH[2]}," "$REPO/config/metadata.yaml" ||
	die "config/metadata.yaml has no release series for $version"
[[ $2 =~ ^[a-zA-Z0-9][a-zA-Z0-9.:/_-]*$ ]] || die "REGISTRY must be a host with an optional path, not '$2'"

kustomize=$(tool kustomize)
packer=$(tool image)
rm -rf "$dist"
work=$dist/work
mkdir -p "$provider" "$dist/images" "$work"

say "building $image for $arch"
GOOS=linux GOARCH=$arch go_build -C "$REPO" -o "$work/" \
	-ldflags "-s -w -X github.com/ironstack/ironstack/pkg/version.release=$version" ./cmd/manager ./cmd/ironstack-helper
"$packer" build "$dist/images/ironstack.tar" "$image" "$work/manager" "$arch"

image_of() { echo "$registry/ironstack-$1:$version"; }
for recipe in "${@:4}"; do
	[ -e "$REPO/config/images/$recipe/packages" ] || die "config/images has no recipe '$recipe'"
	layer=$("$REPO/hack/layer.sh" "$recipe" "$arch")
	say "packing $(image_of "$recipe")"
	"$packer" build "$dist/images/ironstack-$recipe.tar" "$(image_of "$recipe")" "$work/ironstack-helper" "$arch" "$layer"
done

cat >"$work/kustomization.yaml" <<END
resources: [../../config]
images: [{name: ironstack, newName: "${image%:*}", newTag: "$version"}]
patches:
- target: {kind: Deployment}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: '--instanceha-image=$image'}
END
for recipe in ironic keepalived ramdisk; do
	echo "    - {op: add, path: /spec/template/spec/containers/0/args/-, value: '--$recipe-image=$(image_of $recipe)'}"
done >>"$work/kustomization.yaml"
"$kustomize" build "$work" >"$provider/infrastructure-components.yaml"
cp "$REPO/config/metadata.yaml" "$REPO"/templates/*.yaml "$provider/"
rm -r "$work"

cat >"$dist/clusterctl.yaml" <<END
providers:
- name: ironstack
  type: InfrastructureProvider
  url: '${provider//\'/\'\'}/infrastructure-components.yaml'
END
say "dist/ holds $version"
