/* How a built folder is written. */
#ifndef EXPORT_FOLDER_OPTIONS_H
#define EXPORT_FOLDER_OPTIONS_H
#include <stdbool.h>

struct folder_options {
    bool only_checks; /* Nothing is touched, and each file that would be is logged. */
    bool measures;    /* Even so, such a file is made, to learn its size. */
    bool optimizes; /* The PNGs that atlasd encodes; never those that it copies or searches for. */
    bool shuns_links; /* Further paths for the same bytes get copies. */
};

#endif
