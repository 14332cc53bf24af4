#!/bin/bash
# e2e.sh all|clusters|metal [GO TEST FLAGS]: starts the lab, runs tests on it, and stops it. Use make, which builds what they need.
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

run_tests() { go test -exec "'$LAB/lab' run" -count=1 -vet=off "$@"; }

# With flags, which may pick tests, the real cluster is left out.
all() {
	# The upgrade needs a next build.
	hack/release.sh "$(ls dist/infrastructure-ironstack | awk -F'[.-]' '{ print $1 "." $2 "." $3 + 1 }')" localhost "linux/$arch" "$arch" "" "$STATE/next-release"
	# The lab has no way out, so the modules are fetched first.
	go list -deps -test -tags e2e ./test/... >/dev/null
	# All packages at once, so that one works while another waits. Few scenarios at once: the whole cloud shares this machine.
	# instanceha comes first, because it needs the hosts to itself for a while.
	IRONSTACK_SCENARIOS=7 IRONSTACK_LONG_SCENARIOS=4 "$LAB/lab" run bin/sandbox share \
		go test -count=1 -vet=off -tags e2e -p 12 -parallel 512 -timeout 75m "$@" ./test/suites/instanceha ./test/e2e ./test/suites/...
	(($#)) || clusters -run TestRealClusterLivesAndGoes
}

clusters() {
	"$LAB/lab" hypervisors "dist/images/$arch/ironstack-keepalived.tar"
	run_tests -tags e2e,guests -v -timeout 2h -run TestRealCluster "$@" ./test/e2e
}

metal() { run_tests -tags e2e,metal -timeout 55m -run TestAMachineBootsOnAnEmulatedHost "$@" ./test/e2e; }

arch=$(go env GOARCH)
"$LAB/lab" up dist/images/"$arch"/*.tar
"$@"
