# shellcheck shell=bash
# Tests with files that the real Krita and GIMP save. They are too large to install in every CI run.

# shellcheck disable=SC2034 # install_packages reads it.
PACKAGES["editors"]="krita python3-pyqt5 python3-sip gimp unzip"

task_editors() {
    install_packages build tests editors
    build tests/editors/editors
    say "Testing"
    ATLASD_SOURCE_DIR=$SOURCE_DIR ATLASD_BUILD_DIR=$BUILD_DIR "$BUILD_DIR/tests/editors/editors"
}
