/* Frame names for formats that leave out the extension. */
#ifndef EXPORT_BARE_NAME_H
#define EXPORT_BARE_NAME_H

/* `hero/run` for `hero/run.png`, `tiles#3` for `tiles.png#3` and `box` for `box.9.png`; `run.1`
 * stays as it is. The caller frees it. */
char *bare_name_of(const char *frame);

#endif
