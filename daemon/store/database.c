#include "store/database.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/memory.h"

struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
};

struct database {
    sqlite3 *connection;
    struct prepared *prepared; /* A few dozen at most, so a scan is quick enough. */
    size_t prepared_count;
    bool failed;
    struct error failure;
};

static bool succeeded(struct database *database, int result)
{
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE && !database->failed) {
        database->failed = true;
        error_set(&database->failure, 0, "%s", sqlite3_errmsg(database->connection));
    }
    return !database->failed;
}

struct database *database_open(const char *path, struct error *err)
{
    struct database *database = xcalloc(1, sizeof *database);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (succeeded(database, sqlite3_open_v2(path, &database->connection, flags, NULL)))
        sqlite3_busy_timeout(database->connection, 2000);
    if (database_check(database, err))
        return database;
    database_close(database);
    return NULL;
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

static sqlite3_stmt *bind(struct database *database, const char *sql, const char *types,
                          va_list args)
{
    sqlite3_stmt *statement = database->failed ? NULL : prepare(database, sql);
    for (int i = 0; statement && types[i]; i++) {
        int result;
        if (types[i] == 'i')
            result = sqlite3_bind_int(statement, i + 1, va_arg(args, int));
        else if (types[i] == 'l')
            result = sqlite3_bind_int64(statement, i + 1, va_arg(args, int64_t));
        else if (types[i] == 't')
            result =
                sqlite3_bind_text(statement, i + 1, va_arg(args, const char *), -1, SQLITE_STATIC);
        else
            result =
                sqlite3_bind_text(statement, i + 1, digest_hex(va_arg(args, struct digest)).text,
                                  DIGEST_HEX_LENGTH, SQLITE_TRANSIENT);
        succeeded(database, result);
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

bool database_row(struct database *database, sqlite3_stmt *query, const char *types, ...)
{
    int result = database->failed ? SQLITE_DONE : sqlite3_step(query);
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
        } else {
            const char *hex = (const char *)sqlite3_column_text(query, i);
            digest_parse(hex ? hex : "", va_arg(args, struct digest *));
        }
    }
    va_end(args);
    return true;
}

bool database_check(struct database *database, struct error *err)
{
    if (!database->failed)
        return true;
    *err = database->failure;
    database->failed = false;
    if (database->connection && !sqlite3_get_autocommit(database->connection))
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    return false;
}
