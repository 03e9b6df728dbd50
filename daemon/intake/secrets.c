#include "intake/secrets.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

enum {
    REACH = 2048,   /* No sign is spread over more, so this much is kept from window to window. */
    WINDOW = 32768, /* Small enough to stay in the cache for every search. */
    SNIFFED = 512,  /* A NUL among so many first bytes shows a file that is no text. */
};

/* A key is its mark with key material after it. The mark alone is a script or a manual that tells
 * of keys. */
static const struct sign {
    const char *mark;
    const char *nearby; /* Optional: it must stand within REACH / 2 of the mark. */
    size_t gap;         /* The material starts within so many bytes, */
    size_t length;      /* and is a run of at least so many of base64's characters. */
} signs[] = {
    /* PEM of every kind, OpenSSH, SSH2 and PGP; the gap is for their headers. */
    { "PRIVATE KEY", "BEGIN ", 320, 40 },
    { "OpenVPN Static key V1-", NULL, 16, 32 },
    { "Private-Lines:", "Public-Lines:", 8, 20 }, /* PuTTY */
    { "AGE-SECRET-KEY-1", NULL, 0, 58 },
    { "<InverseQ>", NULL, 0, 40 },       /* .NET's RSAKeyValue */
    { "\"d\":", "kty\"", 2, 40 },        /* A JSON Web Key */
    { "client-key-data:", NULL, 2, 40 }, /* Kubernetes */
    { "secret_access_key", NULL, 4, 40 },
    { "SECRET_ACCESS_KEY", NULL, 4, 40 },
    { "\"client_secret\"", "client_id", 4, 20 }, /* OAuth */
};

struct secrets {
    enum { UNSEEN, NARROW, WIDE, BINARY, FOUND } state;
    size_t size;
    char window[WINDOW + 1];
};

struct secrets *secrets_new(void)
{
    /* Most files never fill the window, so it is not cleared. */
    struct secrets *secrets = malloc(sizeof *secrets);
    if (!secrets)
        out_of_memory();
    secrets->state = UNSEEN;
    secrets->size = 0;
    return secrets;
}

static bool has_material(const struct sign *sign, const char *text, const char *end)
{
    size_t run = 0;
    for (const char *c = text; c < end && run < sign->length; c++) {
        if (*c == '\\' && c + 1 < end && c[1] == '/') /* As JSON may write it. */
            continue;
        bool is_url_safe = (*c == '-' || *c == '_') && sign->gap <= 4;
        if (isalnum((unsigned char)*c) || *c == '+' || *c == '/' || is_url_safe)
            run++;
        else if ((size_t)(c - text) < sign->gap)
            run = 0;
        else
            break;
    }
    return run == sign->length;
}

static bool has_sign(const struct sign *sign, const char *text, size_t size)
{
    const char *end = text + size;
    size_t length = strlen(sign->mark);
    if (sign->nearby && !strstr(text, sign->nearby))
        return false;
    for (const char *at = text; (at = strstr(at, sign->mark)); at += length) {
        const char *from = at - MIN(at - text, REACH / 2);
        const char *to = at + MIN(end - at, REACH / 2);
        if (has_material(sign, at + length, to) &&
            (!sign->nearby || memmem(from, to - from, sign->nearby, strlen(sign->nearby))))
            return true;
    }
    return false;
}

static void search(struct secrets *secrets)
{
    /* strstr is several times as fast as memmem, but must meet no NUL before the end. */
    char *end = secrets->window + secrets->size;
    for (char *nul = secrets->window; (nul = memchr(nul, 0, end - nul));)
        *nul = ' ';
    *end = '\0';
    for (size_t i = 0; i < ARRAY_LEN(signs); i++)
        if (has_sign(&signs[i], secrets->window, secrets->size))
            secrets->state = FOUND;
    size_t kept = MIN(secrets->size, REACH);
    memmove(secrets->window, secrets->window + secrets->size - kept, kept);
    secrets->size = kept;
}

void secrets_read(struct secrets *secrets, struct bytes piece)
{
    if (secrets->state == UNSEEN && piece.size) {
        bool is_utf16 = piece.size >= 2 && piece.data[0] + piece.data[1] == 0xfe + 0xff;
        bool has_nul = memchr(piece.data, 0, MIN(piece.size, SNIFFED));
        secrets->state = is_utf16 ? WIDE : has_nul ? BINARY : NARROW;
    }
    for (size_t at = 0; at < piece.size && (secrets->state == NARROW || secrets->state == WIDE);) {
        size_t count = MIN(piece.size - at, WINDOW - secrets->size);
        if (secrets->state == NARROW) {
            memcpy(secrets->window + secrets->size, piece.data + at, count);
            secrets->size += count;
        }
        /* Keys are ASCII, which UTF-16 only spaces out with zeros. */
        for (size_t i = 0; secrets->state == WIDE && i < count; i++)
            if (piece.data[at + i])
                secrets->window[secrets->size++] = (char)piece.data[at + i];
        at += count;
        if (secrets->size == WINDOW)
            search(secrets);
    }
}

bool secrets_finish(struct secrets *secrets)
{
    if (secrets->size)
        search(secrets);
    bool is_found = secrets->state == FOUND;
    free(secrets);
    return is_found;
}
