/* One file of a built folder: making its bytes, and writing or checking it. Any thread. */
#ifndef EXPORT_OUTPUT_H
#define EXPORT_OUTPUT_H
#include "export/folder_state.h"
#include "publish/content.h"

/* When an output is written, so that none names a file that is not there yet. */
enum turn { TURN_AT_ONCE, TURN_COPY, TURN_TEXT, TURN_ENTRY, TURN_COUNT };

/* A shared block: one path that the folder is to have. */
struct output {
    struct job job;
    struct folder *folder;
    char *path, *full_path;
    struct listed listed;
    int64_t size; /* Once it has been made. */
    enum turn turn;
    bool is_optimized;
    bool is_there;   /* The listed checksum is then known. */
    bool is_foreign; /* Someone else's file has these very bytes. It serves, and stays theirs. */

    /* Where its bytes come from: one of these. */
    struct content content;
    struct buffer *text;
    struct output *first; /* An earlier output with the same id. */
};

/* With no path yet. It borrows the content. */
struct output output_proposal(struct folder *folder, struct content content);

/* Fills the empty *out with a proposal's bytes, as folder_obtain says. Not for a plain copy. */
bool output_obtain(struct output *proposal, struct buffer *out, struct error *err);

/* Or, if the folder only checks, reports a difference. Failures go to the folder. */
void output_bring_up_to_date(struct output *output);

#endif
