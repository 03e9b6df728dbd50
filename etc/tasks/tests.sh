# shellcheck shell=bash
# Runs `make check`, and counts libcheck's and Node's tests where Automake would count programs.

# Prints how many tests passed, failed and were skipped in one program, given its .trs file.
count_tests() {
    awk '
        /^:global-test-result:/ { result = $2 }
        /^SKIP:/ { skipped++ }
        /^[0-9]+%: Checks: / { counted = 1; passed += $3 - $5 - $7; failed += $5 + $7 }
        /^# pass [0-9]+$/ { counted = 1; passed += $3 }
        /^# (fail|cancelled) [0-9]+$/ { failed += $3 }
        /^# skipped [0-9]+$/ { skipped += $3 }
        END {
            if (result == "SKIP") skipped = skipped ? skipped : 1
            else if (result != "PASS") failed = failed ? failed : 1 # It may have died unheard.
            else if (!counted) passed = 1
            print passed + 0, failed + 0, skipped + 0
        }' "$1" "${1%.trs}.log"
}

# run_tests MAKE_ARGUMENT...
run_tests() {
    local status=0 passed=0 failed=0 skipped=0 result counts
    say "Testing"
    find "$BUILD_DIR" -name '*.trs' -delete
    # Automake's own totals would only contradict ours.
    # One more than the cores, since tests spend much of their time waiting.
    JOBS=$((JOBS + 1)) run_make "$@" 2>&1 |
        sed -uE '/^(=+|Testsuite summary .*|# [A-Z]+: +[0-9]+|See .*test-suite.log.*)$/d' || status=1

    while IFS= read -rd '' result; do
        read -ra counts < <(count_tests "$result")
        passed=$((passed + counts[0])) failed=$((failed + counts[1])) skipped=$((skipped + counts[2]))
        if ((counts[1])); then
            printf '\n--- %s\n' "${result%.trs}.log"
            cat "${result%.trs}.log"
        else
            sed -n '/^SKIP:/p' "${result%.trs}.log"
        fi
    done < <(find "$BUILD_DIR" -name '*.trs' -print0 | sort -z)

    ((passed + failed + skipped)) || die "no test ran"
    printf '%d passed, %d failed' "$passed" "$failed"
    ((skipped == 0)) || printf ', %d skipped' "$skipped"
    printf '\n'
    ((status == 0 && failed == 0))
}

# Where these cannot be had, tests/engines/run.sh says why it skips.
install_browser_tests() {
    [[ ${BROWSER_TESTS:-} != no ]] && have_node 20 || return 0
    # Ubuntu has its browsers only as snaps, under other names.
    if ! grep -qs '^ID=ubuntu' /etc/os-release; then
        if [[ ${BROWSER_ENGINE:-} == firefox ]]; then
            [[ ${FIREFOX:-} ]] || install_packages firefox
        else
            [[ ${CHROMIUM:-} ]] || install_packages browser
        fi
    fi
    install_node_modules "$SOURCE_DIR/tests/engines" "$SOURCE_DIR/tests/engines"
}

# list_tests PATTERNS PATTERNS_TO_SKIP: as in make, % stands for any text.
list_tests() {
    run_make --eval "list-tests: ; @echo \$(filter-out $2,\$(filter $1,\$(TESTS)))" list-tests
}

task_tests() {
    local name skipped=${SKIP_TESTS:-}
    install_packages build art examples tests
    [[ $# != 0 && $* != *tests/engines/* ]] || install_browser_tests
    build tools
    for name; do
        [[ $(list_tests "$name" "") ]] || die "there is no test $name"
        skipped=""
    done
    run_tests check TESTS="$(list_tests "${*:-%}" "$skipped")"
}

# The tests in which threads meet.
RACING_TESTS="tests/system/storm tests/system/client_loads tests/system/crowd tests/system/http
              tests/system/client tests/system/client_sources tests/system/client_sprites
              tests/system/client_replies tests/system/devices tests/system/access
              tests/system/store tests/system/budgets tests/system/memory"

# Reports go to files, so that one from a daemon that a test killed cannot pass unseen.
task_races() {
    local programs=$* status=0
    install_packages build art tests
    [[ $programs ]] || programs=$(xargs <<<"$RACING_TESTS")

    local -x BUILD_DIR=$BUILD_DIR-races CONFIGURE_FLAGS=--disable-shared
    local -x CFLAGS="-O1 -g1 -fsanitize=thread"
    local reports=$BUILD_DIR/reports
    local -x TSAN_OPTIONS="log_path='$reports/report':halt_on_error=1:atexit_sleep_ms=0"
    TSAN_OPTIONS+=":suppressions='$SOURCE_DIR/etc/tasks/races.supp'"
    configure_once
    rm -rf "$reports"
    mkdir "$reports"
    say "Building"
    run_make daemon/atlasd client/atlasctl >&2
    run_tests check-TESTS TESTS="$programs" check_PROGRAMS= check_LTLIBRARIES= || status=1
    if [[ $(ls -A "$reports") ]]; then
        tail -v -n +1 "$reports"/*
        status=1
    fi
    return "$status"
}

task_soak() {
    install_packages build tests
    build
    say "Soaking, for ten minutes or more"
    make -C "$BUILD_DIR" -s --no-print-directory LIBTOOLFLAGS=--silent soak
}
