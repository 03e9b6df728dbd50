# shellcheck shell=bash
# What a shell example from the manual finds around it. Its daemon gets a free port on loopback,
# whatever the example says, so that it meets no daemon of the user's.
set -euo pipefail

# These change the machine, need a device or a login session, or take minutes, so examples pass over
# them. `etc/run installs` and `etc/run shipping` run the build commands, and tests/system/proxy nginx.
NOT_RUN=(sudo adb systemctl systemd-escape journalctl loginctl autoreconf ./configure make nginx)
for name in "${NOT_RUN[@]}"; do
    eval "$name() { :; }"
done

# CI itself is these tasks, so only their names are checked.
etc/run() {
    grep -q "^  $1 " <<<"$("$ATLASD_SOURCE_DIR/etc/run" help)"
}

url=""
trap '[[ ! $url ]] || atlasctl stop' EXIT

atlasd() {
    if [[ $1 == serve ]]; then
        url=$(command atlasd "$@" --listen 127.0.0.1:0 --store STORE --daemon |
            sed -n 's/^listening on //p')
    else
        command atlasd "$@"
    fi
}

need_daemon() {
    [[ $url ]] || atlasd serve art
}

atlasctl() {
    local line watcher
    need_daemon
    if [[ $1 == watch ]]; then
        exec {watcher}< <(exec atlasctl --url "$url" "$@")
        read -ru "$watcher" line
        kill $!
        [[ $line == watching* ]]
    else
        command atlasctl --url "$url" "$@"
        [[ $1 != stop ]] || url=""
    fi
}

curl() {
    need_daemon
    local arguments=("${@/#localhost:7451/$url}")
    command curl --noproxy '*' --fail-with-body -sS "${arguments[@]/#http:\/\/127.0.0.1:7451/$url}"
}

sqlite3() {
    atlasctl --profile half ls
    atlasctl sync
    command sqlite3 "$@" | grep .
}

# The library is neither installed nor generated, so nothing is linked. tests/system/examples.c plays
# the README's game, and `etc/run two-files` links games with atlasd.c.
pkg-config() { :; }

cc() {
    touch atlasd.{c,o}
    command cc -fsyntax-only -I"$ATLASD_SOURCE_DIR/client" "$@"
}
