#!/bin/bash
# cloud.sh up: starts an empty OpenStack on its host of the lab.
# cloud.sh enter COMMAND...: runs a command inside it, as the cloud's admin.
set -euo pipefail
. "$(dirname "$0")/../lib.sh"
dir=$STATE/openstack
address=10.77.0.$CLOUD_HOST

enter() {
	nsenter --target "$(init_pid "$dir")" --mount --net --pid --uts --ipc --root --wd \
		/usr/bin/env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 PYTHONPATH=/lab/py PYTHONWARNINGS=ignore \
		OS_CLIENT_CONFIG_FILE=/state/clouds.yaml OS_CLOUD=lab-admin ADDRESS="$address" "$@"
}

up() {
	local root
	root=$("$LAB/openstack/build.sh")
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
	spawn "$dir" $CLOUD_HOST "$LAB/openstack/cloud.sh" init "$root"
	await 30 test -e "$dir/mounted"
	enter /lab/boot
	say "OpenStack is up"
}

init() {
	hostname oslab
	echo '127.0.0.1 localhost oslab' >"$1/etc/hosts"
	: >"$1/etc/resolv.conf"
	mount -t proc proc "$1/proc"
	mount -t tmpfs tmpfs "$1/run"
	mount -t tmpfs tmpfs "$1/tmp"
	mount -t tmpfs tmpfs "$1/dev/shm"
	mount --bind -o ro "$LAB/openstack/guest" "$1/lab"
	mount --bind "$dir" "$1/state"
	exec chroot "$1" bash -c 'touch /state/mounted; while :; do sleep infinity & wait; done'
}

"$@"
