#!/bin/bash
# Builds a Debian 13 root file system with OpenStack 2025.1 in the cache, once, and prints its path.
set -euo pipefail
. "$(dirname "$0")/../../../hack/lib.sh"

suite=trixie
# Libraries and *-common only: the daemon packages add just init scripts and data-plane tools.
packages=(
	mariadb-server rabbitmq-server memcached uwsgi-core uwsgi-plugin-python3
	python3-pymysql python3-memcache python3-pymemcache python3-openstackclient python3-octaviaclient
	python3-keystone python3-glance python3-placement python3-neutron python3-nova python3-cinder python3-octavia
	glance-common neutron-common nova-common cinder-common
	qemu-utils iproute2 procps curl
)
root=$CACHE/lab/openstack-$(echo "$suite ${packages[*]}" | digest)

debian_mirror() {
	# shellcheck disable=SC2016 # apt expands these
	apt-get indextargets --format '$(LABEL) $(REPO_URI)' | awk '$1 == "Debian" && !seen++ { print $2 }'
}

if [ ! -e "$root/.built" ]; then
	need_packages mmdebstrap
	# An older keyring does not know the suite's signing key.
	if [ -z "$(debian_mirror)" ] || [ ! -e "/usr/share/keyrings/debian-archive-$suite-automatic.gpg" ]; then
		apt-get -o DPkg::Lock::Timeout=300 update -qq >&2 || say "some package lists could not be refreshed"
		apt-get -o DPkg::Lock::Timeout=300 install -y -qq debian-archive-keyring >&2
	fi
	say "building OpenStack's root file system (about 6 minutes, once)"
	! grep -qF " $root" /proc/self/mountinfo || die "something is mounted under $root"
	rm -rf --one-file-system "$root"
	mkdir -p "$CACHE/lab"
	# A private mount namespace keeps mmdebstrap's /dev, /proc and /sys mounts off the machine.
	unshare --mount --propagation private \
		mmdebstrap --mode=root --variant=apt \
		--keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
		--dpkgopt='force-unsafe-io' \
		--dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
		--include="$(IFS=, && echo "${packages[*]}")" \
		"$suite" "$root" "deb $(debian_mirror) $suite main" >"$root.log" 2>&1 ||
		{ tail -n 30 "$root.log" >&2; die "mmdebstrap failed: see $root.log"; }
	mkdir -p "$root"/{lab,state}
	touch "$root/.built"
fi
echo "$root"
