#!/usr/bin/env bash
# The programs, the man pages and the completion agree on what there is.
set -euo pipefail
# shellcheck source=tests/shipping/readline.bash
source "$ATLASD_SOURCE_DIR/tests/shipping/readline.bash"
status=0

# agree WHAT SOURCE_OF_TRUTH ITS_WORDS OTHER ITS_WORDS
agree() {
    local difference
    [[ $3 ]] || { echo "Found no $1 in $2" && status=1; }
    difference=$(comm -3 <(sort -u <<<"$3") <(sort -u <<<"$5"))
    [[ ! $difference ]] || status=1
    [[ ! $difference ]] || sed "s|^\t|$1: not in $2, but in $4: |; t; s|^|$1: missing from $4: |" \
        <<<"$difference"
}

page() {
    sed 's/\\-/-/g' "$ATLASD_SOURCE_DIR/etc/man/$1.in"
}

# terms PAGE HEADING_PATTERN: the bold words that head the entries of those sections.
terms() {
    page "$1" | awk -v wanted="^($2)\$" '
        /^\.S[HS] / { inside = substr($0, 5) ~ wanted }
        inside && previous == ".TP" && /^\.B/ {
            gsub(/"[^"]*"/, "")
            for (i = 2; i <= NF; i++) if ($i ~ /^[-a-z]/) print $i
        }
        { previous = $0 }'
}

# listed_by HEADING COMMAND...: the first word of each row under that heading of --help.
listed_by() {
    "${@:2}" --help | sed -n "/^$1:/,/^\$/p" | grep -oP '^  \K\S+'
}

# accepted ARGUMENT...: the choices that atlasd lists when it refuses a build with these.
accepted() {
    { atlasd build . --out out "$@" 2>&1 || true; } |
        sed -nE 's/.*( are|one of|; use) //; T; s/(;|, and ).*//; s/,? (or )?/\n/g; p'
}

# check_choices WHAT TYPED ARGUMENT...
check_choices() {
    local choices
    choices=$(accepted "${@:3}")
    agree "$1" atlasd "$choices" "the completion" "$(offered_after "atlasd build $2")"
    agree "$1" atlasd "$choices" atlasd.1 \
        "$(page atlasd.1 | grep '^\.B' | tr ' ' '\n' | grep -Fx "$choices")"
}

# check_options HEADING_PATTERN PROGRAM [COMMAND]
check_options() {
    local options
    options=$(listed_by Options "${@:2}")
    agree "options of ${*:2}" --help "$options" "$2.1" "$(terms "$2.1" "$1")"
    agree "options of ${*:2}" --help "$options" "the completion" "$(offered_after "${*:2} --")"
}

# schema_keys KEY...: the properties of the object at that path.
schema_keys() {
    python3 -c '
import json, sys
node = json.load(sys.stdin)
for key in sys.argv[1:]:
    node = node[key]
print(*(key for key in node["properties"] if key[0].isalpha()), sep="\n")' "$@" \
        <"$ATLASD_SOURCE_DIR/etc/atlasd.schema.json"
}

for program in atlasd atlasctl; do
    commands=$(listed_by Commands $program)
    agree "commands of $program" --help "$commands" $program.1 "$(terms $program.1 COMMANDS)"
    agree "commands of $program" --help "$commands" "the completion" "$(offered_after "$program ")"
done
check_options OPTIONS atlasctl
for command in $(listed_by Commands atlasd); do
    check_options "OPTIONS|Options of .*$command.*" atlasd "$command"
done

check_choices formats "--format " --profile full --format '?'
check_choices bases "--profile " --profile unknown
check_choices overrides "--profile full," --profile full,unknown=1
check_choices textures "--profile full,texture=" --profile full,texture=unknown
check_choices containers "--profile full,container=" --profile full,container=unknown
check_choices "log levels" "--log-level " --log-level unknown

agree settings "the schema" "$(schema_keys)" atlasd.json.5 "$(terms atlasd.json.5 SETTINGS)"
agree rules "the schema" "$(schema_keys \$defs rule)" atlasd.json.5 "$(terms atlasd.json.5 RULES)"
agree functions atlasd.h \
    "$(grep -oP '^(ATLASD_API|static inline) [^(]*\Katlasd_\w+?(?=(_sized)?\()' "$ATLASD_SOURCE_DIR/client/atlasd.h")" \
    libatlasd.3 "$(page libatlasd.3 | sed -n '/^.SH FUNCTIONS/,/^.SH/p' | grep -o 'atlasd_\w*')"
exit "$status"
