#include "intake/keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define LITERAL(text)                                                                              \
    {                                                                                              \
        (const uint8_t *)(text), sizeof(text) - 1                                                  \
    }
#define BASE64 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=-_"

static bool starts_with(struct bytes bytes, size_t at, struct bytes prefix)
{
    return at + prefix.size <= bytes.size && memcmp(bytes.data + at, prefix.data, prefix.size) == 0;
}

static bool starts_with_any(struct bytes bytes, size_t at, const struct bytes *prefixes,
                            size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (starts_with(bytes, at, prefixes[i]))
            return true;
    return false;
}

/* 0 past the end. */
static size_t number_at(struct bytes bytes, size_t at, size_t count)
{
    size_t number = 0;
    for (size_t i = 0; i < count && at + count <= bytes.size; i++)
        number = number << 8 | bytes.data[at + i];
    return number;
}

enum { DER_INTEGER = 2, DER_OCTETS = 4, DER_OID = 6, DER_SEQUENCE = 0x30 };

/* An ASN.1 element. A length that BER leaves open is 0. */
struct element {
    size_t tag, body, length;
};

static struct element element_at(struct bytes bytes, size_t at)
{
    size_t first = number_at(bytes, at + 1, 1);
    size_t count = first & 0x80 ? first & 0x7f : 0;
    if (count > 3)
        return (struct element){ 0 };
    return (struct element){ number_at(bytes, at, 1), at + 2 + count,
                             first & 0x80 ? number_at(bytes, at + 2, count) : first };
}

/* Certificates and public keys start with a sequence, or a long integer, where private keys have
 * their version. */
static bool is_der_key(struct bytes start, int64_t size)
{
    /* PKCS #5 and the ciphers of PKCS #12, below 1.2.840.113549.1. */
    static const struct bytes ciphers[] = { LITERAL("\x2a\x86\x48\x86\xf7\x0d\x01\x05"),
                                            LITERAL("\x2a\x86\x48\x86\xf7\x0d\x01\x0c") };
    struct element whole = element_at(start, 0);
    if (whole.tag != DER_SEQUENCE || whole.body + whole.length > (uint64_t)size)
        return false;
    struct element first = element_at(start, whole.body);
    if (first.tag == DER_SEQUENCE) {
        struct element cipher = element_at(start, first.body);
        return cipher.tag == DER_OID &&
               starts_with_any(start, cipher.body, ciphers, ARRAY_LEN(ciphers));
    }
    size_t version = number_at(start, first.body, 1);
    if (first.tag != DER_INTEGER || first.length != 1 || version > 3)
        return false;
    struct element second = element_at(start, first.body + 1);
    if (second.tag == DER_SEQUENCE) /* PKCS #8 and #12 */
        return element_at(start, second.body).tag == DER_OID;
    return (second.tag == DER_INTEGER || second.tag == DER_OCTETS) && second.length >= 20;
}

/* RFC 9580: a Secret-Key packet, and then a user id or a signature. */
static bool is_pgp_key(struct bytes start)
{
    size_t tag = number_at(start, 0, 1);
    size_t first = number_at(start, 1, 1);
    size_t body = 3;
    size_t length = number_at(start, 1, 2);
    if (tag == 0x94 || (tag == 0xc5 && first < 192)) {
        body = 2;
        length = first;
    } else if (tag == 0xc5 && first < 224) {
        length = length - (192 << 8) + 192;
    } else if (tag != 0x95) {
        return false;
    }
    size_t version = number_at(start, body, 1);
    size_t algorithm = number_at(start, body + 5, 1);
    size_t next = number_at(start, body + length, 1);
    return version >= 4 && version <= 6 && algorithm >= 1 && algorithm <= 28 &&
           (next == 0xb4 || next == 0xcd || next == 0x88 || next == 0x89 || next == 0xc2);
}

bool keys_is_binary_key(struct bytes start, int64_t size)
{
    static const struct bytes magics[] = {
        LITERAL("\xfe\xed\xfe\xed\0\0\0"),                                 /* JKS */
        LITERAL("\xce\xce\xce\xce\0\0\0\2"),                               /* JCEKS */
        LITERAL("\x03\xd9\xa2\x9a"),                                       /* KeePass */
        LITERAL("\x1e\xf1\xb5\xb0\0\0\0\0"),                               /* Microsoft's PVK */
        LITERAL("\x07\x02\0\0\0\x24\0\0RSA2"),                             /* and its key blobs */
        LITERAL("\x07\x02\0\0\0\xa4\0\0RSA2"), LITERAL("kych\0\1\0\0"),    /* A macOS keychain */
        LITERAL("openssh-key-v1\0"),           LITERAL("(11:private-key"), /* GnuPG's agent */
        LITERAL("(21:protected-private-key"),
    };
    return starts_with_any(start, 0, magics, ARRAY_LEN(magics)) || is_der_key(start, size) ||
           is_pgp_key(start);
}

/* For the caller to free. It ends at the first NUL, so that little is left of what is no text. */
static char *text_of(struct bytes start)
{
    return xformat("%.*s", (int)start.size, (const char *)start.data);
}

bool keys_is_bare_token(struct bytes start)
{
    char *text = text_of(start);
    size_t length = strspn(text, BASE64);
    /* A level on one line has few kinds of cell. */
    size_t variety = 0;
    for (const char *c = BASE64; *c; c++)
        variety += memchr(text, *c, length) != NULL;
    bool is_token = length >= 32 && length <= 256 && variety >= 10 &&
                    length + strspn(text + length, "\r\n") == start.size;
    free(text);
    return is_token;
}

struct setting {
    const char *name, *value;
};

/* `name = value`, `export name=value` or `"name": "value"`. It cuts the text up. */
static bool read_setting(char *text, struct setting *setting)
{
    char *sign = strpbrk(text, "=:");
    if (!sign)
        return false;
    char *end = sign;
    while (end > text && strchr(" \t\"'", end[-1]))
        end--;
    char *name = end;
    while (name > text && (isalnum((unsigned char)name[-1]) || strchr("_-.", name[-1])))
        name--;
    *setting = (struct setting){ name, sign + 1 + strspn(sign + 1, " \t\"'") };
    *end = '\0';
    return *name && *setting->value;
}

static bool is_credential(struct setting setting)
{
    static const char *const words[] = { "password", "passwd", "passphrase", "token",
                                         "_key",     "apikey", "_secret",    "secretkey" };
    /* A game's own secrets have passwords too, but short ones. */
    for (size_t i = 0; i < ARRAY_LEN(words); i++)
        if (strcasestr(setting.name, words[i]))
            return strcspn(setting.value, " \t\"'") >= 12 ||
                   !strpbrk(setting.name, "abcdefghijklmnopqrstuvwxyz");
    return false;
}

static bool is_variable(struct setting setting)
{
    bool is_number = !setting.value[strspn(setting.value, "0123456789+-. \t")];
    bool is_upper_case =
        !setting.name[strspn(setting.name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
    return (is_upper_case && isupper(*setting.name) && !is_number) || is_credential(setting) ||
           strcasestr(setting.name, "password") || strcasecmp(setting.name, "secret") == 0;
}

static bool has_setting(struct bytes start, bool (*test)(struct setting setting))
{
    char *text = text_of(start);
    bool is_found = false;
    for (char *rest = text, *line; !is_found && (line = strsep(&rest, "\r\n,{"));) {
        struct setting setting;
        is_found = read_setting(line, &setting) && test(setting);
    }
    free(text);
    return is_found;
}

bool keys_are_in_settings(struct bytes start)
{
    return has_setting(start, is_credential);
}

bool keys_are_in_environment(struct bytes start)
{
    return !memchr(start.data, 0, start.size) && has_setting(start, is_variable);
}
