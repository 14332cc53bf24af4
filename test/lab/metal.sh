#!/bin/bash
# metal.sh [GO TEST FLAGS]: runs the test that has a QEMU guest for a host. Use `make e2e-metal`, which builds the release.
set -euo pipefail
. "$(dirname "$0")/lib.sh"
[ "$(id -u)" = 0 ] || die "the lab needs root"
[ "$(go env GOARCH)" = amd64 ] || die "the guest and its image are for amd64"

need_packages qemu-system-x86 ovmf
IRONSTACK_GUEST_IMAGE=$("$LAB/guest/build.sh")
export IRONSTACK_GUEST_IMAGE
exec "$LAB/e2e.sh" metal "$@"
