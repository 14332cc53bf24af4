#!/usr/bin/env bash
# layer.sh RECIPE ARCH: builds a recipe of config/images into the cache, as an image layer, and prints its path.
# A recipe lists its packages in `packages`, and `customize` runs in the result. If that fills /export, only that is kept.
set -euo pipefail
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/debian.sh"

name=$1 arch=$2
cd "$REPO/config/images/$name"
# A layer serves for one week, so that a release has Debian's recent fixes.
layer=$CACHE/layers/$name-$arch-$({ date +%G%V && cat ./* "$REPO"/hack/{layer,debian}.sh; } | digest).tar.gz

if [ ! -e "$layer" ]; then
	need_mmdebstrap
	say "building the $name image from Debian's packages (a few minutes, once a week)"
	mkdir -p "$CACHE/layers"
	work=$(mktemp -d)
	trap 'rm -r "$work"' EXIT
	# shellcheck disable=SC2016 # mmdebstrap expands these
	options=(--architectures="$arch" --include="$(grep -v '^#' packages | paste -sd,)" --skip=output/dev
		--dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-include=/usr/share/doc/*/copyright'
		--customize-hook='mkdir "$1/recipe"' --customize-hook='sync-in . /recipe'
		--customize-hook='chroot "$1" /recipe/customize'
		--customize-hook='rm -r "$1/recipe" "$1/etc/resolv.conf" "$1/etc/hostname" "$1/etc/apt/sources.list"')
	if grep -q /export customize; then
		mkdir "$work/export"
		bootstrap "$CACHE/layers/$name.log" /dev/null "${options[@]}" --customize-hook="sync-out /export $work/export"
		tar -C "$work/export" --owner=0 --group=0 -cf "$work/layer.tar" .
	else
		bootstrap "$CACHE/layers/$name.log" "$work/layer.tar" "${options[@]}"
	fi
	rm -f "$CACHE/layers/$name-$arch"-*
	gzip -n <"$work/layer.tar" >"$layer.$$"
	mv "$layer.$$" "$layer"
fi
echo "$layer"
