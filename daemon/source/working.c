/* Editors' own files that atlasd cannot read. They are often large, and must not ship. */
#include <string.h>

#include "base/path.h"
#include "source/source.h"

const struct source_kind source_working = {
    .name = "working",
    .extensions =
        ".psd .psb .kra .xcf .fla .ai .blend .blend1 .blend2 .clip .procreate .afdesign .afphoto",
};

bool working_file_is_genuine(const char *path, struct bytes start)
{
    /* Games keep their enemies' scripts in .ai files, too. Illustrator's are PDF or PostScript. */
    return !path_has_extension(path, ".ai") ||
           (start.size >= 4 &&
            (memcmp(start.data, "%PDF", 4) == 0 || memcmp(start.data, "%!PS", 4) == 0));
}
