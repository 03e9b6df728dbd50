#include "http/token.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "os/process.h"

bool token_make(struct token *token)
{
    /* Five bits each, and none that is mistaken for another when typed into a phone. */
    static const char letters[] = "23456789abcdefghijkmnpqrstuvwxyz";
    unsigned char bytes[TOKEN_MIN_LENGTH];
    *token = (struct token){ 0 };
    if (!random_fill(bytes, sizeof bytes))
        return false;
    for (int i = 0; i < TOKEN_MIN_LENGTH; i++)
        token->text[i] = letters[bytes[i] % (sizeof letters - 1)];
    return true;
}

static bool write_new_token(int fd)
{
    struct token token;
    return token_make(&token) && fs_write(fd, token.text, strlen(token.text)) &&
           fs_write(fd, "\n", 1) && fs_sync(fd);
}

/* The file appears whole, and of two daemons that start at once the first wins. */
static bool create_file(const char *path, struct error *err)
{
    char *folder = xformat("%.*s.", (int)(path_name(path) - path), path);
    bool has_folder = folder_create(folder, err);
    free(folder);
    if (!has_folder)
        return error_set(err, err->code, "cannot create the token file %s", path_shown(path).text);

    uint64_t unique = 0;
    bool ok = random_fill(&unique, sizeof unique);
    char *temporary = xformat("%s.%" PRIx64, path, unique);
    int fd = ok ? fs_create(FS_CWD, temporary, FS_NEW, FS_PRIVATE) : -1;
    ok = fd >= 0 && write_new_token(fd) &&
         (fs_hard_link(temporary, FS_CWD, path) || errno == EEXIST);
    if (!ok)
        error_set(err, errno, "cannot create the token file %s", path_shown(path).text);
    if (fd >= 0) {
        fs_close(fd);
        fs_remove(FS_CWD, temporary);
    }
    free(temporary);
    return ok;
}

static bool read_token(int fd, const char *path, struct token *token, struct error *err)
{
    char text[2 * TOKEN_MAX_LENGTH] = "";
    if (fs_read(fd, text, sizeof text - 1) < 0)
        return error_set(err, errno, "cannot read the token file %s", path_shown(path).text);
    if (!fs_is_private(fd))
        return error_set(
            err, 0, "other users have access to the token file %s; chmod it to 600, or delete it",
            path_shown(path).text);

    size_t length;
    const char *start = token_in(text, &length);
    if (!start)
        return error_set(err, 0,
                         "the token file %s must hold %d to %d letters, digits, - or _; "
                         "delete it to have a new one made",
                         path_shown(path).text, TOKEN_MIN_LENGTH, TOKEN_MAX_LENGTH);
    memcpy(token->text, start, length);
    return true;
}

static bool load(const char *path, struct token *token, struct error *err)
{
    if (!fs_exists(FS_CWD, path) && errno == ENOENT && !create_file(path, err))
        return false;
    int fd = fs_open(FS_CWD, path, FS_FOLLOW);
    if (fd < 0)
        return error_set(err, errno, "cannot read the token file %s", path_shown(path).text);
    bool ok = read_token(fd, path, token, err);
    fs_close(fd);
    return ok;
}

bool token_load(const char *path, struct token *token, struct error *err)
{
    *token = (struct token){ 0 };
    char usual[TOKEN_PATH_SIZE];
    if (!path && !token_default_path(usual, sizeof usual))
        return error_set(err, 0, USER_FOLDERS_UNSET "; pass --token-file");
    char *respelled = path_from_user(path ? path : usual);
    bool ok = load(respelled, token, err);
    free(respelled);
    return ok;
}

bool secret_matches(const char *secret, size_t secret_length, const char *given,
                    size_t given_length)
{
    if (!secret_length || given_length != secret_length)
        return false;
    /* Volatile, so that the compiler cannot leave at the first difference. */
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < secret_length; i++)
        difference |= (unsigned char)(secret[i] ^ given[i]);
    return !difference;
}
