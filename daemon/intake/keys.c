#include "intake/keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"

#define LITERAL(text)                                                                              \
    {                                                                                              \
        (const uint8_t *)(text), sizeof(text) - 1                                                  \
    }
#define UPPER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define BASE64 UPPER_CASE LOWER_CASE DIGITS "+/"
#define TOKEN BASE64 "=-_"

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

static bool is_key(struct bytes start, int64_t size)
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

/* Enough to tell a key by. */
struct decoded {
    uint8_t data[64];
    size_t size;
};

/* As far as it is base64. */
static struct decoded decode_start(struct bytes text)
{
    static const char alphabet[] = BASE64;
    struct decoded decoded = { .size = 0 };
    unsigned bits = 0, count = 0;
    for (size_t i = 0; i < text.size && decoded.size < sizeof decoded.data; i++) {
        const char *digit = memchr(alphabet, text.data[i], sizeof alphabet - 1);
        if (!digit)
            break;
        bits = bits << 6 | (unsigned)(digit - alphabet);
        count += 6;
        if (count >= 8) {
            count -= 8;
            decoded.data[decoded.size++] = (uint8_t)(bits >> count);
        }
    }
    return decoded;
}

bool keys_is_binary_key(struct bytes start, int64_t size)
{
    struct decoded decoded = decode_start(start);
    return is_key(start, size) || is_key((struct bytes){ decoded.data, decoded.size }, size);
}

/* X.509's SubjectPublicKeyInfo, which starts with its algorithm. */
static bool is_encoded_public_key(struct bytes text)
{
    struct decoded decoded = decode_start(text);
    struct bytes der = { decoded.data, decoded.size };
    struct element whole = element_at(der, 0);
    struct element first = element_at(der, whole.body);
    return whole.tag == DER_SEQUENCE && first.tag == DER_SEQUENCE &&
           element_at(der, first.body).tag == DER_OID;
}

/* Words, paths and identifiers come in short parts, have vowels, and seldom turn from letters to
 * digits or to capitals. */
static bool looks_random(const char *value)
{
    size_t length = strspn(value, TOKEN ".");
    size_t part = 0, longest = 0, turns = 0, vowels = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char c = value[i], before = part ? value[i - 1] : c;
        part = isalnum(c) ? part + 1 : 0;
        longest = part > longest ? part : longest;
        turns += part && (!isdigit(before) != !isdigit(c) || (islower(before) && isupper(c)));
        vowels += strchr("aeiouy", tolower(c)) != NULL;
    }
    if (length < 16 || longest < 12)
        return false;
    bool is_hex = strspn(value, DIGITS "abcdefABCDEF-") == length;
    return is_hex || turns * 4 >= length ||
           (vowels * 4 < length && (turns >= 3 || longest >= 20)) || (longest >= 32 && turns);
}

/* For the caller to free. It ends at the first NUL, so that little is left of what is no text. */
static char *text_of(struct bytes start)
{
    return xformat("%.*s", (int)start.size, (const char *)start.data);
}

bool keys_is_bare_token(struct bytes start)
{
    char *text = text_of(start);
    size_t length = strspn(text, TOKEN);
    /* A level on one line has few kinds of cell. */
    size_t variety = 0;
    for (const char *c = TOKEN; *c; c++)
        variety += memchr(text, *c, length) != NULL;
    bool is_token = length >= 32 && length <= 256 && variety >= 10 &&
                    length + strspn(text + length, "\r\n") == start.size && looks_random(text) &&
                    !is_encoded_public_key(start);
    free(text);
    return is_token;
}

struct setting {
    const char *name; /* In lower case, and without the marks between its words. */
    const char *value;
    bool is_upper_case;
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
    char *value = sign + 1 + strspn(sign + 1, " \t\"'");
    value[strcspn(value, "\"'")] = '\0';
    *end = '\0';
    *setting = (struct setting){ name, value,
                                 isupper((unsigned char)*name) && !strpbrk(name, LOWER_CASE) };
    char *kept = name;
    for (const char *c = name; *c; c++)
        if (isalnum((unsigned char)*c))
            *kept++ = (char)tolower((unsigned char)*c);
    *kept = '\0';
    return *name && *value;
}

/* How the names of settings end. */
#define PASSWORDS "password passwd passphrase pwd dbpass"
#define SECRETS PASSWORDS " secret secretkey token"
#define OF_SERVICES                                                                                \
    "apikey apisecret apitoken accesskey accesstoken authtoken refreshtoken clientsecret "         \
    "appsecret privatekey dbpassword databaseurl dburl connectionstring"

static bool is_named(struct setting setting, const char *endings)
{
    return path_has_extension(setting.name, endings);
}

static bool is_number(const char *value)
{
    return !value[strspn(value, DIGITS "+-. \t")];
}

/* A database's address, or any that has a password in it. */
static bool is_private_url(const char *value)
{
    static const char *const schemes[] = {
        "postgres", "mysql", "mongodb", "redis", "amqp", "jdbc"
    };
    const char *host = strstr(value, "://");
    if (!host)
        return false;
    for (size_t i = 0; i < ARRAY_LEN(schemes); i++)
        if (strncmp(value, schemes[i], strlen(schemes[i])) == 0)
            return true;
    host += strlen("://");
    size_t user = strcspn(host, "@/");
    return host[user] == '@' && memchr(host, ':', user);
}

/* A game's own secrets have passwords too, but those are a short word, a phrase or a number. */
static bool is_strong_password(const char *value)
{
    size_t length = strcspn(value, " \t");
    return length >= 12 ||
           (length >= 7 && strspn(value, UPPER_CASE LOWER_CASE "_-") < length && !is_number(value));
}

static bool is_credential(struct setting setting)
{
    static const char *const words[] = { "key", "secret", "token", "pass", "auth", "credential" };
    for (size_t i = 0; i < ARRAY_LEN(words); i++)
        if (strstr(setting.name, words[i]) && looks_random(setting.value))
            return true;
    return is_named(setting, OF_SERVICES) || is_private_url(setting.value) ||
           (is_named(setting, PASSWORDS) && is_strong_password(setting.value)) ||
           (is_named(setting, SECRETS) && setting.is_upper_case && !is_number(setting.value));
}

static bool is_secret_variable(struct setting setting)
{
    return is_credential(setting) || is_named(setting, PASSWORDS) ||
           (is_named(setting, SECRETS) && !is_number(setting.value)) ||
           (setting.is_upper_case && looks_random(setting.value));
}

static bool is_variable(struct setting setting)
{
    return is_secret_variable(setting) || (setting.is_upper_case && !is_number(setting.value));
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
    return !memchr(start.data, 0, start.size) && has_setting(start, is_secret_variable);
}

bool keys_are_in_deployment(struct bytes start)
{
    return !memchr(start.data, 0, start.size) && has_setting(start, is_variable);
}
