# The lab's hosts: network namespaces on one bridge, with no way out.
# Host N has the address 10.77.0.N on lan0, and pods in 10.244.N.0/24.
# shellcheck shell=bash
LAB=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
. "$LAB/../../hack/lib.sh"

COREDNS_VERSION=1.8.4
STATE=$CACHE/lab/state
KUBERNETES=$CACHE/lab/kubernetes-$KUBERNETES_VERSION
SERVICES=10.96.0.0/16
CLOUD_HOST=10
HIERARCHIES=(cpu cpuacct cpuset memory devices freezer blkio pids systemd unified)
COREDNS=$CACHE/lab/coredns-$COREDNS_VERSION

need_kubernetes() {
	conda_env "$KUBERNETES" kubernetes-{server,node,client}="$KUBERNETES_VERSION"
	conda_env "$COREDNS" coredns="$COREDNS_VERSION"
}

netns() { echo "ironstack-lab$1"; }
on() { nsenter --net="/run/netns/$(netns "$1")" "${@:2}"; }

add_host() {
	local n=$1 ns peer
	ns=$(netns "$n")
	[ ! -e "/run/netns/$ns" ] || return 0
	[ "$n" = 1 ] || add_host 1
	mkdir -p "$STATE" && echo "$ns" >>"$STATE/netns"
	ip netns add "$ns"
	ip -n "$ns" link set lo up
	if [ "$n" = 1 ]; then
		# A fixed MAC, or the bridge changes its own each time a port is added.
		ip -n "$ns" link add lan0 address 02:77:00:00:00:01 type bridge
	else
		ip -n "$(netns 1)" link add "host$n" type veth peer name lan0 netns "$ns"
		ip -n "$(netns 1)" link set "host$n" master lan0 up
	fi
	ip -n "$ns" addr add "10.77.0.$n/24" dev lan0
	ip -n "$ns" link set lan0 up
	# There is no default route, and a ClusterIP needs some route before it is translated.
	ip -n "$ns" route add $SERVICES dev lan0 src "10.77.0.$n"
	for peer in 1 2 3 4; do
		[ $peer = "$n" ] || ip -n "$ns" route add "10.244.$peer.0/24" via "10.77.0.$peer"
	done
	on "$n" sysctl -qw net.ipv4.ip_forward=1 # belongs to that network namespace alone
}

# add_segment NAME NUMBER [bare]: adds the network 10.NUMBER.0.0/24 and fdNUMBER::/64, on the interface NAME of both nodes.
# Its switch is a bridge on the cloud's host, which is also its client. Node N is on the port NAME-N. On a bare one the nodes have no address.
add_segment() {
	local switch host
	switch=$(netns $CLOUD_HOST)
	ip -n "$switch" link add "$1" address "02:77:00:00:$2:10" type bridge mcast_snooping 0
	for host in 1 2; do
		ip -n "$switch" link add "$1-$host" type veth peer name "$1" netns "$(netns $host)"
		ip -n "$switch" link set "$1-$host" master "$1" up
	done
	for host in 1 2 $CLOUD_HOST; do
		ip -n "$(netns "$host")" link set "$1" up
		[ -z "${3:-}" ] || [ "$host" = $CLOUD_HOST ] || continue
		ip -n "$(netns "$host")" addr add "10.$2.0.$host/24" dev "$1"
		ip -n "$(netns "$host")" addr add "fd$2::$host/64" dev "$1" nodad
	done
}

# spawn DIR HOST COMMAND...: starts the command as PID 1 of new namespaces, so that its end is the end of all it starts.
spawn() {
	env -i PATH="$PATH" IRONSTACK_CACHE="$CACHE" setsid nsenter --net="/run/netns/$(netns "$2")" \
		unshare --pid --fork --kill-child --mount --mount-proc --uts --ipc \
		"${@:3}" </dev/null >"$1/init.log" 2>&1 &
	echo "$! $(started $!)" >"$1/pid"
}

# cgroup_of HIERARCHY HOST
cgroup_of() {
	local id
	case $1 in systemd) id=name=systemd ;; unified) id= ;; *) id=$1 ;; esac
	echo "/sys/fs/cgroup/$1$(awk -F: -v id="$id" '$2 == id {print $3}' /proc/self/cgroup)/ironstack-lab$2"
}

# add_cgroups HOST: makes a cgroup below the current one in each hierarchy, so that the caller's limits still apply.
add_cgroups() {
	local hierarchy own
	[ -d /sys/fs/cgroup/unified ] || die "the lab needs the hybrid cgroup layout (systemd.unified_cgroup_hierarchy=0)"
	for hierarchy in "${HIERARCHIES[@]}"; do
		own=$(cgroup_of "$hierarchy" "$1")
		mkdir -p "$own" && echo "$own" >>"$STATE/cgroups"
		[ "$hierarchy" != cpuset ] || cp "$own"/../cpuset.{cpus,mems} "$own/"
	done
}

started() { awk '$3 != "Z" { print $22 }' "/proc/$1/stat" 2>/dev/null; }

# Prints the PID 1 that spawn started for DIR. The start time tells it from a later process with that number.
init_pid() {
	local pid since
	[ -e "$1/pid" ] && read -r pid since <"$1/pid" && [ "$(started "$pid")" = "$since" ] && pgrep -P "$pid"
}

# stop DIR: ends what spawn started for DIR, if it still runs.
stop() {
	local pid
	pid=$(init_pid "$1") || return 0
	kill -KILL "$pid"
	await 60 test ! -e "/proc/$pid"
}

tear_down() {
	local file cgroup ns
	for file in "$STATE"/*/pid; do stop "${file%/pid}"; done
	[ ! -e "$STATE/cgroups" ] || while read -r cgroup; do
		[ ! -d "$cgroup" ] || await 20 find "$cgroup" -depth -type d -exec rmdir {} +
	done <"$STATE/cgroups"
	[ ! -e "$STATE/netns" ] || while read -r ns; do
		[ ! -e "/run/netns/$ns" ] || ip netns delete "$ns"
	done <"$STATE/netns"
	! grep -qF " $STATE" /proc/self/mountinfo || die "something is still mounted under $STATE"
	rm -rf --one-file-system "$STATE"
}
