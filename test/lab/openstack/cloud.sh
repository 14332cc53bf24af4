#!/bin/bash
# cloud.sh up: starts an empty OpenStack on its host of the lab.
# cloud.sh hypervisors ARCHIVE...: adds the hosts that run real guests, whose image gets these container images too.
# cloud.sh enter COMMAND...: runs a command inside it, as the cloud's admin.
set -euo pipefail
. "$(dirname "$0")/../lib.sh"
dir=$STATE/openstack
address=10.77.0.$CLOUD_HOST

enter() {
	nsenter --target "$(init_pid "$dir")" --mount --net --pid --uts --ipc --root --wd \
		/usr/bin/env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 PYTHONPATH=/lab/py PYTHONWARNINGS=ignore \
		OS_CLIENT_CONFIG_FILE=/state/clouds.yaml OS_CLOUD=lab-admin ADDRESS="$address" \
		OVN_NB_DB=unix:/run/ovn/ovn-nb.sock OVN_SB_DB=unix:/run/ovn/ovn-sb.sock "$@"
}

up() {
	local root image
	root=$("$LAB/openstack/build.sh")
	image=$("$LAB/openstack/image/build.sh")
	mkdir -p "$dir"/{log,etc}
	cat >"$dir/clouds.yaml" <<-END
		clouds:
		  lab-admin:
		    region_name: RegionOne
		    auth:
		      auth_url: http://$address:5000/v3
		      username: admin
		      password: lab
		      project_name: admin
		      user_domain_name: Default
		      project_domain_name: Default
	END
	add_cgroups $CLOUD_HOST
	spawn "$dir" $CLOUD_HOST "$LAB/openstack/cloud.sh" init "$root" "$image"
	await 30 test -e "$dir/mounted"
	enter /lab/boot services
	say "OpenStack is up"
}

hypervisors() {
	local archive node
	[ ! -e "$dir/archives" ] || die "the hypervisors are there already"
	mkdir "$dir/archives"
	for archive; do cp "$archive" "$dir/archives/"; done
	# A starved etcd loses its leader, so the guests come before the rest of the lab.
	echo 16384 >"$(cgroup_of cpu $CLOUD_HOST)/cpu.shares"
	enter /lab/boot hypervisors
	for node in 1 2; do ip -n "$(netns $node)" route add 203.0.113.0/24 via "$address"; done
	say "the hypervisors are up after ${SECONDS}s"
}

# init ROOT IMAGE
init() {
	local hierarchy
	hostname oslab
	mount --bind "$1" "$1"
	cd "$1"
	echo '127.0.0.1 localhost oslab' >etc/hosts
	: >etc/resolv.conf
	mount -t proc proc proc
	mount -t sysfs sysfs sys
	mount -o remount,bind,ro sys
	mount -t tmpfs -o mode=755 tmpfs sys/fs/cgroup
	for hierarchy in "${HIERARCHIES[@]}"; do
		mount --mkdir --bind "$(cgroup_of "$hierarchy" $CLOUD_HOST)" "sys/fs/cgroup/$hierarchy"
	done
	mount -t tmpfs tmpfs run
	mount -t tmpfs tmpfs tmp
	mount -t tmpfs tmpfs dev/shm
	mount --bind -o ro "$LAB/openstack/host" lab
	mount --bind -o ro "$2" image
	mount --bind "$dir" state
	# Not chroot: a process in one may make no user namespace, and each guest needs its own.
	pivot_root . mnt
	exec /usr/bin/bash -c 'umount -l /mnt; touch /state/mounted; while :; do sleep infinity & wait; done'
}

"$@"
