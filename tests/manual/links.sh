#!/usr/bin/env bash
# Links and anchors in the manual lead somewhere, as do mentions of its pages in the sources.
set -euo pipefail
cd "$ATLASD_SOURCE_DIR"
status=0

fail() {
    echo "$*"
    status=1
}

prose_of() {
    awk '/^ *```/ { in_code = !in_code; next } !in_code' "$1"
}

# As GitHub makes them from headings.
anchors_of() {
    prose_of "$1" | sed -nE '/^#+ /!d; s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p'
}

# Outside backquotes, and not to the web.
links_of() {
    prose_of "$1" | sed -E 's/\x60[^\x60]*\x60//g' | grep -oP '\]\(\K(?!https?:)[^)]+' || true
}

# check WHERE FILE[#ANCHOR]
check() {
    local file=${2%%#*}
    if [[ ! -e $file ]]; then
        fail "$1: there is no $file"
    elif [[ $2 == *#* ]] && ! grep -qxFe "${2#*#}" <<<"$(anchors_of "$file")"; then
        fail "$1: $file has no heading #${2#*#}"
    fi
}

for page in *.md docs/*.md docs/*/*.md; do
    while read -r link; do
        [[ $link != \#* ]] || link=${page##*/}$link
        check "$page" "$(dirname "$page")/$link"
    done < <(links_of "$page")
done

for page in docs/*.md docs/*/*.md; do
    grep -q "^|.*($page)" README.md || fail "README.md: the tables of pages lack $page"
done

while IFS=: read -r file mention; do
    check "$file" "$mention"
done < <(grep -rIoE --exclude-dir=node_modules 'docs/[a-z/-]+\.md(#[a-z0-9_-]+)?' \
    client daemon etc protocol tests)
exit "$status"
