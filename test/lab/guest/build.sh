#!/bin/bash
# Builds a small Debian with cloud-init into the cache, as a disk image for UEFI, and prints its path.
set -euo pipefail
. "$(dirname "$0")/../lib.sh"
. "$REPO/hack/debian.sh"
cd "$LAB/guest"
image=$CACHE/lab/guest-$(cat ./* | digest).qcow2

if [ ! -e "$image" ]; then
	need_mmdebstrap
	need_packages qemu-utils
	say "building the guest's image from Debian's packages (once)"
	mkdir -p "$CACHE/lab"
	work=$(mktemp -d)
	trap 'rm -r "$work"' EXIT
	# shellcheck disable=SC2016 # mmdebstrap expands these
	bootstrap "$CACHE/lab/guest.log" /dev/null --dpkgopt='path-exclude=/usr/share/doc/*' \
		--include=cloud-init,iproute2,systemd-sysv,udev,linux-image-cloud-amd64,zstd,systemd-boot-efi,e2fsprogs,dosfstools,mtools,fdisk \
		--customize-hook='copy-in customize /' --customize-hook='chroot "$1" /customize' --customize-hook="copy-out /disk.raw $work"
	rm -f "$CACHE"/lab/guest-*.qcow2
	qemu-img convert -O qcow2 "$work/disk.raw" "$image.$$"
	mv "$image.$$" "$image"
fi
echo "$image"
