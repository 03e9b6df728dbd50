/* A thin layer over one SQLite connection. One thread uses it at a time. */
#ifndef STORE_DATABASE_H
#define STORE_DATABASE_H
#include <sqlite3.h>

#include "base/digest.h"

struct database;

struct database *database_open(const char *path, struct error *err);
void database_close(struct database *database); /* Accepts NULL. */

/* `types` has a letter for each parameter or column:
 *   i int    l int64_t    t text (NULL allowed)    d struct digest, kept as hex
 * `sql` must be a constant: its statement is prepared once and found again by its address.
 * A failure makes later calls do nothing, until database_check reports it. */
void database_script(struct database *database, const char *sql);
void database_run(struct database *database, const char *sql, const char *types, ...);
sqlite3_stmt *database_query(struct database *database, const char *sql, const char *types, ...);

/* Stores the next row through the pointers; text lasts until the next call. Call until false. */
bool database_row(struct database *database, sqlite3_stmt *query, const char *types, ...);

/* Whether all went well since the last check. If not, any open transaction is rolled back. */
bool database_check(struct database *database, struct error *err);

#endif
