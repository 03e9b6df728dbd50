/* Where there is no service manager to tell. */
#include "os/service.h"

void service_ready(const char *url)
{
    (void)url;
}

void service_reloading(void)
{
}

void service_stopping(void)
{
}
