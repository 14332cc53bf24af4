#!/bin/bash
# Builds the root file system of the real guests in the cache, once, and prints its path.
# It is what an image of Cluster API's image-builder is: cloud-init, containerd, kubeadm, and the container images that kubeadm asks for.
set -euo pipefail
. "$(dirname "$0")/../../lib.sh"
. "$REPO/hack/debian.sh"
here=$LAB/openstack/image

packages=(
	systemd-sysv systemd-resolved dbus cloud-init iproute2 iputils-ping procps curl busybox
	containerd runc containernetworking-plugins iptables conntrack
)
root=$CACHE/lab/guest-$({ echo "$DEBIAN_SUITE $KUBERNETES_VERSION $COREDNS_VERSION" && find "$here" -type f | LC_ALL=C sort | xargs -d '\n' cat; } | digest)

if [ ! -e "$root/.built" ]; then
	need_mmdebstrap
	need_kubernetes
	etcd=$(tool etcd)
	say "building the guests' root file system (about 2 minutes, once)"
	! grep -qF " $root" /proc/self/mountinfo || die "something is mounted under $root"
	rm -rf --one-file-system "$root"
	bootstrap "$root.log" "$root" --dpkgopt='path-exclude=/usr/share/doc/*' --include="$(IFS=, && echo "${packages[*]}")"
	mkdir -p "$root/opt/programs"
	cp "$KUBERNETES"/bin/{kubeadm,kubectl,kubelet} "$root/usr/local/bin/"
	cp "$KUBERNETES"/bin/kube-{apiserver,controller-manager,scheduler,proxy} "$COREDNS/bin/coredns" "$etcd" "$root/opt/programs/"
	cp -R "$here/files/." "$root/"
	# shellcheck disable=SC2016 # the inner shell expands these
	unshare --mount --pid --fork --net sh -ec 'mount -t proc proc "$1/proc"; exec chroot "$@"' - "$root" bash -s "$KUBERNETES_VERSION" <"$here/customize" >&2
	touch "$root/.built"
fi
echo "$root"
