#include "store/database.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/memory.h"
#include "os/fs.h"

struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
};

struct database {
    sqlite3 *connection;
    struct prepared *prepared; /* A few dozen at most, so a scan is quick enough. */
    size_t prepared_count;
    bool is_open, failed;
    bool is_read_only; /* SQLite falls back to that when opening to write fails, however briefly. */
    struct error failure;
};

static bool is_damage(int result)
{
    /* Our statements are right, so a plain error means that the tables are not ours. */
    return result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR;
}

static void fail(struct database *database, bool is_damaged, const char *cause)
{
    if (database->failed)
        return;
    database->failed = true;
    error_set(&database->failure, 0, "%s", cause);
    database->failure.code = is_damaged ? DATABASE_DAMAGED : 0;
}

static bool succeeded(struct database *database, int result)
{
    database->is_read_only |= result == SQLITE_READONLY;
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        fail(database, is_damage(result), sqlite3_errmsg(database->connection));
    return !database->failed;
}

void database_condemn(struct database *database, const char *cause)
{
    fail(database, true, cause);
}

struct database *database_open(const char *path, int sqlite_flags)
{
    struct database *database = xcalloc(1, sizeof *database);
    char *spelled = fs_library_path(path);
    const sqlite3_vfs *long_paths = sqlite3_vfs_find("win32-longpath");
    database->is_open =
        succeeded(database, sqlite3_open_v2(spelled ? spelled : path, &database->connection,
                                            sqlite_flags | SQLITE_OPEN_NOMUTEX,
                                            long_paths ? long_paths->zName : NULL));
    free(spelled);
    if (database->is_open)
        sqlite3_busy_timeout(database->connection, 2000);
    return database;
}

bool database_is_lost(struct database *database)
{
    int has_moved = 0;
    if (database->is_open)
        sqlite3_file_control(database->connection, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    return has_moved || !database->is_open || database->is_read_only;
}

void database_close(struct database *database)
{
    if (!database)
        return;
    for (size_t i = 0; i < database->prepared_count; i++)
        sqlite3_finalize(database->prepared[i].statement);
    sqlite3_close(database->connection);
    free(database->prepared);
    free(database);
}

static sqlite3_stmt *prepare(struct database *database, const char *sql)
{
    for (size_t i = 0; i < database->prepared_count; i++)
        if (database->prepared[i].sql == sql)
            return database->prepared[i].statement;

    struct prepared new = { sql, NULL };
    if (succeeded(database,
                  sqlite3_prepare_v2(database->connection, sql, -1, &new.statement, NULL)))
        ARRAY_PUSH(database->prepared, database->prepared_count, new);
    return new.statement;
}

static uint64_t sum_number(uint64_t sum, int64_t number)
{
    return XXH3_64bits_withSeed(&number, sizeof number, sum);
}

static uint64_t sum_text(uint64_t sum, const char *text)
{
    return XXH3_64bits_withSeed(text, text ? strlen(text) + 1 : 0, ~sum);
}

static sqlite3_stmt *bind(struct database *database, const char *sql, const char *types,
                          va_list args)
{
    sqlite3_stmt *statement = database->failed ? NULL : prepare(database, sql);
    uint64_t sum = 0;
    for (int i = 0; statement && types[i]; i++) {
        if (types[i] == 't') {
            const char *text = va_arg(args, const char *);
            sum = sum_text(sum, text);
            succeeded(database, sqlite3_bind_text(statement, i + 1, text, -1, SQLITE_STATIC));
        } else if (types[i] == 'd') {
            struct digest_hex hex = digest_hex(va_arg(args, struct digest));
            sum = sum_text(sum, hex.text);
            succeeded(database, sqlite3_bind_text(statement, i + 1, hex.text, DIGEST_HEX_LENGTH,
                                                  SQLITE_TRANSIENT));
        } else {
            int64_t number = types[i] == '#'   ? (int64_t)sum
                             : types[i] == 'l' ? va_arg(args, int64_t)
                                               : (int64_t)va_arg(args, int);
            sum = sum_number(sum, number);
            succeeded(database, sqlite3_bind_int64(statement, i + 1, number));
        }
    }
    return statement;
}

void database_script(struct database *database, const char *sql)
{
    if (!database->failed)
        succeeded(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

void database_run(struct database *database, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    sqlite3_stmt *statement = bind(database, sql, types, args);
    va_end(args);
    while (database_row(database, statement, ""))
        continue;
}

sqlite3_stmt *database_query(struct database *database, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    sqlite3_stmt *statement = bind(database, sql, types, args);
    va_end(args);
    return statement;
}

static void check_row(struct database *database, sqlite3_stmt *query)
{
    int last = sqlite3_column_count(query) - 1;
    uint64_t sum = 0;
    for (int i = 0; i < last; i++) {
        int type = sqlite3_column_type(query, i);
        const char *text = type == SQLITE_TEXT ? (const char *)sqlite3_column_text(query, i) : NULL;
        if (type == SQLITE_TEXT && !text)
            succeeded(database, SQLITE_NOMEM);
        sum = type == SQLITE_INTEGER ? sum_number(sum, sqlite3_column_int64(query, i))
                                     : sum_text(sum, text);
    }
    if ((int64_t)sum != sqlite3_column_int64(query, last))
        database_condemn(database, "a row does not match its checksum");
}

bool database_row(struct database *database, sqlite3_stmt *query, const char *types, ...)
{
    int result = database->failed ? SQLITE_DONE : sqlite3_step(query);
    if (result == SQLITE_ROW && strchr(types, '#'))
        check_row(database, query);
    if (!succeeded(database, result) || result != SQLITE_ROW) {
        sqlite3_reset(query);
        return false;
    }
    va_list args;
    va_start(args, types);
    for (int i = 0; types[i]; i++) {
        if (types[i] == 'i') {
            *va_arg(args, int *) = sqlite3_column_int(query, i);
        } else if (types[i] == 'l') {
            *va_arg(args, int64_t *) = sqlite3_column_int64(query, i);
        } else if (types[i] == 't') {
            *va_arg(args, const char **) = (const char *)sqlite3_column_text(query, i);
        } else if (types[i] == 'd') {
            const char *hex = (const char *)sqlite3_column_text(query, i);
            digest_parse(hex ? hex : "", va_arg(args, struct digest *));
        }
    }
    va_end(args);
    return true;
}

int64_t database_number(struct database *database, sqlite3_stmt *query)
{
    int64_t number = 0;
    while (database_row(database, query, "l", &number))
        continue;
    return number;
}

bool database_check(struct database *database, struct error *err)
{
    if (!database->failed)
        return true;
    *err = database->failure;
    database->failed = !database->is_open;
    if (database->is_open && !sqlite3_get_autocommit(database->connection))
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    return false;
}
