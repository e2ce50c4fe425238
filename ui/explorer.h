/* The explorer's state: the panes, the levels of drill-down above them, and whatever is being asked of the user. */
#pragma once

#include "ui/export.h"
#include "ui/loop.h"
#include "ui/menu.h"
#include "ui/panes.h"
#include "ui/preview.h"
#include "ui/prompt.h"
#include "ui/search.h"
#include "ui/sheet.h"
#include "ui/watch.h"
#include "ui/what_if.h"
#include "view/topics.h"

/* A row of one pane that narrows the others. */
struct narrowing {
	const char *label; /* NULL if there is none */
	enum pane pane;
	struct scope scope; /* only what it adds */
};

/* The panes can be narrowed to a run, to a rank or capture, to a step and to a phase, all at once. */
enum { NARROW_RUN, NARROW_WHO, NARROW_WHEN, NARROW_PHASE, NARROWING_COUNT };

struct explorer {
	const struct explore_options *options;
	struct dataset_options input; /* the options' input, until parsing moves it */
	struct context context; /* has no dataset while scanning */
	struct work *scan;
	struct watch watch;
	const char *only_run; /* the name of the input's run, if the last scan found just one */
	struct export *export; /* the one that is running, or NULL */
	struct theme theme;

	struct sheet *panes[PANE_COUNT];
	struct pane_wishes wishes;
	struct pane_places places; /* as last drawn */
	size_t finding; /* under the verdict pane's cursor, from 1; 0 is the verdict itself */
	struct narrowing narrowings[NARROWING_COUNT];
	VECTOR(struct sheet *) levels;
	VECTOR(struct sheet *) closing; /* their work was cancelled, and has yet to end */
	struct sheet *runs; /* kept with its cursor while it is not among the levels */
	struct sheet *path_stretches; /* never drawn itself; built once a timeline marks the critical path */
	struct preview preview;
	struct what_if what_if;

	const char *search; /* interned, or NULL */
	struct search_state searching;

	struct narrowing marked; /* as the base of a comparison */
	struct history statements; /* of SQL */
	struct prompt prompt;
	struct menu menu;
	struct buffer message; /* in place of the key hints, until the next key */
	enum style message_style;
	bool quitting;
};

void explorer_start(struct explorer *explorer, const struct explore_options *options);

/* Cancels all work, waits for it, and frees everything. */
void explorer_stop(struct explorer *explorer);

/* Takes finished work and starts what is wanted. True while any is running. */
bool explorer_advance(struct explorer *explorer);

bool explorer_is_working(const struct explorer *explorer);

/* Whether any running work began a moment ago. */
bool explorer_has_fresh_work(const struct explorer *explorer);

/* Cancels the work of every sheet. False if there was none that had not been cancelled already. */
bool explorer_cancel_loading(struct explorer *explorer);

/* Scans the input again. The sheets keep their tables until the new ones come. */
void explorer_reload(struct explorer *explorer);

/* The sheet that keys act on. */
struct sheet *explorer_sheet(const struct explorer *explorer);

/* Whether the first screen is to have the critical path. While scanning, it is taken to. */
bool explorer_wants_path(const struct explorer *explorer);

/* Takes over the sheet, as the level on top. The list of runs is never popped, and leaves by opening a run. */
void explorer_push(struct explorer *explorer, struct sheet *sheet);
void explorer_pop(struct explorer *explorer);
void explorer_pop_all(struct explorer *explorer);

/* Frees a sheet that has left the screen, once its work has finished the file in hand, which the next may want. */
void explorer_let_go(struct explorer *explorer, struct sheet *sheet);

/* With `passes_on`, a chapter that lacks its data gives way to the next. */
void explorer_open_chapter(struct explorer *explorer, const struct topic *topic, const struct chapter *chapter,
			   struct scope scope, bool passes_on);

/* Replaces the level on top with a neighbouring chapter. False if it is no chapter. */
bool explorer_turn_chapter(struct explorer *explorer, int direction, bool passes_on);

/* The options' scope with every narrowing but those made in `except`, which may be PANE_COUNT. */
struct scope explorer_scope(const struct explorer *explorer, enum pane except);

/* Sets one of the narrowings. A zeroed one lifts it. */
void explorer_narrow(struct explorer *explorer, size_t which, struct narrowing narrowing);

/* How that row of a pane would narrow the others; with no label if it would not. */
struct narrowing narrowing_of(const struct explorer *explorer, enum pane pane, size_t row);

bool explorer_is_narrowed_by(const struct explorer *explorer, const struct narrowing *narrowing);

/* The notes of what is on the screen, once each. The caller frees them. */
struct notes explorer_notes(const struct explorer *explorer);

/* Sets the message on the status line. */
void explorer_say(struct explorer *explorer, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);
