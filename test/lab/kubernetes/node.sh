#!/bin/bash
# node.sh up CLUSTER HOST: starts containerd, a kubelet and kube-proxy on a host of the lab.
# node.sh blank HOST: starts a machine that waits for kubeadm, and node.sh down HOST stops it.
# node.sh enter HOST COMMAND...: runs a command inside that node.
set -euo pipefail
. "$(dirname "$0")/../lib.sh"
export PATH=$KUBERNETES/bin:/usr/sbin:/usr/bin:/sbin:/bin
self=$LAB/kubernetes/node.sh

enter() { nsenter -t "$(init_pid "$STATE/node$1")" -m -n -p -u -i -C "${@:2}"; }

# prepare HOST CA: writes a node's settings into its folder, and goes there.
prepare() {
	local n=$1 dir=$STATE/node$1
	add_cgroups "$n"
	add_host "$n"
	mkdir -p "$dir"/{lib,log,cni} && cd "$dir"
	cat >containerd.toml <<-END
		version = 2
		disabled_plugins = ["io.containerd.internal.v1.opt"]
		[plugins."io.containerd.grpc.v1.cri"]
		sandbox_image = "localhost/pause:lab"
		restrict_oom_score_adj = true # root may lack CAP_SYS_RESOURCE
		disable_apparmor = true
		[plugins."io.containerd.grpc.v1.cri".cni]
		bin_dir = "/usr/lib/cni"
		conf_dir = "$dir/cni"
	END
	cat >cni/10-lab.conflist <<-END
		{"cniVersion": "1.0.0", "name": "lab", "plugins": [
		  {"type": "bridge", "bridge": "cni0", "isDefaultGateway": true, "hairpinMode": true,
		   "ipam": {"type": "host-local", "subnet": "10.244.$n.0/24"}},
		  {"type": "portmap", "capabilities": {"portMappings": true}}]}
	END
	cat >kubelet.yaml <<-END
		apiVersion: kubelet.config.k8s.io/v1beta1
		kind: KubeletConfiguration
		address: 10.77.0.$n
		authentication: {x509: {clientCAFile: $2}}
		containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
		cgroupDriver: cgroupfs
		failCgroupV1: false
		failSwapOn: false
		oomScoreAdj: 0
		maxOpenFiles: $(ulimit -Hn)
		resolvConf: ""
		clusterDNS: [10.77.0.1]
		clusterDomain: cluster.local
		volumePluginDir: /var/lib/kubelet/flex
		imageGCHighThresholdPercent: 100
		evictionHard: {memory.available: "0%", nodefs.available: "0%", nodefs.inodesFree: "0%", imagefs.available: "0%"}
		syncFrequency: 10s
	END
}

up() {
	local n=$2 kubeconfig=$STATE/$1/kubeconfig
	prepare "$n" "$STATE/$1/ca.crt"
	cat >kube-proxy.yaml <<-END
		apiVersion: kubeproxy.config.k8s.io/v1alpha1
		kind: KubeProxyConfiguration
		clientConnection: {kubeconfig: $kubeconfig}
		mode: iptables
		clusterCIDR: 10.244.0.0/16
		oomScoreAdj: 0
		conntrack: {maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}
	END
	spawn "$PWD" "$n" "$self" join_cgroups init "$n" "$1"
	await 240 on "$n" kubectl --kubeconfig "$kubeconfig" --cache-dir cache wait --for=condition=Ready "node/node$n" --timeout=10s
	say "node$n is up"
}

# The lab has no images of the control plane, so its programs are in /run/bin, for kubeadm's pods to mount.
blank() {
	prepare "$1" /etc/kubernetes/pki/ca.crt
	mkdir -p etc/kubernetes/{manifests,patches} etc-work kubelet.d
	mv kubelet.yaml kubelet.d/lab.conf
	echo "10.77.0.$1 node$1" | cat - /etc/hosts >etc/hosts
	spawn "$PWD" "$1" "$self" join_cgroups init_blank "$1"
	await 120 test -e booted
	# A starved API server is unready, and then rightly loses its cluster's address. So these nodes come before the rest of the lab.
	echo 16384 >"$(cgroup_of cpu "$1")/cpu.shares"
	enter "$1" ctr -n k8s.io images import - <"$STATE/providers/images/pause.tar" >/dev/null
}

# Its logs stay, where `lab load` does not look for a node.
down() {
	stop "$STATE/node$1"
	# A namespace takes its links along only some time later.
	ip -n "$(netns 1)" link delete "host$1"
	ip netns delete "$(netns "$1")"
	rm -rf --one-file-system "$STATE/node$1/lib" "$STATE/stopped$1"
	mv "$STATE/node$1" "$STATE/stopped$1"
}

# join_cgroups INIT HOST ARGS...: moves into the host's cgroups, and makes them the root of a cgroup namespace.
join_cgroups() {
	local hierarchy
	for hierarchy in "${HIERARCHIES[@]}"; do echo $$ >"$(cgroup_of "$hierarchy" "$2")/cgroup.procs"; done
	exec unshare --cgroup "$self" "$@"
}

mount_private_system() {
	local hierarchy
	mount -t tmpfs tmpfs /run
	mount --bind lib /var/lib
	mount --bind log /var/log
	mount -t sysfs sysfs /sys
	mount -o remount,bind,ro /sys
	mount -t tmpfs tmpfs /sys/fs/cgroup
	for hierarchy in "${HIERARCHIES[@]}"; do
		mkdir "/sys/fs/cgroup/$hierarchy"
		case $hierarchy in
		systemd) mount -t cgroup -o none,name=systemd cgroup /sys/fs/cgroup/systemd ;;
		unified) mount -t cgroup2 cgroup2 /sys/fs/cgroup/unified ;;
		*) mount -t cgroup -o "$hierarchy" cgroup "/sys/fs/cgroup/$hierarchy" ;;
		esac
	done
}

# The kubelet would set vm.overcommit_memory and kernel.panic for the whole machine. Only /proc/sys/net, which belongs
# to this network namespace, stays writable; plain files show the kubelet the values that it wants, so it writes none.
shield_kernel_settings() {
	local setting
	mount --bind /proc/sys /proc/sys
	mount --bind /proc/sys/net /proc/sys/net
	mount -o remount,bind,ro /proc/sys
	[ ! -w /proc/sys/kernel/panic ] || die "/proc/sys is still writable"
	for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
		kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
		echo "${setting#*=}" >"/run/sysctl-${setting//\//-}"
		mount --bind "/run/sysctl-${setting//\//-}" "/proc/sys/${setting%=*}"
	done
}

boot() {
	cd "$STATE/node$1"
	hostname "node$1"
	mount_private_system
	shield_kernel_settings
	mount --make-rshared /
	containerd --config containerd.toml >containerd.log 2>&1 &
	await 120 test -S /run/containerd/containerd.sock
}

init() {
	boot "$1"
	kubelet --config kubelet.yaml --kubeconfig "$STATE/$2/kubeconfig" --node-ip "10.77.0.$1" >kubelet.log 2>&1 &
	kube-proxy --config kube-proxy.yaml >kube-proxy.log 2>&1 &
	wait
}

init_blank() {
	(cd "$STATE/node$1" && mount -t overlay overlay -o lowerdir=/etc,upperdir=etc,workdir=etc-work /etc)
	boot "$1"
	mkdir /run/bin
	ln -s "$STATE/bin/etcd" "$KUBERNETES"/bin/kube-{apiserver,controller-manager,scheduler} /run/bin/
	touch booted
	# As under systemd, the kubelet is started again and again until kubeadm has written its files.
	while sleep 0.5; do
		[ -e /var/lib/kubelet/config.yaml ] || continue
		kubelet --config /var/lib/kubelet/config.yaml --config-dir kubelet.d --node-ip "10.77.0.$1" \
			--bootstrap-kubeconfig /etc/kubernetes/bootstrap-kubelet.conf --kubeconfig /etc/kubernetes/kubelet.conf >>kubelet.log 2>&1 || true
	done
}

"$@"
