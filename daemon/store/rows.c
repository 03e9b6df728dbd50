/* The index's tables, row by row. */
#include <stdlib.h>
#include <string.h>

#include "base/features.h"
#include "store/connections.h"
#include "store/index.h"

static void file_row_clear(void *block)
{
    json_decref(((struct file_row *)block)->facts.details);
}

/* A build without some library must not trust what a build with it learnt, nor the reverse. */
static int facts_version(void)
{
    return PIPELINE_VERSION | features_lacking() << 16;
}

struct map *index_read_files(struct index *index)
{
    struct database *database = index_start_reading(index);
    sqlite3_stmt *query =
        database_query(database, "SELECT * FROM files WHERE pipeline = ?", "i", facts_version());
    struct map *rows = NULL;
    struct file_row row;
    int settled;
    const char *path, *kind, *details;
    while (database_row(database, query, "tllllidtiit#", &path, &row.stamp.size, &row.stamp.inode,
                        &row.stamp.mtime, &row.stamp.ctime, &settled, &row.content, &kind,
                        &row.facts.size.width, &row.facts.size.height, &details)) {
        if (!(row.facts.kind = source_kind_named(kind)))
            continue;
        row.settled = settled;
        row.facts.details = details ? json_loads(details, 0, NULL) : NULL;
        map_give(&rows, path, memcpy(shared_new(sizeof row, file_row_clear), &row, sizeof row));
    }
    index_finish_reading(index);
    return rows;
}

void index_put_file(struct index *index, const char *path, const struct file_row *row)
{
    char *details = row->facts.details ? json_dumps(row->facts.details, JSON_COMPACT) : NULL;
    database_run(index->writer, "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 "tllllidtiiti#", path, row->stamp.size, row->stamp.inode, row->stamp.mtime,
                 row->stamp.ctime, row->settled, row->content, row->facts.kind->name,
                 row->facts.size.width, row->facts.size.height, details, facts_version());
    free(details);
}

void index_remove_file(struct index *index, const char *path)
{
    database_run(index->writer, "DELETE FROM files WHERE path = ?", "t", path);
}

bool index_read_product(struct index *index, struct digest content, struct digest key,
                        struct product *product)
{
    struct database *database = index_start_reading(index);
    sqlite3_stmt *query = database_query(
        database, "SELECT * FROM parts WHERE content = ? AND key = ? ORDER BY number", "dd",
        content, key);
    struct part part = { 0 };
    struct digest found_key;
    int number, total = 0, role, opaque;
    const char *name, *notes;
    while (database_row(database, query, "-dii-itdiiiiiiiilti#", &found_key, &number, &total, &role,
                        &name, &part.digest, &part.source_size.width, &part.source_size.height,
                        &part.size.width, &part.size.height, &part.trimmed.x, &part.trimmed.y,
                        &part.trimmed.width, &part.trimmed.height, &part.byte_count, &notes,
                        &opaque)) {
        if (!digest_equal(found_key, key) || (size_t)number != product->count)
            database_condemn(database, "its parts are out of order");
        part.is_opaque = opaque;
        part.notes = notes ? json_loads(notes, 0, NULL) : NULL;
        part.role = role;
        part.name = name ? xstrdup(name) : NULL;
        ARRAY_PUSH(product->parts, product->count, part);
    }
    if ((size_t)total != product->count)
        database_condemn(database, "some of its parts are missing");
    if (!index_finish_reading(index))
        product_free(product);
    return product->count > 0;
}

void index_put_product(struct index *index, const char *profile, struct digest content,
                       struct digest key, const struct product *product)
{
    for (size_t i = 0; i < product->count; i++) {
        const struct part *part = &product->parts[i];
        char *notes = part->notes ? json_dumps(part->notes, JSON_COMPACT) : NULL;
        database_run(index->writer,
                     "REPLACE INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
                     "?, ?, ?, ?)",
                     "ddiititdiiiiiiiilti#", content, key, (int)i, (int)product->count, profile,
                     part->role, part->name, part->digest, part->source_size.width,
                     part->source_size.height, part->size.width, part->size.height, part->trimmed.x,
                     part->trimmed.y, part->trimmed.width, part->trimmed.height, part->byte_count,
                     notes, part->is_opaque);
        free(notes);
    }
}

void index_remove_product(struct index *index, const char *profile, struct digest content,
                          struct digest key)
{
    database_run(index->writer, "DELETE FROM parts WHERE content = ? AND key = ? AND profile = ?",
                 "ddt", content, key, profile);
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
    struct database *database = index_start_reading(index);
    sqlite3_stmt *query =
        database_query(database,
                       "SELECT pages.* FROM pages JOIN atlases USING (profile, atlas) "
                       "WHERE profile = ? AND atlas = ? AND settings = ? ORDER BY page",
                       "ttd", key.profile, key.atlas, settings);
    struct page_row page = { 0 };
    for (int alone;
         database_row(database, query, "---iii#", &page.size.width, &page.size.height, &alone);) {
        page.alone = alone;
        ARRAY_PUSH(rows->pages, rows->page_count, page);
    }

    query = database_query(database, "SELECT * FROM frames WHERE profile = ? AND atlas = ?", "tt",
                           key.profile, key.atlas);
    struct frame_row frame;
    const char *name;
    for (int rotated; database_row(database, query, "--tiiiiiid#", &name, &frame.place.page,
                                   &frame.place.x, &frame.place.y, &frame.size.width,
                                   &frame.size.height, &rotated, &frame.pixels);) {
        frame.place.rotated = rotated;
        map_give(&rows->frames, name, shared_copy(&frame, sizeof frame));
    }
    if (!index_finish_reading(index) || !rows->page_count)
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
    database_run(index->writer, "REPLACE INTO atlases VALUES (?, ?, ?, ?)", "ttd#", key.profile,
                 key.atlas, settings);
    database_run(index->writer, "DELETE FROM pages WHERE profile = ? AND atlas = ? AND page >= ?",
                 "tti", key.profile, key.atlas, (int)page_count);
}

void index_put_page(struct index *index, struct atlas_key key, int number,
                    const struct page_row *row)
{
    database_run(index->writer, "REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "ttiiiid#",
                 key.profile, key.atlas, number, row->size.width, row->size.height, row->alone,
                 row->object);
}

void index_put_frame(struct index *index, struct atlas_key key, const char *name,
                     const struct frame_row *row)
{
    if (row)
        database_run(index->writer, "REPLACE INTO frames VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     "tttiiiiiid#", key.profile, key.atlas, name, row->place.page, row->place.x,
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

void index_put_profile(struct index *index, const char *profile, int64_t used_at)
{
    database_run(index->writer, "REPLACE INTO profiles VALUES (?, ?, ?)", "tl#", profile, used_at);
}

void index_remove_profile(struct index *index, const char *profile)
{
    index_remove_atlas(index, (struct atlas_key){ profile, NULL });
    database_run(index->writer, "DELETE FROM parts WHERE profile = ?", "t", profile);
    database_run(index->writer, "DELETE FROM profiles WHERE profile = ?", "t", profile);
    database_run(index->writer, "PRAGMA incremental_vacuum", "");
}

char *index_oldest_profile(struct index *index, const struct map *passed_over, size_t *count)
{
    sqlite3_stmt *query = database_query(index->writer, "SELECT * FROM profiles ORDER BY used", "");
    char *oldest = NULL;
    *count = 0;
    for (const char *profile; database_row(index->writer, query, "t#", &profile);)
        if (!map_find(passed_over, profile) && (*count)++ == 0)
            oldest = xstrdup(profile);
    return oldest;
}

bool index_has_page(struct index *index, const char *id)
{
    return database_number(
        index->writer,
        database_query(index->writer, "SELECT 1 FROM pages WHERE object = ? LIMIT 1", "t", id));
}

struct map *database_read_objects(struct database *database)
{
    sqlite3_stmt *query = database_query(database, "SELECT * FROM objects", "");
    struct map *rows = NULL;
    struct object_row row;
    for (const char *name; database_row(database, query, "tld#", &name, &row.size, &row.checksum);)
        map_give(&rows, name, shared_copy(&row, sizeof row));
    return rows;
}

struct map *index_read_objects(struct index *index)
{
    struct map *rows = database_read_objects(index_start_reading(index));
    index_finish_reading(index);
    return rows;
}

void index_put_object(struct index *index, const char *name, const struct object_row *row)
{
    if (row)
        database_run(index->writer, "REPLACE INTO objects VALUES (?, ?, ?, ?)", "tld#", name,
                     row->size, row->checksum);
    else
        database_run(index->writer, "DELETE FROM objects WHERE name = ?", "t", name);
}

struct map *index_read_outputs(struct index *index, const char *folder)
{
    struct database *database = index_start_reading(index);
    sqlite3_stmt *query =
        database_query(database, "SELECT * FROM outputs WHERE folder = ?", "t", folder);
    struct map *rows = NULL;
    struct output_row row;
    for (const char *path;
         database_row(database, query, "-tlllld#", &path, &row.stamp.size, &row.stamp.inode,
                      &row.stamp.mtime, &row.stamp.ctime, &row.id);)
        map_give(&rows, path, shared_copy(&row, sizeof row));
    if (!index_finish_reading(index))
        map_clear(&rows);
    return rows;
}

void index_put_outputs(struct index *index, const char *folder, const struct map *rows)
{
    database_run(index->writer, "DELETE FROM outputs WHERE folder = ?", "t", folder);
    MAP_EACH (entry, rows) {
        const struct output_row *row = entry->value;
        database_run(index->writer, "INSERT INTO outputs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                     "ttlllld#", folder, entry->key, row->stamp.size, row->stamp.inode,
                     row->stamp.mtime, row->stamp.ctime, row->id);
    }
}
