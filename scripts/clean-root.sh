# shellcheck shell=bash
# Minimal Debian roots, for scripts/check-install. It sets `roots` (their folder), `release` and `mirror`.
# Mounts exist only while a command runs in a root, and only for it, so a root is safe to delete.
# shellcheck disable=SC2154

# The first Debian archive in the host's apt settings.
host_mirror() {
    # shellcheck disable=SC2016 # apt expands it.
    apt-get indextargets --format '$(REPO_URI)' 'Identifier: Packages' 'Label: Debian' | sed -n 1p
}

# as_admin ROOT COMMAND...: the command sees none of the host's files, and what it starts ends with it.
as_admin() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --mount --pid --fork --kill-child bash -ec '
        mount --bind "$1" "$1"
        mount -t proc proc "$1/proc"
        mount --rbind /dev "$1/dev"
        mount --rbind /sys "$1/sys"
        mount --bind "$0" "$1/var/cache/apt/archives"
        chroot "$1" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive "${@:2}"
        exit' "$roots/archives" "$@"
}

# as_user ROOT COMMAND...: as an ordinary user, in a folder that holds nothing of gpulab's.
as_user() {
    as_admin "$1" setpriv --reuid=learner --regid=learner --init-groups \
        env --chdir=/home/learner/elsewhere HOME=/home/learner USER=learner PATH=/usr/local/bin:/usr/bin "${@:2}"
}

# apt_in ROOT ARGUMENT...
apt_in() {
    as_admin "$1" apt-get -qq --no-install-recommends "${@:2}" >/dev/null </dev/null
}

# fresh_root NAME MODEL: makes $roots/NAME a copy of the root MODEL, which reaches the mirror as the host does.
fresh_root() {
    local copy=$roots/$1
    rm -rf "$copy"
    cp -a --reflink=auto "$roots/$2" "$copy"
    cp --dereference --remove-destination /etc/hosts /etc/resolv.conf "$copy/etc/"
    apt-config dump | sed -nE '/^Acquire::(Check-|https?::Proxy)/p' >"$copy/etc/apt/apt.conf.d/host"
    echo "deb $mirror $release main" >"$copy/etc/apt/sources.list"
    apt_in "$copy" update
}

# The least that Debian can be, and one user.
need_base_root() {
    [[ ! -d $roots/base ]] || return 0
    local new=$roots/unfinished
    rm -rf "$new"
    mkdir -p "$roots/archives"
    unshare --mount debootstrap --variant=minbase --cache-dir="$roots/archives" "$release" "$new" "$mirror" >/dev/null
    printf '#!/bin/sh\nexit 101\n' >"$new/usr/sbin/policy-rc.d"
    chmod +x "$new/usr/sbin/policy-rc.d"
    echo force-unsafe-io >"$new/etc/dpkg/dpkg.cfg.d/throwaway"
    as_admin "$new" useradd --create-home learner
    as_admin "$new" install -d -o learner -g learner /home/learner/elsewhere
    mv "$new" "$roots/base"
}

# That, with drivers for OpenGL and OpenCL, but with no fonts and none of gpulab's libraries.
need_desktop_root() {
    [[ ! -d $roots/desktop ]] || return 0
    fresh_root unfinished base
    apt_in "$roots/unfinished" install libegl1 libgl1 libgl1-mesa-dri ocl-icd-libopencl1 pocl-opencl-icd
    mv "$roots/unfinished" "$roots/desktop"
}
