/* Cuts a cocos2d sheet as the engines draw it, with none of the daemon's code. Results are kept. */
#ifndef SYSTEM_SHEETS_CUTTER_H
#define SYSTEM_SHEETS_CUTTER_H
#include "tests/support/expect.h"

json_t *plist_as_json(const char *path); /* By Python's plistlib. */

struct picture texture_read(const char *path); /* PNG, JPEG, or a PVR of RGBA 8888 or 4444. */

/* The upright, untrimmed picture of an entry of "frames". */
struct picture cut_entry(struct picture texture, json_t *entry);

#endif
