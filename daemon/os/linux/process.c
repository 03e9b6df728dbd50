#include "os/process.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/unix/unix.h"

void backend_note_program(const char *program)
{
    (void)program;
}

/* It leads to the very program that is running, even after an upgrade has replaced the file. */
const char *backend_program(void)
{
    return "/proc/self/exe";
}

bool random_fill(void *data, size_t size)
{
    return getentropy(data, size) == 0;
}

/* With spaces for the NULs between arguments, and "..." where it was cut. */
static void read_about(int pid, const char *name, char *text, size_t room)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, room, file) : 0;
    if (file)
        fclose(file);
    for (char *nul; (nul = memchr(text, 0, size));)
        *nul = ' ';
    if (size == room)
        memcpy(text + size - sizeof "...", "...", sizeof "...");
    text[size ? size - 1 : 0] = 0;
}

int64_t process_virtual_bytes(void)
{
    char sizes[160];
    read_about(getpid(), "statm", sizes, sizeof sizes);
    return *sizes ? strtoll(sizes, NULL, 10) * sysconf(_SC_PAGESIZE) : -1;
}

int64_t process_resident_bytes(void)
{
    char sizes[160];
    read_about(getpid(), "statm", sizes, sizeof sizes);
    const char *resident = strchr(sizes, ' ');
    return resident ? strtoll(resident, NULL, 10) * sysconf(_SC_PAGESIZE) : -1;
}

int64_t process_open_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return -1;
    int64_t count = -1; /* For the listing's own. */
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

struct process_about process_about(int pid)
{
    struct process_about about = { 0 };
    read_about(pid, "comm", about.program, sizeof about.program);
    read_about(pid, "cmdline", about.command, sizeof about.command);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/cwd", pid);
    if (readlink(path, about.folder, sizeof about.folder - 1) < 0)
        *about.folder = 0;
    return about;
}
