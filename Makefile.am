AM_CPPFLAGS = -D_GNU_SOURCE -DNCURSES_WIDECHAR=1 -I$(srcdir)/src -I$(srcdir) $(CJSON_CFLAGS) $(SQLITE_CFLAGS) $(ZLIB_CFLAGS)
# Tables leave out their zero fields, and formats are chosen among translated ones.
WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wvla -Wno-missing-field-initializers -Wno-format-nonliteral
AM_CFLAGS = -std=c11 -pthread $(WARNINGS)
MODEL_LIBS = libnpuscope.a $(CJSON_LIBS) $(SQLITE_LIBS) $(ZLIB_LIBS) -lm
FRONT_LIBS = libfront.a $(MODEL_LIBS) $(CURSES_LIBS)

# libnpuscope needs no terminal, and the unit tests link it without ncurses.
noinst_LIBRARIES = libnpuscope.a libfront.a
include src/sources.am
include ui/sources.am
libfront_a_CPPFLAGS = $(AM_CPPFLAGS) $(CURSES_CFLAGS)

EMBEDDED = data/chips.json data/demo.json data/demo_inference.json data/demo_simulator.json \
	data/report.css data/report.js data/rules.json
nodist_libnpuscope_a_SOURCES = data/embedded.c
data/embedded.c: data/embed $(EMBEDDED)
	$(AM_V_GEN)$(MKDIR_P) data && (cd $(srcdir) && sh data/embed $(EMBEDDED)) >$@.part && mv $@.part $@

bin_PROGRAMS = npuscope
npuscope_SOURCES = src/cli/main.c
npuscope_LDADD = $(FRONT_LIBS)

# The manual's lists of commands, options, keys and views come from the program's own tables.
noinst_PROGRAMS = man/lists
man_lists_SOURCES = man/lists.c
man_lists_LDADD = $(FRONT_LIBS)
nodist_man1_MANS = man/npuscope.1
dist_man5_MANS = man/npuscope-formats.5
dist_man7_MANS = man/npuscope-analyses.7 man/npuscope-internals.7
man/npuscope.1: man/npuscope.1.in man/lists$(EXEEXT)
	$(AM_V_GEN)man/lists$(EXEEXT) <$(srcdir)/man/npuscope.1.in >$@.part && mv $@.part $@

CLEANFILES = data/embedded.c man/npuscope.1
EXTRA_DIST = bootstrap data/embed $(EMBEDDED) man/npuscope.1.in

include tests/tests.am
