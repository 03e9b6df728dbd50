# shellcheck shell=bash
# Debian's source packages, from the mirrors that apt uses, without changing apt's own settings.

# Each release of the system has its own versions.
DEBIAN_SOURCES=$TASK_CACHE/sources-$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release 2>/dev/null || :)

source_apt() {
    local apt=$DEBIAN_SOURCES/.apt
    apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$apt/sources" \
        -o Dir::State::Lists="$apt/lists" -o Dir::Cache="$apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

update_source_lists() {
    local list apt=$DEBIAN_SOURCES/.apt
    rm -rf "$apt/sources"
    mkdir -p "$apt/sources" "$apt/lists/partial"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ ! -f $list ]] || sed -E '/^deb-src /d; s/^deb /deb-src /; s/^Types:.*/Types: deb-src/' \
            "$list" >"$apt/sources/${list##*/}"
    done
    source_apt update 2>"$apt/update.log" || : # Other vendors' lists often have no sources.
}

# The lists of another release of Debian, from the mirror that this one uses.
update_suite_lists() {
    local apt=$DEBIAN_SOURCES/.apt mirror=${DEBIAN_MIRROR:-$(debian_mirror)}
    [[ $mirror ]] || die "apt names no Debian mirror: set DEBIAN_MIRROR to the address of one"
    install_packages keyring
    rm -rf "$apt/sources"
    mkdir -p "$apt/sources" "$apt/lists/partial"
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" \
        >"$apt/sources/$1.list"
    source_apt update 2>"$apt/update.log" || :
}

source_folder() {
    echo "$DEBIAN_SOURCES/${1%/*}"
}

# A folder gets its name only once it is whole. Debian's patches are applied.
fetch_source() {
    local draft=$DEBIAN_SOURCES/.draft
    say "Fetching the source of $1"
    rm -rf "$draft"
    mkdir "$draft"
    (cd "$draft" && source_apt source --only-source "$1" >log 2>&1) ||
        die "apt has no source of $1:"$'\n'"$(cat "$DEBIAN_SOURCES/.apt/update.log" "$draft/log")"
    mv "$draft"/*/ "$DEBIAN_SOURCES/$1"
    rm -rf "$draft"
}

# fetch_sources SOURCE_PACKAGE[/SUITE]...: leaves each in $DEBIAN_SOURCES/NAME.
fetch_sources() (
    local package is_updated=
    mkdir -p "$DEBIAN_SOURCES"
    exec 9>"$DEBIAN_SOURCES/.lock"
    flock 9
    for package; do
        [[ ! -d $(source_folder "$package") ]] || continue
        if [[ $package == */* ]]; then
            update_suite_lists "${package#*/}"
            is_updated=
        else
            [[ $is_updated ]] || update_source_lists
            is_updated=yes
        fi
        fetch_source "${package%/*}"
    done
)
