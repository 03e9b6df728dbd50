#!/usr/bin/env bash
# Each rule of the layout's lint refuses a small tree that breaks only it.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

add() {
    mkdir -p "$(dirname "$1")"
    echo "$2" >>"$1"
}

sound_tree() {
    rm -rf protocol client daemon
    add protocol/wire.c '#include "protocol/wire.h"'
    add daemon/os/linux/fs.c '#include <linux/openat2.h>'
    add daemon/base/map.c '#include <stdlib.h>'
    add daemon/base/map.c '#include "base/log.h"'
    add daemon/source/font/font.c '#include "base/map.h"'
    add client/net/http.c '#include "client/model/plan.h"'
    add client/model/plan.h '#include "client/atlasd.h"'
    add client/client.c '#include "client/game/layer.h"'
}

# refuses FILE LINE FINDING
refuses() {
    sound_tree
    add "$1" "$2"
    local findings
    if findings=$("$ATLASD_SOURCE_DIR/etc/tasks/layers.sh") || [[ $findings != *"$3"* ]]; then
        echo "$1 with $2 should give \"$3\", but gave: $findings"
        exit 1
    fi
}

sound_tree
"$ATLASD_SOURCE_DIR/etc/tasks/layers.sh"
refuses daemon/os/lock.c '#include "base/error.h"' 'daemon/os may not include'
refuses daemon/source/font/page.c '#include "store/store.h"' 'daemon/source may not include'
refuses daemon/unknown/a.c '#include "base/map.h"' 'daemon/unknown may not include'
refuses daemon/http/a.c '#include "client/io/files.h"' 'daemon/http may not include'
refuses protocol/a.c '#include "base/map.h"' 'protocol may not include'
refuses client/io/a.c '#include "client/model/plan.h"' 'client/io may not include'
refuses client/net/a.c '#include "client/game/layer.h"' 'client/net may not include'
refuses client/game/a.c '#include "client/net/http.h"' 'client/game may not include'
refuses client/examples/a.c '#include "client/io/files.h"' 'client/examples may not include'
refuses daemon/base/log.c '#include "base/map.h"' 'in a circle'
refuses daemon/watch/a.c '#include <sys/inotify.h>' 'only os/ may include <sys/inotify.h>'
refuses daemon/http/a.c 'pthread_mutex_t lock;' 'only os/ may use pthread_mutex_t'
