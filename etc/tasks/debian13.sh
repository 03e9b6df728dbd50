# shellcheck shell=bash
# Runs a task on Debian 13, in a chroot that is made once and kept in the cache folder.
#
# The chroot gets a copy of the sources, so nothing in it can change the checkout. Its mounts and
# processes are in namespaces of their own, which end with the task.

CHROOT=$TASK_CACHE/debian13

debian_mirror() {
    # shellcheck disable=SC2016 # The field is apt's.
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | awk '/^https?:/ && !seen++'
}

# It gets its name only once it is whole, so one that was interrupted is made again.
make_chroot() {
    local mirror=${DEBIAN_MIRROR:-} draft=$CHROOT.draft
    install_packages chroot
    if [[ ! $mirror ]]; then
        [[ $(debian_mirror) ]] || update_package_lists
        mirror=$(debian_mirror)
    fi
    [[ $mirror ]] || die "apt names no Debian mirror: set DEBIAN_MIRROR to the address of one"

    say "Making a Debian 13 chroot in $CHROOT"
    as_root rm -rf --one-file-system "$draft"
    as_root unshare --mount debootstrap --variant=minbase --force-check-gpg trixie "$draft" \
        "$mirror" >"$CHROOT.log" 2>&1 || die "debootstrap failed:"$'\n'"$(tail "$CHROOT.log")"
    # Packages must not start their services, and a cache need not survive a power cut.
    printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$draft/usr/sbin/policy-rc.d"
    as_root install -m 644 /dev/stdin "$draft/etc/dpkg/dpkg.cfg.d/unsafe-io" <<<force-unsafe-io
    as_root mv "$draft" "$CHROOT"
}

copy_sources_to_chroot() {
    as_root rm -rf --one-file-system "$CHROOT/atlasd"
    as_root mkdir "$CHROOT/atlasd"
    git -C "$SOURCE_DIR" ls-files -z --cached --others --exclude-standard |
        tar -C "$SOURCE_DIR" --create --null --files-from=- --ignore-failed-read |
        as_root tar -C "$CHROOT/atlasd" --extract --no-same-owner
}

# in_chroot COMMAND...: passes on only the settings that name no path of this machine.
in_chroot() {
    local name settings=(HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin ATLASD_CORPUS=/mnt/corpus)
    local corpus=${ATLASD_CORPUS:-$SOURCE_DIR/../shared/corpus}
    for name in BROWSER_TESTS CFLAGS COMPILER_CACHE CONFIGURE_FLAGS JOBS SKIP_TESTS TERM http_proxy; do
        [[ ! ${!name:-} ]] || settings+=("$name=${!name}")
    done
    as_root cp /etc/hosts /etc/resolv.conf "$CHROOT/etc"
    # shellcheck disable=SC2016 # The inner shell expands these.
    as_root unshare --mount --pid --kill-child sh -ec '
        root=$1 corpus=$2
        shift 2
        mount --bind "$root" "$root"
        mount -t proc proc "$root/proc"
        mount --rbind /dev "$root/dev"
        mount --rbind /sys "$root/sys"
        if [ -d "$corpus" ]; then
            mount -t tmpfs tmpfs "$root/mnt"
            mount --bind -o ro,X-mount.mkdir "$corpus" "$root/mnt/corpus"
        fi
        exec chroot "$root" "$@"' sh "$CHROOT" "$corpus" \
        env --ignore-environment --chdir=/atlasd "${settings[@]}" "$@"
}

# task_debian13 [TASK [ARGUMENT...]]
task_debian13() {
    local lock
    [[ -e $SOURCE_DIR/.git ]] || die "debian13 needs a Git checkout"
    mkdir -p "$TASK_CACHE"
    exec {lock}>"$CHROOT.lock"
    flock "$lock"
    [[ -d $CHROOT ]] || make_chroot
    copy_sources_to_chroot
    (($#)) || set -- tests 'tests/unit/%'
    in_chroot etc/run "$@"
}
