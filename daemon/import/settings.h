/* A project's settings in atlasd's terms. Each function notes what it cannot carry over. */
#ifndef IMPORT_SETTINGS_H
#define IMPORT_SETTINGS_H
#include "import/tps.h"

/* Adds its entry to the config's "atlases", and its scaling variants to "profiles". */
void settings_add(struct tps *tps, json_t *atlases, json_t *profiles);

const char *settings_format(struct tps *tps); /* The engine format for its data format. */
const char *settings_filter(struct tps *tps); /* For a rule; NULL for the default. */
double settings_sprite_scale(const struct tps *tps);
bool settings_writes_paddings(const struct tps *tps);

#endif
