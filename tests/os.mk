check_PROGRAMS += tests/unit/os tests/unit/store_race
TESTS += tests/unit/os tests/unit/store_race
tests_unit_os_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)
tests_unit_store_race_LDADD = $(UNIT_LINK)
tests_unit_store_race_LDFLAGS = -Wl,--wrap=renameat

if OS_LINUX
check_PROGRAMS += tests/unit/cgroup
TESTS += tests/unit/cgroup
tests_unit_cgroup_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)
endif

TESTS += tests/layers.sh
EXTRA_DIST += tests/layers.sh
