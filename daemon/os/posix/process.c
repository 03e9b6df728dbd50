#include "os/process.h"

#include <assert.h>
#include <fcntl.h>
#include <unistd.h>

#include "os/fs.h"
#include "os/unix/unix.h"

/* It finds the program as the shell did, since the working directory and PATH never change. */
static const char *own_program;

void backend_note_program(const char *program)
{
    own_program = program;
}

const char *backend_program(void)
{
    assert(own_program);
    return own_program;
}

bool random_fill(void *data, size_t size)
{
    int fd = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    bool ok = fd >= 0 && read(fd, data, size) == (ssize_t)size;
    fs_close(fd);
    return ok;
}

int64_t process_virtual_bytes(void)
{
    return -1;
}

int64_t process_resident_bytes(void)
{
    return -1;
}

int64_t process_open_descriptors(void)
{
    return -1;
}

struct process_about process_about(int pid)
{
    (void)pid;
    return (struct process_about){ 0 };
}
