/* The runs of an input, fastest first. */
#include "analysis/diff/runs.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "view/query.h"

enum { RUN, TIME, RATIO, NEWEST, VERDICT, FINDING, SPREAD, REPEATS, RANKS, CORES, PIPE, GBPS, L2_HITS, SCOPE, MARK };

static const struct column columns[] = {
	[RUN] = { .id = "run",
		  .title = NC_("job", "Run"),
		  .help = N_("A directory or file directly below the input, or one launch of a kernel"),
		  .unit = UNIT_PATH,
		  .key = true },
	[TIME] = { .id = "time_us",
		   .title = NC_("length", "Time"),
		   .help = N_(
			   "A job's mean step, or the median of a kernel's Task Duration or a program's elapsed time"),
		   .unit = UNIT_TIME },
	[RATIO] = { .id = "ratio", .title = N_("Ratio"), .help = N_("To the baseline's time"), .unit = UNIT_REAL },
	[NEWEST] = { .id = "newest",
		     .title = N_("Newest"),
		     .help = N_("It ended last"),
		     .unit = UNIT_FLAG,
		     .hidden = true },
	[VERDICT] = { .id = "verdict",
		      .title = N_("Verdict"),
		      .help = N_("What limits it"),
		      .unit = UNIT_TEXT,
		      .term = true },
	[FINDING] = { .id = "finding",
		      .title = N_("First finding"),
		      .help = N_("The one with the most at stake"),
		      .unit = UNIT_TEXT },
	[SPREAD] = { .id = "spread_pct",
		     .title = N_("Spread%"),
		     .help = N_("The standard deviation of its steps, launches or repeats; of perf stat -r, perf's own "
				"figure"),
		     .unit = UNIT_PERCENT,
		     .largest_first = true },
	[REPEATS] = { .id = "repeats",
		      .title = N_("Repeats"),
		      .help = N_("How many those are"),
		      .unit = UNIT_COUNT,
		      .largest_first = true },
	[RANKS] = { .id = "ranks",
		    .title = NC_("count", "Ranks"),
		    .help = N_("How many were captured"),
		    .unit = UNIT_COUNT },
	[CORES] = { .id = "cores",
		    .title = NC_("count", "Cores"),
		    .help = N_("A kernel's working cores of the limiting kind"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[PIPE] = { .id = "pipe", .title = N_("Pipe"), .help = N_("Their busiest pipe"), .unit = UNIT_TEXT },
	[GBPS] = { .id = "gbps",
		   .title = "GB/s",
		   .help = N_("All that the kernel reads from and writes to global memory, L2 hits included"),
		   .unit = UNIT_REAL,
		   .largest_first = true },
	[L2_HITS] = { .id = "l2_hit_pct",
		      .title = N_("L2 hit%"),
		      .help = N_("The share of its reads that the L2 cache answers"),
		      .unit = UNIT_PERCENT,
		      .largest_first = true },
	[SCOPE] = { .id = "scope",
		    .title = N_("Opens as"),
		    .help = N_("What --run takes for it: its name, or a kernel's launch with the median time"),
		    .unit = UNIT_PATH,
		    .hidden = true },
	[MARK] = { .id = "mark",
		   .title = "",
		   .help = N_("Whether it is the baseline or the newest"),
		   .unit = UNIT_TEXT },
};

/* NULL, having failed the table, if there is none of the name that was asked for. */
static const struct run *baseline_of(const struct request *request, run_list runs)
{
	const char *name = request->query->subject.name ? request->query->subject.name : request->context->baseline;
	if (!name)
		return runs.items;

	EACH(run, runs)
		if (text_equal(run->name, name))
			return run;

	table_fail(request->table, OUTCOME_NO_DATA, _("There is no run %s; npuscope show runs lists them."), name);
	return NULL;
}

/* Of those that ended together, the last by name. */
static const struct run *newest_of(run_list runs)
{
	const struct run *newest = runs.items;
	EACH(run, runs)
		if (run->ended_at > newest->ended_at ||
		    (run->ended_at == newest->ended_at && strverscmp(run->name, newest->name) > 0))
			newest = run;

	return newest;
}

/* That column of the first row that the view gives for the run, in the table's keeping; or NULL. */
static const char *first_answer(const struct request *request, const struct run *run, const struct view *view,
				const char *column)
{
	struct query query = { .view = view,
			       .scope = request->query->scope,
			       .byte_budget = request->query->byte_budget };
	query.scope.run = run->scope_name;

	struct result result = query_run(&query, request->context, request->selection->job);
	const char *text = result.rows.count ? table_text_at(result.table, result.rows.items[0], column) : NULL;
	text = table_text(request->table, text);

	request->table->deferred_bytes += result.table->deferred_bytes;
	result_free(&result);
	return text;
}

static const char *mark_of(bool is_baseline, bool is_newest)
{
	if (is_baseline && is_newest)
		return _("baseline, newest");
	if (is_baseline)
		return _("baseline");

	return is_newest ? _("newest") : NULL;
}

static void add_run(const struct request *request, const struct run *run, const struct run *baseline, bool is_newest)
{
	/* Findings take far longer than the rest, so a first answer goes without them. */
	struct table *table = request->table;
	table->provisional = request->query->accepts_provisional;
	const char *verdict = first_answer(request, run, &verdict_view, "verdict");
	const char *finding = table->provisional ? NULL : first_answer(request, run, &findings_view, "title");

	union cell *row = table_add_row(table);
	row[RUN].text = run->name;
	row[SCOPE].text = run->scope_name;
	row[TIME].integer = rounded(run->time);
	row[RATIO].real = baseline->time > 0 ? run->time / baseline->time : NAN;
	row[NEWEST].integer = is_newest;
	row[MARK].text = mark_of(run == baseline, is_newest);
	row[VERDICT].text = verdict;
	row[FINDING].text = finding;

	row[SPREAD].real = run->spread_pct;
	row[REPEATS].integer = run->repeats;
	row[RANKS].integer = run->ranks;
	row[CORES].integer = run->working_cores;
	row[PIPE].text = run->pipe;
	row[GBPS].real = run->gbps;
	row[L2_HITS].real = run->l2_hit_pct;
}

/* Tuning can speed a kernel up many times, but hardly a whole job or program. */
static bool lie_far_apart(run_list runs, enum family family)
{
	enum { MOST_RATIO = 10 };

	EACH(run, runs)
		if (family != FAMILY_KERNEL && run->time > MOST_RATIO * runs.items->time)
			return true;

	return false;
}

static const char *caption_of(struct table *table, run_list runs, const struct run *newest, enum family family)
{
	const struct run *fastest = runs.items;
	if (runs.count < 2 || isnan(runs.items[1].time))
		return NULL;
	if (lie_far_apart(runs, family))
		return _("These times lie over ten times apart, so the runs are probably of different workloads.");

	const struct run *second = &runs.items[1];
	double lead_pct = 100 * (1 - fastest->time / second->time);
	struct buffer text = { 0 };
	buffer_format(&text, _("%s is fastest, %.1f%% ahead of %s."), fastest->name, lead_pct, second->name);

	start_sentence(&text);
	if (lead_pct < fmax(fastest->spread_pct, second->spread_pct))
		buffer_add(&text, _("That is within their spread."));
	else if (newest != fastest && newest != second && !isnan(newest->time))
		buffer_format(&text, _("The newest, %s, takes %.2f times as long."), newest->name,
			      newest->time / fastest->time);
	return table_take_text(table, &text);
}

static void add_runs(const struct request *request, run_list runs)
{
	const struct run *baseline = baseline_of(request, runs);
	if (!baseline)
		return;

	const struct run *newest = newest_of(runs);
	EACH(run, runs)
		if (!job_unwanted(request->selection->job))
			add_run(request, run, baseline, run == newest);

	enum family family = request->selection->captures.items[0]->family;
	request->table->order = "time_us";
	request->table->caption = caption_of(request->table, runs, newest, family);
	if (family == FAMILY_KERNEL)
		request->table->lead = "run time_us ratio mark cores pipe gbps l2_hit_pct spread_pct finding";
}

static void build(const struct request *request)
{
	run_list runs = runs_of(request->selection, &request->context->chip);
	if (runs.count)
		add_runs(request, runs);
	else
		table_fail(request->table, OUTCOME_NO_DATA,
			   _("Found no run: that needs a job's steps, a kernel from msprof op, or perf stat."));

	free(runs.items);
}

static bool narrow_row(struct drill *drill)
{
	drill->next.scope.run = intern(drill->pool, table_text_at(drill->table, drill->row, "scope"));
	drill->label = intern(drill->pool, table_text_at(drill->table, drill->row, "run"));
	return true;
}

static bool open_row(struct drill *drill)
{
	drill->next.view = &findings_view;
	return narrow_row(drill);
}

const struct view runs_view = {
	.name = "runs",
	.title = N_("Runs"),
	.help = N_(
		"The input's runs, fastest first, each with its verdict and first finding; --item names the baseline"),
	.needs = RECORDS_STEPS,
	.answers_from_other_records = true,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "run time_us ratio mark spread_pct verdict finding ranks",
	.build = build,
	.open_row = open_row,
	.narrow_row = narrow_row,
	.parse_subject = parse_name_subject,
	.lists_runs = true,
	.suggests = { .comparing = true },
};
