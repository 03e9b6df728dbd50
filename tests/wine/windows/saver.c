/* Saves and holds files as Windows programs do. It takes one order a line, with tabs between the
 * words, and answers "ok" or the call that failed.
 *
 * Wine has no oplocks, so a call that falls in the instant of atlasd's read is refused. One such
 * call in an order, and one more for every 20 saves, is tried again. Any more are failures.
 *
 *   save WAY TO FROM               saves FROM's bytes as TO
 *   repeat WAY TO FROM OTHER N     saves N times, the two in turn, ending with FROM
 *   open AS PATH                   holds a file, until "close"
 *   write FROM START END           writes those bytes of FROM to the held file
 *   move FROM TO                   renames a file or a folder
 *   flood FOLDER N                 makes N changes to hidden files
 *
 * Given a URL as its argument it stands in for the browser, and writes that to %BROWSED%. */
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
#define TRY(call)                                                                                  \
    __extension__({                                                                                \
        bool is_done;                                                                              \
        for (int tries = 0; !(is_done = (call)) && may_try_again(tries); tries++)                  \
            Sleep(RETRY_MS);                                                                       \
        is_done || fail(#call);                                                                    \
    })

enum { MAX_LINE = 4096, MAX_WORDS = 6, PIECES = 4 };
enum { SAVES_PER_REFUSAL = 20, RETRY_MS = 10, MOST_RETRIES = 100 };

struct content {
    const wchar_t *path;
    char *data;
    DWORD size;
};

static char failure[256];
static HANDLE held = INVALID_HANDLE_VALUE;
static int refusals_left;

/* Under Wine a deleted file keeps its name until its last reader closes it. */
static bool may_try_again(int tries)
{
    DWORD code = GetLastError();
    return (code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED ||
            code == ERROR_FILE_EXISTS || code == ERROR_ALREADY_EXISTS) &&
           (tries ? tries < MOST_RETRIES : refusals_left-- > 0);
}

static bool fail(const char *call)
{
    if (!failure[0])
        snprintf(failure, sizeof failure, "error %lu from %s", GetLastError(), call);
    return false;
}

static bool open_file(HANDLE *file, const wchar_t *path, DWORD access, DWORD sharing,
                      DWORD creation)
{
    return TRY((*file = CreateFileW(path, access, sharing, NULL, creation, FILE_ATTRIBUTE_NORMAL,
                                    NULL)) != INVALID_HANDLE_VALUE);
}

static bool load(struct content *content, const wchar_t *path)
{
    HANDLE file;
    if (!open_file(&file, path, GENERIC_READ, SHARE_ALL, OPEN_EXISTING))
        return false;
    DWORD size = GetFileSize(file, NULL);
    *content = (struct content){ path, malloc(size + 1), 0 };
    bool ok = TRY(ReadFile(file, content->data, size, &content->size, NULL));
    CloseHandle(file);
    return ok;
}

static bool write_part(HANDLE file, const struct content *content, DWORD start, DWORD end)
{
    DWORD written;
    return TRY(WriteFile(file, content->data + start, end - start, &written, NULL));
}

static bool write_whole(const wchar_t *path, const struct content *content, DWORD sharing,
                        DWORD creation, DWORD pieces)
{
    HANDLE file;
    if (!open_file(&file, path, GENERIC_WRITE, sharing, creation))
        return false;
    bool ok = true;
    for (DWORD i = 0; ok && i < pieces; i++) {
        if (i)
            Sleep(3);
        ok =
            write_part(file, content, content->size * i / pieces, content->size * (i + 1) / pieces);
    }
    ok = ok && TRY(SetEndOfFile(file));
    CloseHandle(file);
    return ok;
}

static bool write_new(const wchar_t *path, const struct content *content)
{
    return write_whole(path, content, 0, CREATE_NEW, 1);
}

/* The next call reuses the buffer. */
static const wchar_t *joined(const wchar_t *start, const wchar_t *end)
{
    static wchar_t path[2 * MAX_LINE];
    return wcscat(wcscpy(path, start), end);
}

static bool save(const wchar_t *way, const wchar_t *to, const struct content *content)
{
    const wchar_t *spare = joined(to, L".tmp");
    if (!wcscmp(way, L"in-place"))
        return write_whole(to, content, FILE_SHARE_READ, CREATE_ALWAYS, 1);
    if (!wcscmp(way, L"in-pieces"))
        return write_whole(to, content, FILE_SHARE_READ, CREATE_ALWAYS, PIECES);
    if (!wcscmp(way, L"over-the-old")) /* As fopen shares it, and with no cut until the end. */
        return write_whole(to, content, FILE_SHARE_READ | FILE_SHARE_WRITE, OPEN_ALWAYS, PIECES);
    if (!wcscmp(way, L"exclusive"))
        return write_whole(to, content, 0, CREATE_ALWAYS, 1);
    if (!wcscmp(way, L"move"))
        return write_new(spare, content) && TRY(MoveFileExW(spare, to, MOVEFILE_REPLACE_EXISTING));
    if (!wcscmp(way, L"replace"))
        return write_new(spare, content) && TRY(ReplaceFileW(to, spare, NULL, 0, NULL, NULL));
    if (!wcscmp(way, L"delete"))
        return TRY(DeleteFileW(to)) && write_new(to, content);
    if (!wcscmp(way, L"back-up"))
        return TRY(MoveFileW(to, spare)) && write_new(to, content) && TRY(DeleteFileW(spare));
    if (!wcscmp(way, L"copy"))
        return TRY(CopyFileW(content->path, to, FALSE));
    return fail("an unknown way");
}

static void repeat(const wchar_t *way, const wchar_t *to, const struct content pair[2], int count)
{
    refusals_left += count / SAVES_PER_REFUSAL;
    while (count-- > 0 && save(way, to, &pair[count % 2]))
        continue;
}

static void hold(const wchar_t *as, const wchar_t *path)
{
    if (!wcscmp(as, L"scanner"))
        open_file(&held, path, GENERIC_READ, 0, OPEN_EXISTING);
    else if (!wcscmp(as, L"game"))
        open_file(&held, path, GENERIC_READ, FILE_SHARE_READ, OPEN_EXISTING);
    else if (!wcscmp(as, L"editor"))
        open_file(&held, path, GENERIC_WRITE, FILE_SHARE_READ, CREATE_ALWAYS);
    else if (!wcscmp(as, L"sharing-editor"))
        open_file(&held, path, GENERIC_WRITE, SHARE_ALL, CREATE_ALWAYS);
    else if (!wcscmp(as, L"exclusive-editor"))
        open_file(&held, path, GENERIC_WRITE, 0, CREATE_ALWAYS);
    else
        fail("an unknown holder");
}

/* Long names fill a buffer of news soonest. */
static void flood(const wchar_t *folder, int count)
{
    wchar_t name[200] = L"\\.";
    wmemset(name + 2, L'x', COUNT_OF(name) - 3);
    const wchar_t *path = joined(folder, name);
    for (int i = 0; i < count / 2; i++)
        if (!write_new(path, &(struct content){ .data = "" }) || !TRY(DeleteFileW(path)))
            return;
}

static int number(const wchar_t *word)
{
    return (int)wcstol(word, NULL, 10);
}

static void obey(const wchar_t *const *words, int count)
{
    struct content pair[2] = { 0 };
    refusals_left = 1;
    if (count == 4 && !wcscmp(words[0], L"save")) {
        if (load(pair, words[3]))
            save(words[1], words[2], pair);
    } else if (count == 6 && !wcscmp(words[0], L"repeat")) {
        if (load(&pair[0], words[3]) && load(&pair[1], words[4]))
            repeat(words[1], words[2], pair, number(words[5]));
    } else if (count == 3 && !wcscmp(words[0], L"open")) {
        hold(words[1], words[2]);
    } else if (count == 4 && !wcscmp(words[0], L"write")) {
        if (load(pair, words[1]))
            write_part(held, pair, number(words[2]), number(words[3]));
    } else if (count == 1 && !wcscmp(words[0], L"close")) {
        (void)TRY(CloseHandle(held));
    } else if (count == 3 && !wcscmp(words[0], L"move")) {
        (void)TRY(MoveFileW(words[1], words[2]));
    } else if (count == 3 && !wcscmp(words[0], L"flood")) {
        flood(words[1], number(words[2]));
    } else {
        fail("an unknown order");
    }
    free(pair[0].data);
    free(pair[1].data);
}

static int browse(char *url)
{
    const wchar_t *path = _wgetenv(L"BROWSED");
    return !path || !save(L"move", path, &(struct content){ .data = url, .size = strlen(url) });
}

int main(int argc, char **argv)
{
    if (argc == 2)
        return browse(argv[1]);
    _setmode(_fileno(stdout), _O_BINARY);
    for (char line[MAX_LINE]; fgets(line, sizeof line, stdin); failure[0] = '\0') {
        wchar_t wide[MAX_LINE], *rest;
        MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, MAX_LINE);
        const wchar_t *words[MAX_WORDS];
        int count = 0;
        while (count < MAX_WORDS && (words[count] = wcstok_s(count ? NULL : wide, L"\t\n", &rest)))
            count++;
        obey(words, count);
        puts(failure[0] ? failure : "ok");
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
