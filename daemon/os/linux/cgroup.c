#include "os/linux/cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number in that column of the file's first line. 0 for "max", or if there is none. */
static long long number_in(const char *folder, const char *name, int column)
{
    char path[PATH_MAX + 32], line[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *text = fgets(line, sizeof line, file);
    fclose(file);
    return text ? strtoll(text + (column ? strcspn(text, " ") : 0), NULL, 10) : 0;
}

static int quota_of(const char *folder, bool is_v2)
{
    long long quota = number_in(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    long long period = number_in(folder, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2);
    return quota > 0 && period > 0 && quota / period < INT_MAX ? (int)((quota - 1) / period + 1)
                                                               : INT_MAX;
}

static bool lists_cpu(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

int cgroup_cpu_quota(const char *membership, const char *mount)
{
    FILE *file = fopen(membership, "re");
    if (!file)
        return INT_MAX;
    int least = INT_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        bool is_v2 = group && !*controllers;
        if (!group || !(is_v2 || lists_cpu(controllers)))
            continue;
        /* The groups above limit it too. A container may see only its own, as the top one. */
        for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
            *end = 0;
            char folder[PATH_MAX];
            snprintf(folder, sizeof folder, "%s%s%s", mount, is_v2 ? "" : "/cpu", group);
            int quota = quota_of(folder, is_v2);
            least = quota < least ? quota : least;
        }
    }
    fclose(file);
    return least;
}
