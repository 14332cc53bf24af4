#!/bin/bash
# e2e.sh GO TEST FLAGS AND PACKAGES: starts the lab, runs tests on it, and stops it. Use `make e2e`, which builds what they need.
set -euo pipefail
. "$(dirname "$0")/lib.sh"
cd "$REPO"

finish() {
	local status=$?
	if ((status != 0)) && [ -d "$STATE" ]; then
		rm -rf "$CACHE/lab/logs"
		"$LAB/lab" logs "$CACHE/lab/logs" || say "some logs went while they were copied"
		say "the lab's logs are in $CACHE/lab/logs"
	fi
	"$LAB/lab" down
	exit $status
}
trap finish EXIT

arch=$(go env GOARCH)
"$LAB/lab" up dist/images/"$arch"/*.tar
# Only the upgrade needs a next build, and the run with a guest has none.
[ -n "${IRONSTACK_GUEST_IMAGE:-}" ] ||
	hack/release.sh "$(ls dist/infrastructure-ironstack | awk -F'[.-]' '{ print $1 "." $2 "." $3 + 1 }')" localhost "linux/$arch" "$arch" "" "$STATE/next-release"
# Both packages at once, so that one works while the other waits. Few scenarios at once: the whole cloud shares this machine.
IRONSTACK_SCENARIOS=7 IRONSTACK_LONG_SCENARIOS=4 go test -tags e2e -exec "'$LAB/lab' run" -count=1 -vet=off -p 2 -parallel 512 -timeout 55m "$@"
