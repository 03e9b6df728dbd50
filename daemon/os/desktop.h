/* The user's desktop: its browser, and being started from its file manager. */
#ifndef OS_DESKTOP_H
#define OS_DESKTOP_H
#include <stdbool.h>

/* Does not wait for the browser, which outlives us. Other users may see the URL. Sets errno. */
bool desktop_open_url(const char *url);

/* Whether what is dropped on a program's icon becomes its arguments. */
bool desktop_drops_files(void);

/* Whether the terminal was opened for this process alone, and so closes when it ends. */
bool desktop_owns_window(void);

/* After a drop. Gives such a window its title, and leaves the working directory, which nobody
 * chose, for one that holds nothing of the user's. */
void desktop_settle_in(const char *title);

#endif
