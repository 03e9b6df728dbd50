#include "intake/secrets.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

enum {
    REACH = 2048,   /* No sign is spread over more, so this much is kept from window to window. */
    WINDOW = 32768, /* Small enough to stay in the cache. */
    SNIFFED = 512,  /* A NUL among so many first bytes shows a file that is no text. */
};

#define BASE64 "+/"
#define URL_SAFE "-_"
#define ENCODED_BEGIN "LS0tLS1CRUdJTi" /* PEM's first ten characters, in base64. */

/* A key is its mark with key material after it. The mark alone is a script or a manual that tells
 * of keys. */
static const struct sign {
    const char *mark;    /* Of three characters or more. */
    const char *nearby;  /* Optional: it must stand within REACH / 2 of the mark. */
    size_t gap;          /* The material starts within so many bytes, */
    size_t length;       /* and is a run of at least so many letters, digits */
    const char *symbols; /* and these. */
} signs[] = {
    /* PEM of every kind, OpenSSH, SSH2 and PGP; the gap is for their headers. */
    { "PRIVATE KEY", "BEGIN ", 320, 40, BASE64 },
    /* The same mark in base64, at each of the three places where it can fall. */
    { "UFJJVkFURSBLRVk", ENCODED_BEGIN, 0, 16, BASE64 },
    { "UklWQVRFIEtFW", ENCODED_BEGIN, 0, 16, BASE64 },
    { "SVZBVEUgS0VZ", ENCODED_BEGIN, 0, 16, BASE64 },
    { "OpenVPN Static key V1-", NULL, 16, 32, BASE64 },
    { "Private-Lines:", "Public-Lines:", 8, 20, BASE64 }, /* PuTTY */
    { "PrivateKey =", NULL, 1, 43, BASE64 },              /* WireGuard */
    { "PrivateKey=", NULL, 1, 43, BASE64 },
    { "<InverseQ>", NULL, 0, 40, BASE64 },        /* .NET's RSAKeyValue */
    { "\"d\":", "kty\"", 2, 40, URL_SAFE },       /* A JSON Web Key */
    { "client-key-data:", NULL, 2, 40, BASE64 },  /* Kubernetes */
    { "secret_access_key", NULL, 4, 40, BASE64 }, /* AWS */
    { "SECRET_ACCESS_KEY", NULL, 4, 40, BASE64 },
    { "SecretAccessKey", NULL, 4, 40, BASE64 },
    { "secretAccessKey", NULL, 4, 40, BASE64 },
    { "Secret access key", "AKIA", 160, 40, BASE64 },             /* The heading of its CSV files */
    { "\"client_secret\"", "client_id", 4, 20, BASE64 URL_SAFE }, /* OAuth */

    /* Tokens, by their prefixes. */
    { "AGE-SECRET-KEY-1", NULL, 0, 58, "" },
    { "ghp_", NULL, 0, 36, "" }, /* GitHub */
    { "gho_", NULL, 0, 36, "" },
    { "ghu_", NULL, 0, 36, "" },
    { "ghs_", NULL, 0, 36, "" },
    { "ghr_", NULL, 0, 36, "" },
    { "github_pat_", NULL, 0, 60, "_" },
    { "glpat-", NULL, 0, 20, URL_SAFE }, /* GitLab */
    { "xoxb-", NULL, 0, 40, "-" },       /* Slack */
    { "xoxp-", NULL, 0, 40, "-" },
    { "sk_live_", NULL, 0, 24, "" }, /* Stripe */
    { "rk_live_", NULL, 0, 24, "" },
    { "sk-ant-", NULL, 0, 60, URL_SAFE },  /* Anthropic */
    { "sk-proj-", NULL, 0, 40, URL_SAFE }, /* OpenAI */
    { "GOCSPX-", NULL, 0, 28, URL_SAFE },  /* Google's OAuth */
    { "dop_v1_", NULL, 0, 64, "" },        /* DigitalOcean */
    { "npm_", NULL, 0, 36, "" },
    { "pypi-AgE", NULL, 0, 60, URL_SAFE },
};
_Static_assert(ARRAY_LEN(signs) <= 64, "search has a bit for each sign");

struct secrets {
    enum { UNSEEN, NARROW, WIDE, BINARY, FOUND } state;
    size_t size;
    char window[WINDOW];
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

/* What a script that handles keys has near their marks: an alphabet, or a ruled line. */
static bool is_filler(const char *run, size_t length)
{
    static const char *const fillers[] = { "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
                                           "abcdefghijklmnopqrstuvwxyz", "////////////////" };
    for (size_t i = 0; i < ARRAY_LEN(fillers); i++)
        if (memmem(run, length, fillers[i], strlen(fillers[i])))
            return true;
    return false;
}

static bool has_material(const struct sign *sign, const char *text, const char *end)
{
    size_t run = 0;
    for (const char *c = text; c < end; c++) {
        if (*c == '\\' && c + 1 < end && c[1] == '/') /* As JSON may write it. */
            continue;
        if (isalnum((unsigned char)*c) || (*c && strchr(sign->symbols, *c)))
            run++;
        else if ((size_t)(c - text) < sign->gap)
            run = 0;
        else
            break;
        if (run == sign->length && !(sign->nearby && is_filler(c + 1 - run, run)))
            return true;
    }
    return false;
}

static bool is_sign_at(const struct sign *sign, const char *text, const char *at, const char *end)
{
    const char *from = at - MIN(at - text, REACH / 2);
    const char *to = at + MIN(end - at, REACH / 2);
    size_t length = strlen(sign->mark);
    if ((size_t)(to - at) < length || memcmp(at, sign->mark, length) != 0)
        return false;
    bool is_prefix = !sign->gap && !sign->nearby && isalpha((unsigned char)*at);
    if (is_prefix && at > text && isalnum((unsigned char)at[-1]))
        return false;
    return has_material(sign, at + length, to) &&
           (!sign->nearby || memmem(from, to - from, sign->nearby, strlen(sign->nearby)));
}

/* One pass serves all the signs, however many they are. */
static bool has_sign(const char *text, size_t size)
{
    /* For each of a mark's first places, the signs that have a given byte there. */
    uint64_t signs_with[3][256] = { 0 };
    for (size_t i = 0; i < ARRAY_LEN(signs); i++)
        for (size_t place = 0; place < ARRAY_LEN(signs_with); place++)
            signs_with[place][(uint8_t)signs[i].mark[place]] |= (uint64_t)1 << i;

    const uint8_t *bytes = (const uint8_t *)text;
    for (size_t at = 0; at + 2 < size; at++) {
        uint64_t likely =
            signs_with[0][bytes[at]] & signs_with[1][bytes[at + 1]] & signs_with[2][bytes[at + 2]];
        for (; likely; likely &= likely - 1)
            if (is_sign_at(&signs[__builtin_ctzll(likely)], text, text + at, text + size))
                return true;
    }
    return false;
}

static void search(struct secrets *secrets)
{
    if (has_sign(secrets->window, secrets->size))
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
