/* Opening the index, its transactions, and starting it afresh. rows.c reads and writes it. */
#include "store/index.h"

#include <assert.h>
#include <stdlib.h>

#include "base/log.h"
#include "store/connections.h"
#include "store/schema.h"

void index_condemn(struct index *index, const char *cause)
{
    if (!atomic_exchange(&index->is_damaged, true))
        log_warning("%s is damaged, and will be made again: %s", index->path, cause);
}

static void note_failure(struct index *index, const struct error *err)
{
    if (err->code == DATABASE_DAMAGED)
        index_condemn(index, err->message);
}

static int64_t number_from(struct database *database, const char *sql)
{
    return database_number(database, database_query(database, sql, ""));
}

/* False for a database that has no tables yet. */
static bool check_version(struct database *database)
{
    int64_t version = number_from(database, "PRAGMA user_version");
    if (version != 0 && version != SCHEMA_VERSION)
        database_condemn(database, "its schema is of another version");
    return version != 0;
}

static void for_each_file(const struct index *index, void (*act)(const char *path))
{
    static const char *const suffixes[] = { "-wal", "-shm", "" };
    for (size_t i = 0; i < ARRAY_LEN(suffixes); i++) {
        char *path = xformat("%s%s", index->path, suffixes[i]);
        act(path);
        free(path);
    }
}

static void make_private(const char *path)
{
    fs_make_private(FS_CWD, path);
}

static void remove_file(const char *path)
{
    fs_remove(FS_CWD, path);
}

/* A failure stays with the writer, for the next check to report. */
static void open_both(struct index *index)
{
    /* SQLite gives its other files the permissions of this one, but on Windows its folder's. */
    fs_close(fs_create(FS_CWD, index->path, FS_NEW, FS_PRIVATE));
    index->writer = database_open(index->path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    /* No syncing: after a power cut the worst case is a damaged index, which is started afresh. */
    database_script(index->writer, "PRAGMA synchronous = OFF");
    if (!check_version(index->writer))
        database_script(index->writer, SCHEMA);
    database_script(index->writer,
                    "PRAGMA journal_size_limit = 4194304; PRAGMA cache_size = -16384");
    index->reader = database_open(index->path, SQLITE_OPEN_READWRITE);
    index->is_connected = check_version(index->writer) && !database_is_lost(index->reader);
    for_each_file(index, make_private);
}

static void close_both(struct index *index)
{
    database_close(index->reader);
    database_close(index->writer);
}

static void start_afresh(struct index *index)
{
    lock_take(&index->reader_lock);
    close_both(index);
    for_each_file(index, remove_file);
    open_both(index);
    index->generation++;
    index->is_damaged = false;
    lock_drop(&index->reader_lock);
}

struct index *index_open(const char *path)
{
    struct index *index = xcalloc(1, sizeof *index);
    index->path = xstrdup(path);
    lock_init(&index->writer_lock, RANK_INDEX_WRITER);
    lock_init(&index->reader_lock, RANK_INDEX_READER);
    open_both(index);
    struct error err;
    if (!database_check(index->writer, &err))
        note_failure(index, &err);
    return index;
}

void index_close(struct index *index)
{
    close_both(index);
    lock_destroy(&index->writer_lock);
    lock_destroy(&index->reader_lock);
    free(index->path);
    free(index);
}

unsigned index_begin(struct index *index)
{
    lock_take(&index->writer_lock);
    if (index->is_damaged || !index->is_connected || database_is_lost(index->writer))
        start_afresh(index);
    database_run(index->writer, "BEGIN IMMEDIATE", "");
    return index->generation;
}

bool index_commit(struct index *index, struct error *err)
{
    database_run(index->writer, "COMMIT", "");
    bool ok = database_check(index->writer, err);
    if (!ok) {
        note_failure(index, err);
        error_set(err, 0, "the store's index cannot be written: %s", err->message);
    }
    lock_drop(&index->writer_lock);
    return ok;
}

int64_t index_bytes(struct index *index)
{
    assert(lock_is_held(&index->writer_lock));
    return number_from(index->writer, "PRAGMA page_count") *
           number_from(index->writer, "PRAGMA page_size");
}

struct database *index_start_reading(struct index *index)
{
    lock_take(&index->reader_lock);
    if (index->is_damaged || !index->is_connected)
        database_condemn(index->reader, "it is not to be trusted");
    return index->reader;
}

bool index_finish_reading(struct index *index)
{
    struct error err;
    bool ok = database_check(index->reader, &err);
    if (!ok && index->is_connected)
        note_failure(index, &err);
    lock_drop(&index->reader_lock);
    return ok;
}

static void read_everything(struct database *database)
{
    sqlite3_stmt *query = database_query(database, "PRAGMA integrity_check(1)", "");
    for (const char *finding; database_row(database, query, "t", &finding);)
        if (finding && sqlite3_stricmp(finding, "ok") != 0)
            database_condemn(database, finding);
    for (const char *const *sql = EVERY_TABLE; *sql; sql++)
        for (query = database_query(database, *sql, ""); database_row(database, query, "#");)
            continue;
}

enum index_state index_verify(const char *path, struct map **objects, struct error *err)
{
    struct database *database = database_open(path, SQLITE_OPEN_READONLY);
    database_script(database, "BEGIN");
    /* One without tables was stopped while it was being made, and is as good as new. */
    if (check_version(database)) {
        read_everything(database);
        if (objects)
            *objects = database_read_objects(database);
    }
    bool ok = database_check(database, err);
    database_close(database);
    return ok ? INDEX_WHOLE : err->code == DATABASE_DAMAGED ? INDEX_DAMAGED : INDEX_UNREADABLE;
}

void index_check(struct index *index)
{
    struct error err;
    if (index_verify(index->path, NULL, &err) == INDEX_DAMAGED)
        note_failure(index, &err);
}

bool index_is_damaged(const struct index *index)
{
    return index->is_damaged;
}
