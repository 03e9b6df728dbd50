#!/bin/sh
# Usage: embed.sh FOLDER FILE...
# Prints the C source of web_files (web.h). Each FILE is a path from FOLDER that leads through web/.
set -eu
cd "$1"
shift

echo '#include "http/web.h"'
echo 'const struct web_file web_files[] = {'
for file; do
    bytes=$(od -An -v -tu1 "$file")
    echo "{ \"${file#*/web/}\", { (const uint8_t[]){"
    echo "$bytes" | sed 's/[0-9][0-9]*/&,/g'
    echo "0 }, $(wc -c <"$file") } },"
done
echo '{ NULL, { NULL, 0 } } };'
