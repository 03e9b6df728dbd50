# shellcheck shell=bash
# Types at an interactive bash that has the completion and this build's programs. Sourcing this
# moves to an empty folder.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/folder"
cd "$work/folder" || exit
export HOME=$work PATH=$ATLASD_BUILD_DIR/daemon:$ATLASD_BUILD_DIR/client:$PATH
unset "${!XDG_@}"

cat >"$work/bashrc" <<'END'
source /usr/share/bash-completion/bash_completion
source "$ATLASD_SOURCE_DIR/etc/atlasd.bash"
bind -x '"\C-o": printf "%s\n" "$READLINE_LINE"'
END

# line_after KEYS: the command line, which is never run. A session of its own keeps that bash from
# taking over the terminal.
line_after() {
    printf '%s\017\025exit\n' "$1" |
        INPUTRC=/dev/null TERM=dumb setsid --wait bash --rcfile "$work/bashrc" -i 2>/dev/null
}

# offered_after TEXT: what completion offers for the last word or part of one, a line each.
offered_after() {
    line_after "$1"$'\e*' | cut -d' ' -f"$(wc -w <<<"$1.")-" | tr -s ' ' '\n' |
        sed -E 's/\\//g; s/=$//; s/.*[,=]//'
}
