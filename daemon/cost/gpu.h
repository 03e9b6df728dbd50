/* The memory that pictures take once a game has uploaded them. Any thread. */
#ifndef COST_GPU_H
#define COST_GPU_H
#include "model/page.h"

int64_t page_gpu_bytes(const struct page *page); /* Of all its planes and mip levels. */

/* 0 for a file that is no bitmap or texture. It may have to read the file, or make it again. */
int64_t loose_file_gpu_bytes(const struct loose_file *file);

#endif
