# Shared by the scripts in hack/ and test/lab.
# shellcheck shell=bash

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${IRONSTACK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ironstack}
KUBERNETES_VERSION=1.34.3

say() { echo "==> $*" >&2; }
die() { echo "error: $*" >&2; exit 1; }

# Prints a short hash of standard input, to name cache entries after what they are made from.
digest() { cksum | cut -d' ' -f1; }

# await SECONDS COMMAND...: repeats the command until it succeeds.
await() {
	local end=$((SECONDS + $1))
	until "${@:2}" >/dev/null 2>&1; do
		((SECONDS < end)) || die "timed out waiting for: ${*:2}"
		sleep 0.2
	done
}

# Installs the Debian packages that are missing.
need_packages() {
	local installed
	installed=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed || true)
	((installed < $#)) || return 0
	say "installing $*"
	apt-get -o DPkg::Lock::Timeout=300 update -qq >&2 || say "some package lists could not be refreshed"
	DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "$@" >&2
}

# go_build -C DIR ARGS...: builds with the flags of the Makefile, so that all builds share Go's cache.
# A cold build takes minutes, so it reports its progress.
go_build() {
	CGO_ENABLED=0 go "$1" "$2" build -trimpath -v "${@:3}" 2>&1 |
		awk '/[ :]/ { print; fflush(); next } ++n % 200 == 0 { print "    " n " packages compiled"; fflush() }' >&2
}

# conda_env DIR PACKAGE...: installs packages from conda-forge into DIR, once.
conda_env() {
	[ ! -e "$1/.complete" ] || return 0
	say "fetching ${*:2} (once)"
	rm -rf "$1"
	MAMBA_ROOT_PREFIX=$CACHE/mamba micromamba create -y -q -p "$1" -c conda-forge "${@:2}" >&2
	touch "$1/.complete"
}

# Prints the folder of a module that hack/tools requires.
module_dir() {
	go -C "$REPO/hack/tools" mod download "$1"
	go -C "$REPO/hack/tools" list -m -f '{{.Dir}}' "$1"
}

tool() { "$REPO/hack/tool.sh" "$1"; }
