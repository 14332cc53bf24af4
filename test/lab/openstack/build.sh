#!/bin/bash
# Builds a Debian 13 root file system with OpenStack 2025.1 in the cache, once, and prints its path.
set -euo pipefail
. "$(dirname "$0")/../../../hack/lib.sh"
. "$REPO/hack/debian.sh"

# Of OpenStack, libraries and *-common only: the daemon packages add just init scripts and data-plane tools.
packages=(
	mariadb-server rabbitmq-server memcached uwsgi-core uwsgi-plugin-python3
	python3-pymysql python3-memcache python3-pymemcache python3-openstackclient python3-octaviaclient python3-ironicclient
	python3-keystone python3-glance python3-placement python3-neutron python3-nova python3-cinder python3-octavia
	glance-common neutron-common nova-common cinder-common
	ovn-central ovn-host openvswitch-switch python3-ovn-octavia-provider
	qemu-utils iproute2 procps curl ethtool tcpdump
)
root=$CACHE/lab/openstack-$(echo "$DEBIAN_SUITE ${packages[*]}" | digest)

if [ ! -e "$root/.built" ]; then
	need_mmdebstrap
	say "building OpenStack's root file system (about 6 minutes, once)"
	! grep -qF " $root" /proc/self/mountinfo || die "something is mounted under $root"
	rm -rf --one-file-system "$root"
	mkdir -p "$CACHE/lab"
	bootstrap "$root.log" "$root" --include="$(IFS=, && echo "${packages[*]}")"
	mkdir -p "$root"/{lab,state,image,dev/net}
	mknod "$root/dev/net/tun" c 10 200
	# Nova loads drivers only from there.
	ln -s /lab/py/oslab_nova.py "$root/usr/lib/python3/dist-packages/nova/virt/oslab.py"
	touch "$root/.built"
fi
echo "$root"
