/* atlasd.json. A config is a shared block (base/memory.h) that never changes. */
#ifndef PROJECT_CONFIG_H
#define PROJECT_CONFIG_H
#include "base/digest.h"
#include "project/document.h"

struct config {
    struct digest digest; /* Of the text. */
    struct texts roots;   /* Paths are absolute, having been taken from the config's folder. */
    char *store, *listen; /* NULL where not set. */
    bool poll;
    struct texts warm;
};

struct config *config_default(void);

/* `path` is where the text came from. NULL on failure, with the line where it is known. */
struct config *config_parse(const char *path, struct bytes text, struct error *err);

#endif
