AM_CPPFLAGS = -D_GNU_SOURCE -DNCURSES_WIDECHAR=1 -DSHARED_DIRECTORY='"$(pkgdatadir)"' -I$(srcdir)/src -I$(srcdir) \
	$(CJSON_CFLAGS) $(SQLITE_CFLAGS) $(ZLIB_CFLAGS)
# Tables leave out their zero fields, and formats are chosen among translated ones.
WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wvla -Wno-missing-field-initializers -Wno-format-nonliteral
AM_CFLAGS = -std=c11 -pthread $(WARNINGS)
MODEL_LIBS = libnpuscope.a $(CJSON_LIBS) $(SQLITE_LIBS) $(ZLIB_LIBS) -lm
FRONT_LIBS = libfront.a $(MODEL_LIBS) $(CURSES_LIBS)

# libnpuscope needs no terminal, and the unit tests link it without ncurses.
noinst_LIBRARIES = libnpuscope.a libfront.a
include src/sources.am
libfront_a_CPPFLAGS = $(AM_CPPFLAGS) $(CURSES_CFLAGS)

EMBEDDED = data/categories.json data/chips.json data/report.css data/report.js data/demo/board.json data/demo/graph.json \
	data/demo/inference.json data/demo/simulator.json data/demo/training.json
nodist_libnpuscope_a_SOURCES = data/embedded.c
data/embedded.c: .scripts/embed $(EMBEDDED)
	$(AM_V_GEN)$(MKDIR_P) data && (cd $(srcdir) && sh .scripts/embed $(EMBEDDED)) >$@.part && mv $@.part $@

bin_PROGRAMS = npuscope
npuscope_SOURCES = src/cli/main.c
npuscope_LDADD = $(FRONT_LIBS)

# The manual's lists of commands, options, keys and views come from the program's own tables.
noinst_PROGRAMS = man/lists
man_lists_SOURCES = man/lists.c
man_lists_LDADD = $(FRONT_LIBS)
nodist_man1_MANS = man/npuscope.1
dist_man5_MANS = man/npuscope-formats.5
nodist_man7_MANS = man/npuscope-views.7
dist_man7_MANS = man/npuscope-analyses.7 man/npuscope-capturing.7 man/npuscope-internals.7
man/npuscope.1: man/npuscope.1.in man/lists$(EXEEXT)
	$(AM_V_GEN)man/lists$(EXEEXT) <$(srcdir)/man/npuscope.1.in >$@.part && mv $@.part $@
man/npuscope-views.7: man/npuscope-views.7.in man/lists$(EXEEXT)
	$(AM_V_GEN)man/lists$(EXEEXT) <$(srcdir)/man/npuscope-views.7.in >$@.part && mv $@.part $@

# The program looks for these beside itself, so the build tree has them as an installation does.
manualdir = $(pkgdatadir)/manual
manual_DATA = share/npuscope/manual/npuscope.txt share/npuscope/manual/npuscope-formats.txt \
	share/npuscope/manual/npuscope-analyses.txt share/npuscope/manual/npuscope-internals.txt \
	share/npuscope/manual/npuscope-capturing.txt share/npuscope/manual/npuscope-views.txt
share/npuscope/manual/npuscope-capturing.txt: man/npuscope-capturing.7
share/npuscope/manual/npuscope-views.txt: man/npuscope-views.7
share/npuscope/manual/npuscope.txt: man/npuscope.1
share/npuscope/manual/npuscope-formats.txt: man/npuscope-formats.5
share/npuscope/manual/npuscope-analyses.txt: man/npuscope-analyses.7
share/npuscope/manual/npuscope-internals.txt: man/npuscope-internals.7
$(manual_DATA):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed 's/\\(dg/+/g; /^\.TH/a .na' $^ >$@.in && \
		$(GROFF) -man -Tascii -P-cbou -rHY=0 -rIN=7n -rLL=79n $@.in >$@.part && rm $@.in && mv $@.part $@

CHINESE = share/npuscope/locale/zh_CN/LC_MESSAGES
cataloguedir = $(pkgdatadir)/locale/zh_CN/LC_MESSAGES
catalogue_DATA = $(CHINESE)/npuscope.mo $(CHINESE)/SYS_LC_MESSAGES
$(CHINESE)/npuscope.mo: data/zh.po
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(MSGFMT) --check -o $@ $(srcdir)/data/zh.po
# All that gettext needs of a locale by that name.
$(CHINESE)/SYS_LC_MESSAGES:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $(PLAIN_MESSAGES) >$@

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(datadir)/bash-completion/completions' '$(DESTDIR)$(datadir)/zsh/site-functions'
	$(INSTALL_DATA) $(srcdir)/data/completion.bash '$(DESTDIR)$(datadir)/bash-completion/completions/npuscope'
	$(INSTALL_DATA) $(srcdir)/data/completion.zsh '$(DESTDIR)$(datadir)/zsh/site-functions/_npuscope'
uninstall-local:
	rm -f '$(DESTDIR)$(datadir)/bash-completion/completions/npuscope' '$(DESTDIR)$(datadir)/zsh/site-functions/_npuscope'

EXTRA_PROGRAMS = launcher
launcher_SOURCES = src/cli/launcher.c
launcher_LDFLAGS = -static

CLEANFILES = data/embedded.c man/npuscope.1 man/npuscope-views.7 $(manual_DATA) $(catalogue_DATA) $(EXTRA_PROGRAMS)
EXTRA_DIST = bootstrap $(EMBEDDED) man/npuscope.1.in man/npuscope-views.7.in data/zh.po data/completion.bash data/completion.zsh \
	data/bundle.txt .scripts/bundle .scripts/cross-build .scripts/embed .scripts/list-sources .scripts/messages

include tests/tests.am
