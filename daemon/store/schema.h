/* The index's tables. docs/store.md explains them; change both together. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H

#define SCHEMA_VERSION 1
#define SCHEMA_TEXT_OF(number) #number
#define SCHEMA_TEXT(number) SCHEMA_TEXT_OF(number)

static const char SCHEMA[] =
    "BEGIN;\n"
    "CREATE TABLE files (\n"
    "  path TEXT PRIMARY KEY, bytes INT, inode INT, mtime INT, ctime INT, settled INT,\n"
    "  content TEXT NOT NULL, kind TEXT NOT NULL, width INT, height INT, details TEXT,\n"
    "  pipeline INT) WITHOUT ROWID;\n"
    "CREATE INDEX files_by_content ON files (content);\n"
    "CREATE TABLE parts (\n"
    "  content TEXT, key TEXT, number INT, role INT, name TEXT, digest TEXT,\n"
    "  source_width INT, source_height INT, full_width INT, full_height INT,\n"
    "  x INT, y INT, width INT, height INT, bytes INT, notes TEXT, opaque INT,\n"
    "  PRIMARY KEY (content, key, number)) WITHOUT ROWID;\n"
    "CREATE TABLE atlases (\n"
    "  profile TEXT, atlas TEXT, settings TEXT, PRIMARY KEY (profile, atlas)) WITHOUT ROWID;\n"
    "CREATE TABLE pages (\n"
    "  profile TEXT, atlas TEXT, page INT, width INT, height INT, alone INT, object TEXT NOT "
    "NULL,\n"
    "  PRIMARY KEY (profile, atlas, page)) WITHOUT ROWID;\n"
    "CREATE TABLE frames (\n"
    "  profile TEXT, atlas TEXT, frame TEXT, page INT, x INT, y INT, width INT, height INT,\n"
    "  rotated INT, pixels TEXT, PRIMARY KEY (profile, atlas, frame)) WITHOUT ROWID;\n"
    "CREATE TABLE objects (name TEXT PRIMARY KEY, bytes INT, checksum TEXT) WITHOUT ROWID;\n"
    "CREATE TABLE outputs (\n"
    "  folder TEXT, path TEXT, bytes INT, inode INT, mtime INT, ctime INT, id TEXT,\n"
    "  PRIMARY KEY (folder, path)) WITHOUT ROWID;\n"
    "CREATE VIEW frame_pages AS\n"
    "  SELECT profile, atlas, frame, page, x, y, frames.width, frames.height, rotated, object\n"
    "  FROM frames JOIN pages USING (profile, atlas, page);\n"
    "PRAGMA user_version = " SCHEMA_TEXT(SCHEMA_VERSION) ";\n"
                                                         "COMMIT;\n";

#endif
