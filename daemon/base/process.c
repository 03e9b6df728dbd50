#include "base/process.h"

#include <string.h>

#include "base/memory.h"
#include "os/process.h"

char *process_describe(int pid)
{
    struct process_about about = process_about(pid);
    if (!*about.program)
        return xformat("process %d", pid);
    if (strcmp(about.program, PACKAGE_NAME) != 0)
        return xformat("process %d (%s)", pid, about.program);
    return xformat("process %d (%s%s%s%s)", pid, about.program,
                   about.command + strcspn(about.command, " "), *about.folder ? ", in " : "",
                   about.folder);
}
