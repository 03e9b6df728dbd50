/* Gives orders to windows/saver.c, which it starts. Paths are Linux's, from the test's folder. */
#ifndef WINE_SAVER_H
#define WINE_SAVER_H
#include "tests/support/files.h"

/* Asserts that it succeeds. */
void saver_do(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A word of an order: that path as Windows writes it, with no limit on its length. */
const char *windows_path(const char *path);
/* The same for a new file outside the art, which holds the bytes. */
const char *windows_file_of(struct blob blob);

void saver_save(const char *way, const char *path, struct blob blob);
void saver_open(const char *as, const char *path);

#endif
