# shellcheck shell=bash
# What each task needs, under names that Debian 12 and Ubuntu 22.04 and their successors know.

declare -A PACKAGES=(
    [build]="build-essential autoconf automake libtool pkg-config
             libmicrohttpd-dev libjansson-dev libsqlite3-dev libpng-dev libjpeg-dev libisal-dev
             libdeflate-dev libzstd-dev libxxhash-dev libutf8proc-dev libxml2-dev libplist-dev uthash-dev
             libastcenc-dev libstb-dev libcurl4-openssl-dev zlib1g-dev librsvg2-dev libwebp-dev
             libgif-dev libqoi-dev libminizip-dev liblzf-dev
             libsystemd-dev liblcms2-dev libavif-dev libqrcodegen-dev"
    [art]="libcairo2-dev"
    [examples]="libsdl2-dev libgles-dev libgl1-mesa-dri"
    [picture]="pngquant"
    [tests]="check xvfb imagemagick sqlite3 git rsync vim-tiny libglib2.0-bin curl tiled busybox
             librsvg2-bin webp libavif-bin nginx-light bash-completion
             astcenc etc1tool libegl-dev libegl-mesa0 libgles-dev libgl1-mesa-dri python3 python3-psd-tools
             love xauth zip"
    [shipping]="cmake gcc-mingw-w64-x86-64-win32 gcc-aarch64-linux-gnu libc6-dev-arm64-cross"
    [sources]="dpkg-dev"
    [keyring]="debian-archive-keyring"
    [emscripten]="emscripten"
    [fuzz]="clang"
    [fuzz_runtime]="libclang-rt-dev"
    [package]="debhelper"
    [lintian]="lintian"
    [ccache]="ccache"
    [chroot]="debootstrap debian-archive-keyring"
    [bench]="curl imagemagick libavif-bin librsvg2-bin nginx-light pngquant webp wrk"
    [lint]="clang-format clang-tidy shellcheck lua-check"
    [browser]="openssl zbar-tools chromium"
    [firefox]="firefox-esr"
    [node]="nodejs npm"
)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

run_apt() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

# One dead source in the machine's list need not stop us: what needs the lists decides.
update_package_lists() {
    run_apt update >&2 || say "Some package lists could not be updated"
}

# install_packages PURPOSE...
install_packages() {
    local purpose package missing=()
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian or Ubuntu: install the likes of etc/tasks/packages.sh yourself"
        return
    fi
    for purpose; do
        for package in ${PACKAGES[$purpose]}; do
            [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
                missing+=("$package")
        done
    done
    ((${#missing[@]})) || return 0

    ((EUID == 0)) || command -v sudo >/dev/null ||
        die "ask root to run: apt-get install ${missing[*]}"
    say "Installing ${missing[*]}"
    update_package_lists
    run_apt install --no-install-recommends "${missing[@]}" >/dev/null
    # Configure has to look again when there is a new library.
    [[ ! " ${missing[*]} " =~ (-dev| check)\  ]] || rm -f "$BUILD_DIR/configured-with"
}

# have_node MAJOR_VERSION: installs Node.js if there is none, and fails if it is older than that.
have_node() {
    # Debian's npm conflicts with a Node.js from elsewhere, so keep one that is there.
    command -v npm >/dev/null || install_packages node
    command -v node >/dev/null && (($(node -p 'parseInt(process.versions.node)') >= $1))
}

NPM_QUIETLY=(--ignore-scripts --no-audit --no-fund --loglevel=error)

# install_node_modules FOLDER TARGET: installs what FOLDER/package-lock.json lists into TARGET.
install_node_modules() {
    local folder=$1 target=$2
    have_node 18 ||
        die "this needs Node.js 18 or later, and $(command -v node) is $(node --version)"

    local installed=$target/node_modules/installed-lock.json
    cmp -s "$folder/package-lock.json" "$installed" && return
    say "Installing the npm packages of ${folder#"$SOURCE_DIR"/}/package.json"
    if [[ $folder != "$target" ]]; then
        mkdir -p "$target"
        cp "$folder/package.json" "$folder/package-lock.json" "$target"
    fi
    # Not `npm ci`, which refuses a lock file that lacks optional packages for other platforms.
    (cd "$target" && npm install --no-save "${NPM_QUIETLY[@]}" >&2)
    cp "$folder/package-lock.json" "$installed"
}
