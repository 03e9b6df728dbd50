/* The folder that `atlasd build` writes.
 *
 * It lists the files that it wrote in BUILT_LIST, and replaces or removes no others. A file is
 * written only if it would change, and then by a rename. Failures are logged, and show in
 * folder_commit. */
#ifndef EXPORT_FOLDER_H
#define EXPORT_FOLDER_H
#include "engine/engine.h"
#include "export/fence.h"
#include "export/folder_options.h"
#include "publish/content.h"

struct folder;

/* The fence is borrowed. */
struct folder *folder_open(const struct fence *fence, struct engine *engine,
                           struct folder_options options, struct error *err);

struct engine *folder_engine(const struct folder *folder);

/* For one that only checks: the extension of a file that it lists under this id, or NULL. */
const char *folder_listed_extension(const struct folder *folder, struct digest id);

/* Whether the last build into it had this fingerprint, and no file of it has been touched since. */
bool folder_is_current(const struct folder *folder, struct digest fingerprint);

/* Any thread. Paths are below the folder. Pages and files are written by the workers, at once, and
 * each only once: further paths for it become hard links. Texts, which are shared blocks, wait for
 * folder_commit, so that none names a file that is not there yet. */
void folder_put_plane(struct folder *folder, const char *path, struct page *page, int plane);
void folder_put_file(struct folder *folder, const char *path, struct loose_file *file);
void folder_put_text(struct folder *folder, const char *path, struct buffer *text,
                     struct digest digest);

/* A file by which a program finds the others, and which is thus written after all of them. It takes
 * over the JSON. */
void folder_put_entry(struct folder *folder, const char *path, json_t *json);

/* For a path that depends on the bytes. Any thread. The first gives them as a shared block: those
 * that the folder has already, even if this machine would encode others, or else new ones. It gives
 * NULL after a failure, which it logs under that name. The second has a worker write them. */
struct buffer *folder_obtain(struct folder *folder, struct content content, const char *name);
void folder_put_obtained(struct folder *folder, const char *path, struct content content,
                         struct buffer *bytes);

/* Logs a failure to make a file, and so keeps folder_commit from replacing the last build. */
void folder_fail(struct folder *folder, const char *path, const struct error *err);

/* Until the pages and files that have been put are written. False if anything has failed. */
bool folder_wait(struct folder *folder);

/* Waits for the workers, writes the texts and removes what is stale. A NULL fingerprint makes the
 * next build do its work again. False if anything could not be written. */
bool folder_commit(struct folder *folder, const struct digest *fingerprint);

/* Once all has been put: adds to sorted problems the outputs that some system cannot hold. */
void folder_report_names(struct folder *folder, struct map **problems);

/* After folder_commit, in bytes: of the file that was put at that path, or -1; and of them all. */
int64_t folder_size_of(const struct folder *folder, const char *path);
int64_t folder_size(const struct folder *folder);

size_t folder_change_count(const struct folder *folder); /* Files written or removed. */
void folder_close(struct folder *folder);

#endif
