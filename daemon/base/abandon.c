#include "base/abandon.h"

static _Thread_local struct {
    bool (*is_abandoned)(const void *context);
    const void *context;
} current;

void work_abandon_when(bool (*is_abandoned)(const void *context), const void *context)
{
    current.is_abandoned = is_abandoned;
    current.context = context;
}

bool work_is_abandoned(void)
{
    return current.is_abandoned && current.is_abandoned(current.context);
}
