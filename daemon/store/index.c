#include "store/index.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "store/database.h"
#include "store/schema.h"

struct index {
    struct database *writer;
    pthread_mutex_t writer_lock;
    /* A connection of its own, so that a long write holds no reader up. */
    struct database *reader;
    pthread_mutex_t reader_lock;
};

static struct database *open_writer(const char *path, struct error *err)
{
    struct database *database = database_open(path, err);
    if (!database)
        return NULL;
    /* No syncing: after a power cut the worst case is a damaged index, which is started afresh. */
    database_script(database, "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL");
    int version = 0;
    sqlite3_stmt *query = database_query(database, "PRAGMA user_version", "");
    while (database_row(database, query, "i", &version))
        continue;
    if (version == 0)
        database_script(database, SCHEMA);

    if (database_check(database, err) &&
        (version == 0 || version == SCHEMA_VERSION ||
         error_set(err, 0, "its schema is version %d, not %d", version, SCHEMA_VERSION)))
        return database;
    database_close(database);
    return NULL;
}

static void remove_database(const char *path)
{
    static const char *const suffixes[] = { "", "-wal", "-shm" };
    for (size_t i = 0; i < ARRAY_LEN(suffixes); i++) {
        char *name = xformat("%s%s", path, suffixes[i]);
        unlink(name);
        free(name);
    }
}

struct index *index_open(const char *path, struct error *err)
{
    struct index *index = xcalloc(1, sizeof *index);
    pthread_mutex_init(&index->writer_lock, NULL);
    pthread_mutex_init(&index->reader_lock, NULL);
    index->writer = open_writer(path, err);
    if (!index->writer) {
        log_warning("%s is started afresh: %s", path, err->message);
        remove_database(path);
        index->writer = open_writer(path, err);
    }
    if (index->writer && (index->reader = database_open(path, err)))
        return index;
    error_set(err, 0, "cannot open %s: %s", path, err->message);
    index_close(index);
    return NULL;
}

void index_close(struct index *index)
{
    if (!index)
        return;
    database_close(index->reader);
    database_close(index->writer);
    pthread_mutex_destroy(&index->writer_lock);
    pthread_mutex_destroy(&index->reader_lock);
    free(index);
}

void index_begin(struct index *index)
{
    pthread_mutex_lock(&index->writer_lock);
    database_run(index->writer, "BEGIN IMMEDIATE", "");
}

bool index_commit(struct index *index, struct error *err)
{
    database_run(index->writer, "COMMIT", "");
    bool ok = database_check(index->writer, err);
    pthread_mutex_unlock(&index->writer_lock);
    return ok;
}

static struct database *start_reading(struct index *index)
{
    pthread_mutex_lock(&index->reader_lock);
    return index->reader;
}

static bool finish_reading(struct index *index)
{
    struct error err;
    bool ok = database_check(index->reader, &err);
    pthread_mutex_unlock(&index->reader_lock);
    if (!ok)
        log_warning("cannot read the store's index: %s", err.message);
    return ok;
}

static void file_row_clear(void *block)
{
    json_decref(((struct file_row *)block)->facts.details);
}

struct map *index_read_files(struct index *index)
{
    struct database *database = start_reading(index);
    sqlite3_stmt *query =
        database_query(database,
                       "SELECT path, bytes, inode, mtime, ctime, settled, content, "
                       "kind, width, height, details FROM files WHERE pipeline = ?",
                       "i", PIPELINE_VERSION);
    struct map *rows = NULL;
    struct file_row row;
    int settled;
    const char *path, *kind, *details;
    while (database_row(database, query, "tllllidtiit", &path, &row.stamp.size, &row.stamp.inode,
                        &row.stamp.mtime, &row.stamp.ctime, &settled, &row.content, &kind,
                        &row.facts.size.width, &row.facts.size.height, &details)) {
        if (!(row.facts.kind = source_kind_named(kind)))
            continue;
        row.settled = settled;
        row.facts.details = details ? json_loads(details, 0, NULL) : NULL;
        map_give(&rows, path, memcpy(shared_new(sizeof row, file_row_clear), &row, sizeof row));
    }
    finish_reading(index);
    return rows;
}

void index_put_file(struct index *index, const char *path, const struct file_row *row)
{
    char *details = row->facts.details ? json_dumps(row->facts.details, JSON_COMPACT) : NULL;
    database_run(index->writer, "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 "tllllidtiiti", path, row->stamp.size, row->stamp.inode, row->stamp.mtime,
                 row->stamp.ctime, row->settled, row->content, row->facts.kind->name,
                 row->facts.size.width, row->facts.size.height, details, PIPELINE_VERSION);
    free(details);
}

void index_remove_file(struct index *index, const char *path)
{
    database_run(index->writer, "DELETE FROM files WHERE path = ?", "t", path);
}

bool index_read_product(struct index *index, struct digest content, struct digest key,
                        struct product *product)
{
    struct database *database = start_reading(index);
    sqlite3_stmt *query = database_query(
        database,
        "SELECT role, name, digest, source_width, source_height, full_width, full_height, x, y, "
        "width, height, bytes, notes, opaque FROM parts WHERE content = ? AND key = ? ORDER BY "
        "number",
        "dd", content, key);
    struct part part = { 0 };
    int role, opaque;
    const char *name, *notes;
    while (database_row(database, query, "itdiiiiiiiilti", &role, &name, &part.digest,
                        &part.source_size.width, &part.source_size.height, &part.size.width,
                        &part.size.height, &part.trimmed.x, &part.trimmed.y, &part.trimmed.width,
                        &part.trimmed.height, &part.byte_count, &notes, &opaque)) {
        part.is_opaque = opaque;
        part.notes = notes ? json_loads(notes, 0, NULL) : NULL;
        part.role = role;
        part.name = name ? xstrdup(name) : NULL;
        ARRAY_PUSH(product->parts, product->count, part);
    }
    if (!finish_reading(index))
        product_free(product);
    return product->count > 0;
}

void index_put_product(struct index *index, struct digest content, struct digest key,
                       const struct product *product)
{
    for (size_t i = 0; i < product->count; i++) {
        const struct part *part = &product->parts[i];
        char *notes = part->notes ? json_dumps(part->notes, JSON_COMPACT) : NULL;
        database_run(
            index->writer,
            "REPLACE INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "ddiitdiiiiiiiilti", content, key, (int)i, part->role, part->name, part->digest,
            part->source_size.width, part->source_size.height, part->size.width, part->size.height,
            part->trimmed.x, part->trimmed.y, part->trimmed.width, part->trimmed.height,
            part->byte_count, notes, part->is_opaque);
        free(notes);
    }
}

void index_forget_products(struct index *index, struct digest content)
{
    database_run(index->writer,
                 "DELETE FROM parts WHERE content = ?1 "
                 "AND NOT EXISTS (SELECT 1 FROM files WHERE content = ?1)",
                 "d", content);
}

bool index_read_atlas(struct index *index, struct atlas_key key, struct digest settings,
                      struct atlas_rows *rows)
{
    *rows = (struct atlas_rows){ 0 };
    struct database *database = start_reading(index);
    sqlite3_stmt *query =
        database_query(database,
                       "SELECT width, height, alone FROM pages JOIN atlases USING (profile, atlas) "
                       "WHERE profile = ? AND atlas = ? AND settings = ? ORDER BY page",
                       "ttd", key.profile, key.atlas, settings);
    struct page_row page = { 0 };
    for (int alone;
         database_row(database, query, "iii", &page.size.width, &page.size.height, &alone);) {
        page.alone = alone;
        ARRAY_PUSH(rows->pages, rows->page_count, page);
    }

    query = database_query(database,
                           "SELECT frame, page, x, y, width, height, rotated, pixels FROM frames "
                           "WHERE profile = ? AND atlas = ?",
                           "tt", key.profile, key.atlas);
    struct frame_row frame;
    const char *name;
    for (int rotated; database_row(database, query, "tiiiiiid", &name, &frame.place.page,
                                   &frame.place.x, &frame.place.y, &frame.size.width,
                                   &frame.size.height, &rotated, &frame.pixels);) {
        frame.place.rotated = rotated;
        map_give(&rows->frames, name, shared_copy(&frame, sizeof frame));
    }
    if (!finish_reading(index) || !rows->page_count)
        atlas_rows_free(rows);
    return rows->page_count > 0;
}

void atlas_rows_free(struct atlas_rows *rows)
{
    free(rows->pages);
    release(rows->frames);
    *rows = (struct atlas_rows){ 0 };
}

void index_put_atlas(struct index *index, struct atlas_key key, struct digest settings,
                     size_t page_count)
{
    database_run(index->writer, "REPLACE INTO atlases VALUES (?, ?, ?)", "ttd", key.profile,
                 key.atlas, settings);
    database_run(index->writer, "DELETE FROM pages WHERE profile = ? AND atlas = ? AND page >= ?",
                 "tti", key.profile, key.atlas, (int)page_count);
}

void index_put_page(struct index *index, struct atlas_key key, int number,
                    const struct page_row *row)
{
    database_run(index->writer, "REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?)", "ttiiiid",
                 key.profile, key.atlas, number, row->size.width, row->size.height, row->alone,
                 row->object);
}

void index_put_frame(struct index *index, struct atlas_key key, const char *name,
                     const struct frame_row *row)
{
    if (row)
        database_run(index->writer, "REPLACE INTO frames VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     "tttiiiiiid", key.profile, key.atlas, name, row->place.page, row->place.x,
                     row->place.y, row->size.width, row->size.height, row->place.rotated,
                     row->pixels);
    else
        database_run(index->writer,
                     "DELETE FROM frames WHERE profile = ? AND atlas = ? AND frame = ?", "ttt",
                     key.profile, key.atlas, name);
}

void index_remove_atlas(struct index *index, struct atlas_key key)
{
    static const char *const deletions[] = {
        "DELETE FROM atlases WHERE profile = ?1 AND (?2 IS NULL OR atlas = ?2)",
        "DELETE FROM pages WHERE profile = ?1 AND (?2 IS NULL OR atlas = ?2)",
        "DELETE FROM frames WHERE profile = ?1 AND (?2 IS NULL OR atlas = ?2)",
    };
    for (size_t i = 0; i < ARRAY_LEN(deletions); i++)
        database_run(index->writer, deletions[i], "tt", key.profile, key.atlas);
}

struct map *index_read_objects(struct index *index)
{
    struct database *database = start_reading(index);
    sqlite3_stmt *query = database_query(database, "SELECT name, bytes, checksum FROM objects", "");
    struct map *rows = NULL;
    struct object_row row;
    for (const char *name; database_row(database, query, "tld", &name, &row.size, &row.checksum);)
        map_give(&rows, name, shared_copy(&row, sizeof row));
    finish_reading(index);
    return rows;
}

struct map *index_read_page_objects(struct index *index)
{
    struct database *database = start_reading(index);
    sqlite3_stmt *query = database_query(database, "SELECT object FROM pages", "");
    struct map *ids = NULL;
    for (const char *id; database_row(database, query, "t", &id);)
        map_set(&ids, id, NULL);
    finish_reading(index);
    return ids;
}

void index_put_object(struct index *index, const char *name, const struct object_row *row)
{
    if (row)
        database_run(index->writer, "REPLACE INTO objects VALUES (?, ?, ?)", "tld", name, row->size,
                     row->checksum);
    else
        database_run(index->writer, "DELETE FROM objects WHERE name = ?", "t", name);
}

struct map *index_read_outputs(struct index *index, const char *folder)
{
    struct database *database = start_reading(index);
    sqlite3_stmt *query = database_query(
        database, "SELECT path, bytes, inode, mtime, ctime, id FROM outputs WHERE folder = ?", "t",
        folder);
    struct map *rows = NULL;
    struct output_row row;
    for (const char *path;
         database_row(database, query, "tlllld", &path, &row.stamp.size, &row.stamp.inode,
                      &row.stamp.mtime, &row.stamp.ctime, &row.id);)
        map_give(&rows, path, shared_copy(&row, sizeof row));
    finish_reading(index);
    return rows;
}

void index_put_outputs(struct index *index, const char *folder, const struct map *rows)
{
    database_run(index->writer, "DELETE FROM outputs WHERE folder = ?", "t", folder);
    MAP_EACH (entry, rows) {
        const struct output_row *row = entry->value;
        database_run(index->writer, "INSERT INTO outputs VALUES (?, ?, ?, ?, ?, ?, ?)", "ttlllld",
                     folder, entry->key, row->stamp.size, row->stamp.inode, row->stamp.mtime,
                     row->stamp.ctime, row->id);
    }
}
