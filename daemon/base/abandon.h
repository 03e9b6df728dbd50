/* Lets long work find out that nobody waits for it any more, as when its file has been deleted. */
#ifndef BASE_ABANDON_H
#define BASE_ABANDON_H
#include <stdbool.h>

/* Says how to tell, for what this thread does until the next call. NULL: it is never abandoned. */
void work_abandon_when(bool (*is_abandoned)(const void *context), const void *context);

/* Cheap. Work that sees it gives up with any error, which nobody is shown. */
bool work_is_abandoned(void);

/* For a library's call that cannot be interrupted: runs it on a thread of its own, and waits. False
 * if the work is abandoned first, and the call then ends unheeded, or with the process. So it may
 * use only `job`, a shared block, which the caller must then do no more than release. */
bool work_aside(void (*run)(void *job), void *job);

#endif
