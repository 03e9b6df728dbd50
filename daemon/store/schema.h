/* The index's tables. docs/maintainers/schema.md explains them; change both together. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H
#include <stddef.h>

enum { SCHEMA_VERSION = 1 };

/* Each row ends in `sum`, the checksum of its other columns (store/database.h). */
static const char SCHEMA[] =
    "PRAGMA auto_vacuum = INCREMENTAL;\n"
    "PRAGMA journal_mode = WAL;\n"
    "BEGIN;\n"
    "CREATE TABLE files (\n"
    "  path TEXT PRIMARY KEY, bytes INT, inode INT, mtime INT, ctime INT, settled INT,\n"
    "  content TEXT NOT NULL, kind TEXT NOT NULL, width INT, height INT, details TEXT,\n"
    "  pipeline INT, sum INT) WITHOUT ROWID;\n"
    "CREATE INDEX files_by_content ON files (content);\n"
    "CREATE TABLE parts (\n"
    "  content TEXT, key TEXT, number INT, total INT, profile TEXT, role INT, name TEXT,\n"
    "  digest TEXT, source_width INT, source_height INT, full_width INT, full_height INT,\n"
    "  x INT, y INT, width INT, height INT, bytes INT, notes TEXT, opaque INT, sum INT,\n"
    "  PRIMARY KEY (content, key, number)) WITHOUT ROWID;\n"
    "CREATE TABLE profiles (profile TEXT PRIMARY KEY, used INT, sum INT) WITHOUT ROWID;\n"
    "CREATE TABLE atlases (\n"
    "  profile TEXT, atlas TEXT, settings TEXT, sum INT,\n"
    "  PRIMARY KEY (profile, atlas)) WITHOUT ROWID;\n"
    "CREATE TABLE pages (\n"
    "  profile TEXT, atlas TEXT, page INT, width INT, height INT, alone INT,\n"
    "  object TEXT NOT NULL, sum INT, PRIMARY KEY (profile, atlas, page)) WITHOUT ROWID;\n"
    "CREATE INDEX pages_by_object ON pages (object);\n"
    "CREATE TABLE frames (\n"
    "  profile TEXT, atlas TEXT, frame TEXT, page INT, x INT, y INT, width INT, height INT,\n"
    "  rotated INT, pixels TEXT, sum INT, PRIMARY KEY (profile, atlas, frame)) WITHOUT ROWID;\n"
    "CREATE TABLE objects (\n"
    "  name TEXT PRIMARY KEY, bytes INT, checksum TEXT, sum INT) WITHOUT ROWID;\n"
    "CREATE TABLE outputs (\n"
    "  folder TEXT, path TEXT, bytes INT, inode INT, mtime INT, ctime INT, id TEXT, sum INT,\n"
    "  PRIMARY KEY (folder, path)) WITHOUT ROWID;\n"
    "CREATE VIEW frame_pages AS\n"
    "  SELECT profile, atlas, frame, page, x, y, frames.width, frames.height, rotated, object\n"
    "  FROM frames JOIN pages USING (profile, atlas, page);\n"
    "PRAGMA user_version = 1;\n"
    "COMMIT;\n";

static const char *const EVERY_TABLE[] = {
    "SELECT * FROM files",   "SELECT * FROM parts",   "SELECT * FROM profiles",
    "SELECT * FROM atlases", "SELECT * FROM pages",   "SELECT * FROM frames",
    "SELECT * FROM objects", "SELECT * FROM outputs", NULL,
};

#endif
