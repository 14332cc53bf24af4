#!/bin/bash
# e2e.sh GO TEST FLAGS AND PACKAGES: starts the lab, runs tests on it, and stops it. Use `make e2e`, which builds what they need.
set -euo pipefail
. "$(dirname "$0")/lib.sh"
cd "$REPO"

finish() {
	local status=$?
	if ((status != 0)) && [ -d "$STATE" ]; then
		"$LAB/lab" logs "$CACHE/lab/logs"
		say "the lab's logs are in $CACHE/lab/logs"
	fi
	"$LAB/lab" down
	exit $status
}
trap finish EXIT

"$LAB/lab" up
"$LAB/lab" load dist/images/*.tar
# One package at a time, and few scenarios at once: the whole cloud shares this machine.
go test -tags e2e -exec "'$LAB/lab' run" -count=1 -p 1 -parallel 10 -timeout 45m -v "$@"
