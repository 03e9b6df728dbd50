#!/usr/bin/env bash
# The library's sources still compile when they are joined into one file of standard C.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../.."
read -ra packages < <(pkg-config --cflags jansson libpng libjpeg zlib libcurl libzstd)
cat protocol/*.c client/{io,decode,model,net,game}/*.c client/client.c |
    cc -x c -std=c11 -D_POSIX_C_SOURCE=200809L -Wall -Wextra -Wshadow -Werror -fsyntax-only \
        -I. "${packages[@]}" -
