# `etc/run editors` builds and runs it, since it needs Krita and GIMP.
EXTRA_PROGRAMS += tests/editors/editors
tests_editors_editors_LDADD = $(GAME_LINK)
EXTRA_DIST += tests/editors/gimp_files.scm tests/editors/krita_files.py
