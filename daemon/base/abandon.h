/* Lets long work find out that nobody waits for it any more, as when its file has been deleted. */
#ifndef BASE_ABANDON_H
#define BASE_ABANDON_H
#include <stdbool.h>

/* Says how to tell, for what this thread does until the next call. NULL: it is never abandoned. */
void work_abandon_when(bool (*is_abandoned)(const void *context), const void *context);

/* Cheap. Work that sees it gives up with any error, which nobody is shown. */
bool work_is_abandoned(void);

#endif
