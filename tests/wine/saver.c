#include "tests/wine/saver.h"

#include <stdarg.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/wine/piped.h"

void saver_do(const char *format, ...)
{
    static struct piped saver;
    if (!saver.pid)
        saver = piped_start("wine \"$ATLASD_WINDOWS_DIR/tests/wine/windows/saver.exe\"");
    char *order, answer[512];
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&order, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);
    ck_assert(fprintf(saver.input, "%s\n", (char *)keep(order)) > 0 && fflush(saver.input) == 0);
    ck_assert_msg(fgets(answer, sizeof answer, saver.output), "the saver ended");
    ck_assert_msg(strcmp(answer, "ok\n") == 0, "%s: %s", order, answer);
}

const char *windows_path(const char *path)
{
    char *whole = text_of("//?/Z:%s/%s", (char *)keep(getcwd(NULL, 0)), path);
    for (char *slash = whole; (slash = strchr(slash, '/'));)
        *slash = '\\';
    return whole;
}

const char *windows_file_of(struct blob blob)
{
    static int serial;
    const char *path = text_of("drafts/%d", serial++);
    write_file(path, blob);
    return windows_path(path);
}

void saver_save(const char *way, const char *path, struct blob blob)
{
    saver_do("save\t%s\t%s\t%s", way, windows_path(path), windows_file_of(blob));
}

void saver_open(const char *as, const char *path)
{
    saver_do("open\t%s\t%s", as, windows_path(path));
}
