/* What the art folders hold, by the names that a game uses.
 * A project is a value: a copy takes constant time, never changes, and may be read on any thread.
 * project/catalog.h makes and updates one. */
#ifndef PROJECT_PROJECT_H
#define PROJECT_PROJECT_H
#include "project/config.h"
#include "project/problem.h"

/* What one file has to do with another that it names. */
enum link_role {
    LINK_READS, /* It needs that file. */
    LINK_OWNS,  /* It also stands in for it, as a font does for its pages. */
    LINK_KEEPS, /* That image must stay a file with its source pixels, as a particle's must. */
    LINK_ROAD,  /* It needs that image, which is drawn to fill the screen. */
    LINK_OWNS_OR_REGION, /* As LINK_OWNS; but a libGDX skin may hold that page as a region. */
    LINK_AS_IS,  /* That file ships byte for byte, so all that is linked to it keeps its pixels. */
    LINK_BESIDE, /* Written as `*.tmx`: it needs each file in its folder with that extension. */
    /* Its text holds what may be the path of a picture, with whatever stands before that. These
     * follow a file's other links, sorted. */
    LINK_MENTIONS,
};

struct link {
    const char *written;
    enum link_role role;
};
struct link link_at(const json_t *links, size_t index);

/* A shared block: a link, or a mention, that has been looked up. */
struct linker {
    enum link_role role;
    char *from_key; /* In project->versions. */
    char *name;     /* Of the target, which for a link may be missing. */
    char *path;     /* What a game would open for it, beside the file as that ships. */
};

/* A file that can be rescaled only exactly has a pixel step: the greatest common divisor of its
 * pixel values. Any other has 0. This gives the step of two together. */
enum { PIXEL_STEP_FIXED = -1 }; /* No factor but 1 will do. */
int pixel_step_join(int a, int b);

/* One file that may stand for a name: a shared block. */
struct version {
    int root;
    char *path; /* Below the root. */
    char *name;
    struct variant variant;
    struct size size;
    int pixel_step;
    const json_t *links; /* Of [path as written, role], or NULL. Borrowed from `file`. */
    const void *file;    /* The caller's shared block. */
};

size_t version_link_count(const struct version *version); /* Without its mentions. */

/* In keys, a root's number has this many digits, so that they sort by it. */
enum { ROOT_DIGITS = 4, LAST_ROOT = 9999 };

struct project {
    struct config *config;
    struct ruleset *edits;  /* Or NULL. See project/edits.h. */
    struct map *speeds;     /* See project/speeds.h. */
    struct map *versions;   /* By name, root and path. */
    struct map *linkers;    /* By the name that they lead to, and then their role. */
    struct map *endings;    /* See project/paths.h. Empty until some file names another. */
    struct map *skins;      /* Of the versions of libGDX atlases, by their keys. */
    struct map *skin_fonts; /* Of the fonts that one may hold, by region and then key. */
    /* By folder (as in names, with a last `/`), and then in order of effect. */
    struct map *rulesets;
    struct map *device_folders; /* Keys: the roots whose top-level folders are variants. */
    struct map *scalings;       /* See project/groups.h. */
    struct map *alternates;     /* See project/alternates.h. */
    struct map *map_suffixes;   /* Keys: all that any rule's `maps` lists. */
    struct map *problems;
};

void project_assign(struct project *project, const struct project *other);
void project_clear(struct project *project);
void project_list_names(const struct project *project, const char *prefix, struct map **names);

/* For the caller to free: the name that a path in a root stands for. */
char *project_name_of(const struct project *project, int root, const char *path,
                      struct variant *variant);

/* Pixels per art unit. */
double version_density(const struct project *project, const struct version *version);

/* The version that a profile gets, or NULL. */
const struct version *project_choose(const struct project *project, const char *name,
                                     const struct profile *profile);

/* The version whose size is the name's size in art units, in every profile. */
const struct version *project_reference(const struct project *project, const char *name);

/* Whether any file links to the name in that role. */
bool project_is_linked(const struct project *project, const char *name, enum link_role role);
bool project_is_needed(const struct project *project, const char *name); /* In any but a mention. */

#endif
