/* The config's "atlases": profile overrides for atlases by name. Pure. */
#ifndef PROJECT_ATLASES_H
#define PROJECT_ATLASES_H
#include "project/problem.h"
#include "protocol/profile.h"

enum { MOST_ATLAS_SETTINGS = 1024 }; /* Each is tried for every file. */

struct atlas_setting {
    int line;
    char *glob;
    char base[PROFILE_NAME_SIZE]; /* The one profile that it is for, or empty. */
    char overrides[PROFILE_TEXT_SIZE];
};

struct atlas_settings {
    struct atlas_setting *items;
    size_t count;
};

void atlas_settings_free(struct atlas_settings *settings);

bool atlas_glob_matches(const char *glob, const char *atlas); /* Or is its very name. */

/* Leaves the setting as it was if that is refused. */
bool atlas_setting_add(struct atlas_setting *setting, const char *key, const char *value,
                       struct error *err);

/* The profile as that atlas has it: within the device's limit, and with the profile's pins. */
struct profile atlas_profile(const struct atlas_settings *settings, const struct profile *profile,
                             const char *atlas);

/* Warns in *problems of each setting that is for none of the atlases, which are a map's keys. */
void atlas_settings_review(const struct atlas_settings *settings, const struct map *atlases,
                           struct map **problems);

bool atlas_settings_name_searched_container(const struct atlas_settings *settings);

#endif
