check_PROGRAMS += tests/system/slow_files
TESTS += tests/system/slow_files
tests_system_slow_files_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/unit/plan tests/unit/arrange
TESTS += tests/unit/plan tests/unit/arrange
PLANNED = tests/unit/planned.c tests/unit/planned.h
tests_unit_plan_SOURCES = tests/unit/plan.c $(PLANNED)
tests_unit_plan_LDADD = $(UNIT_LINK)
tests_unit_arrange_SOURCES = tests/unit/arrange.c $(PLANNED)
tests_unit_arrange_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/intake
TESTS += tests/unit/intake
tests_unit_intake_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)

check_PROGRAMS += tests/system/withheld
TESTS += tests/system/withheld
tests_system_withheld_LDADD = $(SYSTEM_LINK)
