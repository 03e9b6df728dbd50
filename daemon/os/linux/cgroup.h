/* The CPU time that a container or a service is allowed. See cgroups(7). */
#ifndef OS_CGROUP_H
#define OS_CGROUP_H

/* In whole CPUs, rounded up, or INT_MAX if there is no limit. `membership` is a file such as
 * /proc/self/cgroup, and `mount` the folder where version 2, or each tree of version 1, lies. */
int cgroup_cpu_quota(const char *membership, const char *mount);

#endif
