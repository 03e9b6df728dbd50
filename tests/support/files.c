#include "tests/support/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/support/harness.h"

struct blob read_and_close(FILE *file)
{
    struct stat status;
    ck_assert_int_eq(fstat(fileno(file), &status), 0);
    struct blob blob = { keep(calloc(status.st_size + 1, 1)), status.st_size };
    ck_assert_int_eq(fseek(file, 0, SEEK_SET), 0);
    ck_assert_uint_eq(fread(blob.data, 1, blob.size, file), blob.size);
    fclose(file);
    return blob;
}

struct blob read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot open %s", path);
    return read_and_close(file);
}

void write_file(const char *path, struct blob blob)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(text_of("%.*s", (int)(slash - path), path), 0777);
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot create %s", path);
    ck_assert_uint_eq(fwrite(blob.data, 1, blob.size, file), blob.size);
    ck_assert_int_eq(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_file(path, (struct blob){ (char *)text, strlen(text) });
}

json_t *parse_json(const char *text)
{
    json_error_t error;
    json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(json, "%s in: %.500s", error.text, text);
    return keep_json(json);
}

json_t *json_follow(json_t *json, const char *const *keys)
{
    while (*keys)
        json = json_object_get(json, *keys++);
    return json;
}

const char *json_text(const json_t *json)
{
    return json ? keep(json_dumps(json, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY))
                : "absent";
}
