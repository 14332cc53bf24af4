#!/usr/bin/env bash
# release.sh VERSION REGISTRY PLATFORMS ARCH RECIPES [NEW FOLDER]: fills dist/, or the folder, with a clusterctl repository,
# the command and the manager's image for each platform, and the images of the recipes for one architecture.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

version=$1 registry=$2 image=$2/ironstack:$1 arch=$4 dist=${6:-$REPO/dist}
read -ra platforms <<<"$3"
read -ra recipes <<<"$5"
provider=$dist/infrastructure-ironstack/$version
[[ $version =~ ^v([0-9]+)\.([0-9]+)\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || die "VERSION must look like v1.2.3, not '$version'"
grep -q "major: ${BASH_REMATCH[1]}, minor: ${BASH_REMATCH[2]}," "$REPO/config/metadata.yaml" ||
	die "config/metadata.yaml has no release series for $version"
[[ $2 =~ ^[a-zA-Z0-9][a-zA-Z0-9.:/_-]*$ ]] || die "REGISTRY must be a host with an optional path, not '$2'"
[[ " ${platforms[*]} " == *" linux/$arch "* ]] || die "PLATFORMS must have linux/$arch, which is ARCH"
for platform in "${platforms[@]}"; do
	go tool dist list | grep -Fx -- "$platform" >/dev/null || die "PLATFORMS has '$platform', which is not in 'go tool dist list'"
done
for recipe in "${recipes[@]}"; do
	[ -e "$REPO/config/images/$recipe/packages" ] || die "config/images has no recipe '$recipe'"
done

kustomize=$(tool kustomize)
packer=$(tool image)
[ -n "${6:-}" ] || rm -rf "$dist"
work=$dist/work
mkdir "$dist"
mkdir -p "$provider" "$work"

build() { # PLATFORM FOLDER PACKAGE...
	GOOS=${1%/*} GOARCH=${1#*/} go_build -C "$REPO" -o "$2/" -ldflags "-s -w -X github.com/ironstack/ironstack/pkg/version.release=$version" "${@:3}"
}
for platform in "${platforms[@]}"; do
	say "building $version for $platform"
	build "$platform" "$dist/cli/${platform/\//-}" ./cmd/ironstack
	[[ $platform == windows/* ]] || for name in kubectl-ironstack kubectl_complete-ironstack; do ln -s ironstack "$dist/cli/${platform/\//-}/$name"; done
	[[ $platform == linux/* ]] || continue
	build "$platform" "$work" ./cmd/manager
	mkdir -p "$dist/images/${platform#*/}"
	"$packer" build "$dist/images/${platform#*/}/ironstack.tar" "$image" "$work/manager" "${platform#*/}"
done

image_of() { echo "$registry/ironstack-$1:$version"; }
((${#recipes[@]} == 0)) || build "linux/$arch" "$work" ./cmd/ironstack-helper
for recipe in "${recipes[@]}"; do
	layer=$("$REPO/hack/layer.sh" "$recipe" "$arch")
	say "packing $(image_of "$recipe")"
	"$packer" build "$dist/images/$arch/ironstack-$recipe.tar" "$(image_of "$recipe")" "$work/ironstack-helper" "$arch" "$layer"
done

cp -R "$REPO/config" "$work/"
cat >"$work/kustomization.yaml" <<END
resources: [config]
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

# clusterctl.yaml is left out, because its path is edited when the folder moves.
sum=(shasum -a 256)
! command -v sha256sum >/dev/null || sum=(sha256sum)
(cd "$dist" && find cli images infrastructure-ironstack -type f | LC_ALL=C sort | xargs "${sum[@]}" >checksums.txt)

cat >"$dist/clusterctl.yaml" <<END
providers:
- name: ironstack
  type: InfrastructureProvider
  url: '${provider//\'/\'\'}/infrastructure-components.yaml'
END
say "${6:-dist/} holds $version"
