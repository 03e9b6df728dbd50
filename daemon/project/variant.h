/* Variants: hand-made versions of one name, told by a folder or a suffix. */
#ifndef PROJECT_VARIANT_H
#define PROJECT_VARIANT_H
#include "protocol/profile.h"

struct variant {
    char name[PROFILE_NAME_SIZE]; /* The usual one of its names, such as "iphonehd" or "@2x". */
    double density;               /* All zero for a plain file. */
};

/* What the config says. All zero is the default. */
struct variant_rules {
    bool are_off;
    struct variant *added;
    size_t added_count;
};

/* By any of its names, in any case. */
bool variant_named(const struct variant_rules *rules, const char *name, size_t length,
                   struct variant *variant);

/* Gives the name that a path stands for, for the caller to free. With `has_device_folders`, a
 * top-level folder that is named for a variant counts too. */
char *variant_strip(const struct variant_rules *rules, const char *path, bool has_device_folders,
                    struct variant *variant);

#endif
