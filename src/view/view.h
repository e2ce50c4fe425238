/*
 * A view is one constant struct view, and one line of views.def.
 * The screen, show, report, SQL, help and the manual all go by what it declares.
 */
#pragma once

#include "analysis/operators/chip.h"
#include "analysis/steps/verdict.h"
#include "findings/rule_file.h"
#include "model/subject.h"
#include "table/rows.h"

/* What every query of one run shares. */
struct context {
	struct dataset *dataset;
	struct dataset *base; /* what the dataset is compared with, or NULL */
	struct limits limits;
	const struct rules *rules;
	struct chip chip; /* the user's, or zeroed */
	const char *source_directory; /* where a kernel's source files are now, or NULL */
	const char *baseline; /* the name of the run that ratios are to, or NULL */
	double speed_threshold; /* standard deviations that make a card slow or fast */
	bool without_replay; /* stakes are sums, and the report has no critical path */
};

enum { CHANGE_LIMIT = 16 };

/* Changes to the job, as --change spells them. */
struct change_list {
	const char *items[CHANGE_LIMIT];
	size_t count;
};

/* False if the list is full. */
bool change_list_add(struct change_list *changes, const char *change);

/* A plain value, freely copied: its texts are interned or constant, and NULL where unset. */
struct query {
	const struct view *view;
	struct scope scope;
	struct conditions filters;
	const char *group_by;
	struct change_list changes; /* for a view that replays the job */
	const char *path; /* the file, for a view of one file */
	struct subject subject; /* which one, for a view of one thing */
	const char *statement; /* the SQL, for the view that runs it */
	const struct topic *topic; /* the sub-analysis that led here, which steers where rows lead */
	int64_t byte_budget; /* 0 is no limit */
	bool accepts_provisional; /* a first answer without the slowest data is welcome */
	enum language language; /* of its table's sentences; unset, it is that of the caller */

	/* These describe the other side of a comparison. */
	struct scope base;
	struct conditions side_filters; /* they narrow both sides, and the subject names the section to give */
	bool within; /* that side is of the dataset itself, even if the context has a base */

	/* These only arrange the rows, and need no new table. */
	const char *sort; /* "-total_us" */
	const char *search;
	bool unfolded;
	size_t top; /* 0 is all */
};

/* What a view's builder is given. */
struct request {
	const struct context *context;
	const struct query *query;
	struct selection *selection; /* open; holds even invalid captures if the view needs no records */
	struct table *table; /* to fill; it has the chosen keys, then the view's columns */
};

/* The way from a row to the query that looks into it. */
struct drill {
	const struct table *table;
	size_t row;
	struct text_pool *pool;
	struct query next; /* starts with the row's scope and topic */
	const struct query *from;
	const char *label; /* for the breadcrumb; interned or constant */
	const char *banner; /* what to bear in mind there; interned, or NULL */
	bool opens_topic; /* the next query is the first chapter of its topic, and the others are to follow */
};

/* The change to the job that a row stands for. Its texts are interned or constant, and both are NULL for none. */
struct row_change {
	const char *subject; /* what a speed would follow, such as "type=Cast" */
	const char *complete; /* a change that takes no speed, such as "on-time:5" */
};

/* What a view's reader is likely to want next. The explorer hints at the keys for these. */
struct view_suggestions {
	bool next_hot_row;
	bool unfolding;
	bool comparing; /* two of its rows */
	bool flame_graph;
	bool histogram; /* of the durations of a row's calls */
	bool outliers;
	bool choosing_phase;
	bool what_if; /* the usual changes */
	bool timeline; /* any table with a rank column suggests it too */
};

/* Only the name, title, help and builder are required. */
struct view {
	const char *name, *title, *help;
	enum shape shape;
	const struct column *columns;
	size_t column_count;
	const char *lead; /* see table.lead */

	/* Fills the request's table. */
	void (*build)(const struct request *request);

	/* The records that it reads. */
	enum record_kind needs;

	/* It may answer even where the input lacks the records that it needs. */
	bool answers_from_other_records;

	/* It has nothing to say without one of these, whatever else it needs. They may be left out. */
	enum record_kind useful_records[3];

	/* It compares two sides, which the explorer's list of views cannot choose. */
	bool needs_two_sides;

	/* It replays the job with the query's changes. Other views refuse them. */
	bool takes_changes;

	/* It asks each capture once, so that show need keep no rows. */
	bool single_pass;

	/* Reads the text of --item. Without it, the view ignores that option. */
	subject_parser *parse_subject;

	/* It shows the one file that the query's path names, so the explorer's list of views leaves it out. */
	bool shows_one_file;

	/* A view with keys can be regrouped. It puts the chosen ones before its columns. */
	const struct column *keys;
	size_t key_count;
	const char *default_keys;
	bool keys_make_a_section; /* the chosen keys are no columns, and the builder puts their values in one */

	/* The builder applies filters on call keys as it reads the calls, whether or not they are columns. */
	bool filters_calls;

	/* The builder applies filters on the view's keys before it groups, whether or not they are columns. */
	bool filters_before_grouping;

	/* A filter on a column whose id starts so changes which rows the builder makes. It may be NULL. */
	const char *reshaping_filters;

	/* Its rows are few and wide, and read best as a label and a value to a line. */
	bool prints_as_cards;

	/* Its rows are calls, which --format trace can write. */
	bool prints_as_trace;

	/* Its tree is drawn as a flame graph, whose frames cannot be filtered. */
	bool is_flame_graph;

	/* It is read as one statement, so the screen does not count its rows. */
	bool is_headline;

	/* Its rows are runs, which the explorer opens in its panes. Those of GPUs and NPUs stand side by side. */
	bool lists_runs;

	/* Its title on the screen names the keys in use, even while they are the default. */
	bool titled_with_keys;

	struct view_suggestions suggests;

	/* Sets the query that a row leads to. False for a row that leads nowhere. */
	bool (*open_row)(struct drill *drill);

	/* Sets only the scope and label of the rank, step or capture that a row stands for. False if there is none. */
	bool (*narrow_row)(struct drill *drill);

	/* Filters the next query to the calls that a row stands for. */
	void (*filter_to_row_calls)(struct drill *drill);

	/* What the explorer offers to make faster on a row. view/row_change.h has the usual answers. */
	struct row_change (*change_of_row)(struct drill *drill);

	/* Sets the query for the view's outliers, where those are not calls. It uses no row. */
	void (*open_outliers)(struct drill *drill);

	/* Sets the timeline's ranks and subject in place of drill_aim_timeline. There may be no row. */
	void (*aim_timeline)(struct drill *drill);

	/* What the flame graph is of, when it is opened from this view. */
	struct subject flame_subject;
};

#define VIEW_GROUP(title)
#define VIEW(name) extern const struct view name;
#include "view/views.def"
#undef VIEW
#undef VIEW_GROUP

/* The keys of the critical path that name each cause's operator, collective or host function. */
#define PATH_DETAIL_KEYS "cause,type,host"

/* This view is not listed: it runs the query's statement, and has that statement's columns. */
extern const struct view sql_view;

extern const struct view *const views[];
extern const size_t view_count;

/* The untranslated title of the group that a listed view is in. */
const char *view_group(const struct view *view);

/* The listed view of that name, or NULL. */
const struct view *view_named(const char *name);

/* The subject that the view takes the text of --item for. The text is NULL if none was given. */
struct subject view_subject(const struct view *view, const char *item, struct text_pool *pool);

/* The records that listings alone show the scope to lack for the view; RECORDS_NONE if it may answer. */
enum record_kind view_lack(const struct view *view, const struct survey *survey, const struct scope *scope);

/* The view's key with that id, or NULL. */
const struct column *view_key(const struct view *view, const char *id);

/* Adds the name of each listed view, with a space before it. */
void add_view_names(struct buffer *out);
