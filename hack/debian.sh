# Makes root file systems from Debian's packages. Needs lib.sh.
# shellcheck shell=bash

DEBIAN_SUITE=trixie

# mirror LABEL: prints the mirror that this machine uses for one of Debian's archives, if that is a plain web server.
mirror() {
	# shellcheck disable=SC2016 # apt expands these
	apt-get indextargets --format '$(LABEL)|$(REPO_URI)' | awk -F'|' -v label="$1" '$1 == label && $2 ~ /^http/ && !seen++ { print $2 }'
}

need_mmdebstrap() {
	command -v apt-get >/dev/null || die "this is built from Debian's packages, which takes a machine with apt and mmdebstrap"
	if [ "$(id -u)" != 0 ]; then
		command -v mmdebstrap >/dev/null || die "install the packages mmdebstrap, uidmap and debian-archive-keyring"
		return
	fi
	need_packages mmdebstrap
	# An older keyring does not know the suite's signing key.
	if [ ! -e "/usr/share/keyrings/debian-archive-$DEBIAN_SUITE-automatic.gpg" ]; then
		apt-get -o DPkg::Lock::Timeout=300 update -qq >&2 || say "some package lists could not be refreshed"
		apt-get -o DPkg::Lock::Timeout=300 install -y -qq debian-archive-keyring >&2
	fi
}

# bootstrap LOG TARGET OPTION...: runs mmdebstrap, with Debian's security updates.
bootstrap() {
	local main security private=()
	main=$(mirror Debian) security=$(mirror Debian-Security)
	# A private mount namespace keeps mmdebstrap's /dev, /proc and /sys mounts off the machine. Without root it makes its own.
	[ "$(id -u)" != 0 ] || private=(unshare --mount --propagation private)
	"${private[@]}" mmdebstrap --variant=apt --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
		--dpkgopt='force-unsafe-io' --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
		"${@:3}" $DEBIAN_SUITE "$2" \
		"deb ${main:-http://deb.debian.org/debian} $DEBIAN_SUITE main non-free-firmware" \
		"deb ${security:-http://deb.debian.org/debian-security} $DEBIAN_SUITE-security main" >"$1" 2>&1 ||
		{ tail -n 30 "$1" >&2; die "mmdebstrap failed: see $1"; }
}
