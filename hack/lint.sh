#!/bin/bash
# Runs golangci-lint on all code: the product, the tests of both worlds, and the tools.
set -euo pipefail
. "$(dirname "$0")/lib.sh"
linter=$(tool golangci-lint)
export GOLANGCI_LINT_CACHE=$CACHE/lint

# The cache finds a result by content, but the result names its files by their full path, where the linter then looks for
# their nolint comments. So what another checkout found goes. The rest, which takes minutes to make, stays.
forget_other_checkout() {
	local record=$GOLANGCI_LINT_CACHE/checkout here
	here=$(cd "$REPO" && pwd -P)/
	mkdir -p "$GOLANGCI_LINT_CACHE"
	if [ -s "$record" ] && [ "$(<"$record")" != "$here" ]; then
		grep -rlZF -e "$(<"$record")" "$GOLANGCI_LINT_CACHE" | xargs -0 rm
	fi
	echo "$here" >"$record"
}

forget_other_checkout
cd -P "$REPO"
"$linter" run
"$linter" run --build-tags e2e,metal,guests ./test/...
cd hack/tools && "$linter" run
