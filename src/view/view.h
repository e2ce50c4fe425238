/* A view is one constant entry. The screen, show, report, help and the manual all read the same registry. */
#pragma once

#include "analysis/operators/chip.h"
#include "analysis/steps/verdict.h"
#include "findings/rule_file.h"
#include "table/rows.h"

/* What every query of one run shares. */
struct context {
	struct dataset *dataset;
	struct dataset *base; /* what the dataset is compared with, or NULL */
	struct limits limits;
	const struct rules *rules;
	struct chip chip; /* the user's, or zeroed */
	const char *source_directory; /* where a kernel's source files are now, or NULL */
	double speed_threshold; /* standard deviations that make a card slow or fast */
};

/* A plain value, freely copied: its texts are interned or constant, and NULL where unset. */
struct query {
	const struct view *view;
	struct scope scope;
	struct conditions filters;
	const char *group_by;
	const char *path; /* the file, for a view of one file */
	const char *item; /* which one, for a view of one thing */
	const struct topic *topic; /* the sub-analysis that led here, which steers where rows lead */
	int64_t byte_budget; /* 0 is no limit */
	bool accepts_provisional; /* a first answer without the slowest data is welcome */
	struct scope base; /* of the other side of a comparison */
	bool within; /* that side is of the dataset itself, even if the context has a base */

	/* These only arrange the rows, and need no new table. */
	const char *sort; /* "-total_us" */
	const char *search;
	bool unfolded;
	size_t top; /* 0 is all */
};

struct request {
	const struct context *context;
	const struct query *query;
	struct selection *selection; /* open; holds even invalid captures if the view needs no records */
	struct table *table; /* to fill; it has the chosen keys, then the view's columns */
};

/* From a row to the query that looks into it. */
struct drill {
	const struct table *table;
	size_t row;
	struct text_pool *pool;
	struct query next; /* starts with the row's scope and topic */
	const struct query *from;
	const char *label; /* for the breadcrumb; interned or constant */
	const char *banner; /* what to bear in mind there; interned, or NULL */
};

struct view {
	const char *name, *title, *help;
	enum shape shape;
	enum record_kind needs;
	const struct column *columns;
	size_t column_count;
	const char *lead; /* see table.lead */
	bool has_other_sources; /* may answer without those records, from others */
	bool cards; /* its rows are few and wide, and read best as a label and a value to a line */

	/* A view with keys can be regrouped. It puts the chosen ones before its columns. */
	const struct column *keys;
	size_t key_count;
	const char *default_keys;
	bool picks_calls; /* applies filters on call keys itself, whether or not they are columns */
	bool single_pass; /* asks each capture once, so that show need keep no rows */

	bool picks_keys; /* applies filters on its own keys before it groups, whether or not they are columns */
	void (*build)(const struct request *request);

	/* Both may be NULL, and are false for a row that leads nowhere. narrow_row sets only the scope and label. */
	bool (*open_row)(struct drill *drill);
	bool (*narrow_row)(struct drill *drill);
	/* If set, a row stands for some calls, and this filters the next query to them. */
	void (*pick_calls)(struct drill *drill);
};

extern const struct view *const views[];
extern const size_t view_count;

/* NULL if there is none. */
const struct view *view_named(const char *name);

/* False if listings alone show that the input has nothing for it. */
bool view_may_answer(const struct view *view, const struct survey *survey);

/* A space before each. */
void add_view_names(struct buffer *out);

extern const struct view files_view, tree_view, validity_view, summary_view, verdict_view, ranks_view, steps_view,
	operators_view, kernels_view, call_view, collective_calls_view, csv_view, notes_view, task_time_view,
	step_trace_view, fusion_view, prof_rule_view, system_view, samples_view, ranges_view, findings_view, rules_view,
	categories_view, matmuls_view, roofline_view, durations_view, outliers_view, sequences_view, stragglers_view,
	excess_view, collectives_view, arrivals_view, links_view, hccl_log_view, gap_causes_view, gaps_view, gap_view,
	launch_view, host_api_view, host_operators_view, call_tree_view, python_tree_view, threads_view,
	interrupts_view, timeline_view, phases_view, iterations_view, iteration_view, layers_view, layer_times_view,
	cores_view, pipes_view, instructions_view, lines_view, stack_view, source_view, blocks_view, metrics_view,
	profiles_view, functions_view, callers_view, function_tree_view, flame_view, counters_view, counter_view,
	diff_view, sql_view, memory_view, memory_use_view, allocations_view, memory_modules_view;
