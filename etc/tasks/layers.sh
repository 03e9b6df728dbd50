#!/usr/bin/env bash
# Checks the layout of the tree in the working directory, and prints what breaks it.
set -euo pipefail

# Each may include itself and those before it. A subfolder belongs to its folder.
DAEMON_LAYERS="os base image codec texture lossy project atlas source import watch store intake plan
    render model arrange publish cost engine export http command"
# The same, but that those joined by | may not include each other. A dot is client/ itself.
CLIENT_LAYERS="io decode model net|game . ctl|examples"

# What the daemon may use only in os/, since some system lacks it.
SYSTEM_HEADERS='(linux|systemd|net|netinet|arpa)/.*|sys/[^p].*|sys/p(rctl|oll).h|(unistd|fcntl|dirent|dlfcn|endian'
SYSTEM_HEADERS+='|byteswap|fts|ftw|glob|ifaddrs|malloc|netdb|poll|pthread|pwd|sched|semaphore|signal|spawn).h'
SYSTEM_CALLS='pthread_[a-z_]+|qsort_r|strerror_r|memrchr|reallocarray|strchrnul|mempcpy'

sources() {
    find "$@" \( -name '*.[ch]' -o -name '*.cpp' \) -print0 | sort -z
}

# Prints FILE:LINE:HEADER for each include that opens with the given mark.
includes() {
    sources "${@:2}" | xargs -0 grep -Hno "^ *# *include *$1[^\">]*" | sed 's/ *# *include *.//'
}

check_layers() {
    includes '"' protocol client daemon | awk -F: -v daemon="${DAEMON_LAYERS//$'\n'/}" -v client="$CLIENT_LAYERS" '
        function number(top, layers,    count, steps, names, i, j) {
            count = split(layers, steps, " ")
            for (i = 1; i <= count; i++)
                for (j = split(steps[i], names, "|"); j; j--)
                    level[top "/" names[j]] = i
        }
        function layer(path,    parts, count) {
            count = split(path, parts, "/")
            return parts[1] == "protocol" ? parts[1] : parts[1] "/" (count > 2 ? parts[2] : ".")
        }
        BEGIN { number("daemon", daemon); number("client", client) }
        {
            from = layer($1)
            to = layer($3 ~ /^(protocol|client)\// ? $3 : "daemon/" $3)
            if (from == "client/examples")
                is_allowed = $3 !~ /\// # They are written as a game would be.
            else if (from == to || to == "protocol" || $3 == "client/atlasd.h" && from ~ /^client/)
                is_allowed = from == "protocol" || from in level
            else
                is_allowed = from in level && to in level && level[to] < level[from] &&
                    substr(from, 1, 6) == substr(to, 1, 6)
            if (!is_allowed)
                print $1 ":" $2 ": " from " may not include " $3
        }'
}

# A .c and its .h count as one.
check_circles() {
    includes '"' protocol client daemon |
        sed -E 's/^daemon\///; s/\.(c|h|cpp):[0-9]+:/ /; s/\.h$//' | { tsort >/dev/null || true; } 2>&1 |
        sed 's/^tsort: -: .*/these files include each other in a circle:/; s/^tsort:/   /'
}

check_system() {
    includes '<' daemon -path daemon/os -prune -o | { grep -E ":($SYSTEM_HEADERS)\$" || true; } |
        sed -E 's/([^:]*)$/ only os\/ may include <\1>/'
    sources daemon -path daemon/os -prune -o | { xargs -0 grep -HnowE "$SYSTEM_CALLS" || true; } |
        sed -E 's/([^:]*)$/ only os\/ may use \1/'
}

findings=$(check_layers && check_circles && check_system)
[[ ! $findings ]] || {
    echo "$findings"
    exit 1
}
