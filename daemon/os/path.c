#include "os/path.h"

#include <string.h>

static bool has_drive(const char *path)
{
    char letter = (char)(path[0] | ('a' - 'A'));
    return letter >= 'a' && letter <= 'z' && path[1] == ':';
}

size_t path_top_length(enum path_style style, const char *path)
{
    if (style == PATH_STYLE_WINDOWS && has_drive(path))
        return path[2] == '/' ? 3 : 2;
    if (style == PATH_STYLE_POSIX || strspn(path, "/") != 2)
        return path[0] == '/';
    size_t server_end = 2 + strcspn(path + 2, "/");
    return path[server_end] ? server_end + 1 + strcspn(path + server_end + 1, "/") : server_end;
}

static bool is_dots(const char *part, size_t length)
{
    return length <= 2 && strspn(part, ".") >= length;
}

bool path_part_is_plain(enum path_style style, const char *part, size_t length)
{
    return !is_dots(part, length) && (style == PATH_STYLE_POSIX ||
                                      (!memchr(part, '\\', length) && !memchr(part, ':', length)));
}

static void replace_all(char *text, char old, char new)
{
    while ((text = strchr(text, old)))
        *text = new;
}

static void cut(char *text, size_t length)
{
    memmove(text, text + length, strlen(text + length) + 1);
}

/* `\\?\` or `\\.\`, where a drive or a share follows. */
static bool cut_prefix(char *path)
{
    if (strncmp(path, "//?/", 4) != 0 && strncmp(path, "//./", 4) != 0)
        return false;
    if (has_drive(path + 4))
        cut(path, 4);
    else if (strncmp(path + 4, "UNC/", 4) == 0 || strncmp(path + 4, "unc/", 4) == 0)
        cut(path + 2, 6);
    return true;
}

/* Windows drops the dots and spaces that end a path. A quote there is what `"my art\"` leaves. */
static void trim_end(char *path)
{
    char *slash = strrchr(path, '/');
    char *name = slash ? slash + 1 : path + path_top_length(PATH_STYLE_WINDOWS, path);
    size_t length = strlen(name);
    if (length && name[length - 1] == '"') {
        name[length - 1] = '/';
        return;
    }
    while (length && (name[length - 1] == '.' || name[length - 1] == ' '))
        length--;
    if (length)
        name[length] = 0;
}

void path_respell_for_daemon(enum path_style style, char *path)
{
    if (style == PATH_STYLE_POSIX)
        return;
    replace_all(path, '\\', '/');
    if (!cut_prefix(path))
        trim_end(path);
    if (has_drive(path))
        path[0] = (char)(path[0] & ~('a' - 'A'));
}

void path_respell_for_user(enum path_style style, char *path)
{
    if (style == PATH_STYLE_WINDOWS)
        replace_all(path, '/', '\\');
}
