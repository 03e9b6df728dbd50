# shellcheck shell=bash
# The libFuzzer targets of tests/fuzz. What each has learnt stays in its folder for the next run.

FUZZ_DIR=$BUILD_DIR-fuzz

# The sources whose quoted words make a target's dictionary.
declare -A FUZZ_WORDS=(
    [replies]="client/net/*.c client/io/built.c protocol/wire.c protocol/texture.c"
    [fonts]="daemon/source/font/*.c"
    [krita]="daemon/source/krita/*.c"
    [openraster]="daemon/source/openraster/*.c"
    [sheets]="daemon/source/sheet/*.c daemon/source/plist.c"
    [spine]="daemon/source/spine/file.c"
    [tiled]="daemon/source/tiled/*.c"
    [ldtk]="daemon/source/ldtk/*.c"
    [png]="daemon/codec/png_file.c"
    [config]="daemon/project/config.c daemon/project/rule.c daemon/project/treatment.c protocol/profile.c protocol/texture.c"
    [edits]="daemon/project/edit_request.c daemon/project/edits.c"
    [rules]="daemon/project/rule.c daemon/project/treatment.c"
    [tps]="daemon/import/*.c"
    [pvr]="daemon/source/sheet/pvr.c"
    [content]="daemon/intake/keys.c daemon/intake/secrets.c daemon/source/mentions.c daemon/export/references.c"
    [profile]="protocol/profile.c protocol/texture.c"
)

# The names of the real files that suit a target.
declare -A FUZZ_REAL_FILES=(
    [aseprite]='\.(ase|aseprite)' [fonts]='\.fnt' [sheets]='\.(plist|json)' [tiled]='\.(tmx|tsx|tx)'
    [spine]='\.atlas'
    [small]='\.(road|9\.png)' [png]='\.png' [pictures]='\.gif'
    [pvr]='\.pvr(\.ccz|\.gz)?' [rules]='resize\.data'
    [ldtk]='\.ldtkl?'
)

write_dictionary() (
    cd "$SOURCE_DIR" || exit
    cat tests/fuzz/common.dict
    for file in ${FUZZ_WORDS[$1]:-}; do
        grep -oE '"[[:alnum:]_.!#{}]{2,24}"' "$file" || true
    done | sort -u
)

# add_real_files TARGET FOLDER
add_real_files() {
    local file name count=0
    [[ ${ATLASD_CORPUS:-} && ${FUZZ_REAL_FILES[$1]:-} ]] || return 0
    while IFS= read -r file && ((++count <= 100)); do
        name=${file##*/}
        {
            [[ $1 =~ ^(png|pictures|pvr|rules)$ ]] || printf '=== a.%s\n' "${name#*.}"
            cat "$file"
        } >"$2/real-$count"
    done < <(find "$ATLASD_CORPUS" -type f -size -8 -regextype posix-extended \
        -regex ".*${FUZZ_REAL_FILES[$1]}" | sort)
}

# fuzz_one TARGET LIBFUZZER_OPTION...
fuzz_one() {
    local target=$1 work=$FUZZ_DIR/runs/$1 folder inputs=()
    mkdir -p "$work/corpus" "$work/found"
    write_dictionary "$target" >"$work/dictionary"
    add_real_files "$target" "$work/corpus"
    for folder in "$SOURCE_DIR"/tests/fuzz/{seeds,findings}/"$target"; do
        [[ ! -d $folder ]] || inputs+=("$folder")
    done
    UBSAN_OPTIONS=print_stacktrace=1 "$FUZZ_DIR/fuzzer" --target="$target" --seeds="$work/corpus" \
        -dict="$work/dictionary" -artifact_prefix="$work/found/" -max_len=4096 -timeout=25 \
        -malloc_limit_mb=256 -print_funcs=0 -print_final_stats=1 "${@:2}" \
        "$work/corpus" "${inputs[@]}" >"$work/log" 2>&1 || touch "$work/failed"
}

report_fuzzing() {
    local target work status=0
    for target; do
        work=$FUZZ_DIR/runs/$target
        [[ -e $work/failed ]] || continue
        printf '\n--- %s\n' "$work/log"
        grep -v '^#[0-9]' "$work/log" | tail -n 80
        status=1
    done
    printf '%-12s %10s %7s %9s\n' Target Runs Edges Findings
    for target; do
        work=$FUZZ_DIR/runs/$target
        awk -v target="$target" -v found="$(find "$work/found" -type f ! -name 'slow-*' | wc -l)" '
            /^#[0-9]+.* cov: / { edges = $4 }
            /^stat::number_of_executed_units/ { runs = $2 }
            END { printf "%-12s %10d %7d %9d\n", target, runs, edges, found }' "$work/log"
    done
    return "$status"
}

# task_fuzz [SECONDS | quick] [TARGET...]
task_fuzz() {
    local length=${1:-300} targets=("${@:2}") options target running=0
    [[ $length =~ ^([1-9][0-9]*|quick)$ ]] || die "fuzz takes a number of seconds, or \"quick\""
    install_packages build fuzz
    # Ubuntu 22.04 has no such package: there libFuzzer comes with clang.
    [[ $(find "$(clang -print-resource-dir)/" -name 'libclang_rt.fuzzer*') ]] ||
        install_packages fuzz_runtime
    say "Building the fuzzer"
    mkdir -p "$FUZZ_DIR"
    # By a relative path, since make cannot take one with a space in it.
    MAKEFLAGS='' make -C "$FUZZ_DIR" -s -j"$JOBS" --no-print-directory \
        -f "$(realpath --relative-to="$FUZZ_DIR" "$SOURCE_DIR")/tests/fuzz/GNUmakefile" >&2
    ((${#targets[@]})) || mapfile -t targets < <("$FUZZ_DIR/fuzzer")

    options=(-max_total_time="$length")
    if [[ $length == quick ]]; then
        local ATLASD_CORPUS=''
        options=(-seed=1 -runs=1000 -reload=0)
        rm -rf "$FUZZ_DIR/runs"
    fi
    say "Fuzzing ${targets[*]}"
    for target in "${targets[@]}"; do
        ((running++ < JOBS)) || wait -n
        rm -rf "$FUZZ_DIR/runs/$target"/{failed,found}
        fuzz_one "$target" "${options[@]}" &
    done
    wait
    report_fuzzing "${targets[@]}"
}
