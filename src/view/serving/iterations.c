/* A serving job's iterations: each, by phase, and one beside a typical one. */
#include "analysis/operators/excess.h"
#include "analysis/steps/latency.h"
#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/request.h"
#include <math.h>

/* clang-format off */
#define PHASE_COLUMN(...) { "phase", N_("Phase"), N_("prefill or decode; missing where the kernels do not say"), UNIT_TEXT, __VA_ARGS__ }
/* clang-format on */

enum {
	INDEX = PLACE_COLUMN_COUNT,
	PHASE,
	START,
	DURATION,
	PARTS,
	TOKENS = PARTS + PART_COUNT,
	KERNELS,
	SLOW,
	EXCESS,
	MARK,
	BAR
};

static const struct column columns[] = {
	PLACE_COLUMNS,
	[INDEX] = { "index", N_("Index"), N_("From 0, or the marked step's number; --step takes it"), UNIT_ID,
		    .key = true },
	[PHASE] = PHASE_COLUMN(),
	[START] = { "start_us", N_("Start us"), N_("From that rank's first task"), UNIT_INSTANT },
	[DURATION] = { "duration_us", N_("Latency"),
		       N_("To the start of the next, unless the server then waited for requests"), UNIT_TIME,
		       .largest_first = true },
	[PARTS] = { "computing_us", N_("Computing"), N_("Time in which a compute kernel ran"), UNIT_TIME,
		    .largest_first = true },
	{ "communication_us", N_("Exposed"), N_("Communication that no computing hid"), UNIT_TIME,
	  .largest_first = true },
	{ "free_us", N_("Free"), N_("Time with neither"), UNIT_TIME, .largest_first = true },
	[TOKENS] = { "tokens", N_("Tokens"), N_("The most rows of its matmuls"), UNIT_COUNT, .largest_first = true },
	[KERNELS] = { "kernels", NC_("of kernels", "Calls"), N_("Kernels and communication calls"), UNIT_COUNT,
		      .largest_first = true },
	[SLOW] = { "slow", N_("Slow"), N_("An outlier among those of its rank and phase"), UNIT_FLAG,
		   .largest_first = true },
	[EXCESS] = { "excess_us", N_("Excess"),
		     N_("Its latency above the typical one's; for a prefill, at as many tokens"), UNIT_TIME,
		     .largest_first = true },
	[MARK] = { NULL, "", "", UNIT_FLAG, .alerts = true },
	[BAR] = { "split", "", N_("Computing, exposed communication and free time"), UNIT_BAR,
		  .parts = { "computing_us", "communication_us", "free_us" } },
};

static struct laps collect(const struct request *request)
{
	struct laps laps = { 0 };
	laps_collect(&laps, request->selection, rules_number(request->context->rules, "latency-outliers", "factor"));
	return laps;
}

static void build(const struct request *request)
{
	struct laps laps = collect(request);
	EACH(lap, laps.list) {
		const struct step *split = &lap->iteration.split;
		union cell *row = scope_has_step(&request->query->scope, split->id) ?
					  add_placed_row(request, lap->capture, split->device) :
					  NULL;
		if (!row)
			continue;
		row[INDEX].integer = split->id;
		row[PHASE].text = phase_name(lap->iteration.phase);
		row[START].integer = lap->iteration.start;
		row[DURATION].integer = step_length(split);
		for (size_t part = 0; part < PART_COUNT; part++)
			row[PARTS + part].integer = split->parts[part];
		row[TOKENS].integer = lap->iteration.tokens;
		row[KERNELS].integer = lap->iteration.kernels;
		row[SLOW].integer = lap->slow;
		row[EXCESS].integer = rounded(lap->excess);
		row[MARK].integer = lap->slow ? true : NONE;
	}
	request->table->plot = (struct plot){ "start_us", "duration_us", "phase", "prefill" };
	table_sort(request->table, "start_us");
	free(laps.list.items);
}

static bool open_row(struct drill *drill)
{
	int64_t index = table_integer_at(drill->table, drill->row, "index");
	drill_to_rank(drill);
	drill->next.view = &iteration_view;
	drill->next.subject = (struct subject){ .kind = SUBJECT_ITERATION, .iteration = index };
	drill->label = intern_format(drill->pool, _("iteration %s"), subject_text(&drill->next.subject, drill->pool));
	return true;
}

static void open_slow_iterations(struct drill *drill)
{
	drill->next = (struct query){ .view = &iterations_view, .scope = drill->from->scope, .sort = "-excess_us" };
	drill->label = _("Slow iterations");

	struct condition is_slow = { .column = "slow", .relation = RELATION_EQUAL, .value = "true" };
	conditions_add(&drill->next.filters, is_slow);
}

/* The timeline shows an iteration as the step with its index. */
static void aim_timeline_at_iteration(struct drill *drill)
{
	drill_aim_timeline(drill);
	if (!drill_has_row(drill))
		return;

	int64_t index = table_integer_at(drill->table, drill->row, "index");
	drill->next.subject = (struct subject){ .kind = SUBJECT_STEP, .step = index };
}

const struct view iterations_view = {
	.name = "iterations",
	.title = N_("Iterations"),
	.help = N_(
		"The iterations of a serving job, inferred from its repeating kernels, with their latency over time"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "index rank phase duration_us tokens excess_us split computing_us communication_us free_us start_us",
	.build = build,
	.open_row = open_row,
	.aim_timeline = aim_timeline_at_iteration,
	.open_outliers = open_slow_iterations,
	.suggests = { .outliers = true, .choosing_phase = true },
};

static const struct column phase_keys[] = { PHASE_COLUMN(.key = true),
					    { "rank", N_("Rank"), N_("Global rank"), UNIT_ID, .key = true } };

enum { COUNT, P50, P99, LONGEST, TOTAL, SHARES, VERDICT = SHARES + PART_COUNT, SLOW_COUNT, PHASE_BAR };

static const struct column phase_columns[] = {
	[COUNT] = { "iterations", N_("Count"), N_("Over all ranks"), UNIT_COUNT, .largest_first = true },
	[P50] = { "p50_us", N_("p50"), N_("The median latency, by nearest rank"), UNIT_TIME, .largest_first = true },
	[P99] = { "p99_us", N_("p99"), N_("The 99th percentile"), UNIT_TIME, .largest_first = true },
	[LONGEST] = { "max_us", N_("Max"), N_("The longest"), UNIT_TIME, .largest_first = true },
	[TOTAL] = { "total_us", N_("Total"), N_("Over all ranks"), UNIT_TIME, .largest_first = true },
	[SHARES] = { "computing_pct", N_("Comp%"), N_("Computing as a share of that"), UNIT_PERCENT,
		     .largest_first = true },
	{ "communication_pct", N_("Comm%"), N_("Exposed communication"), UNIT_PERCENT, .largest_first = true },
	{ "free_pct", N_("Free%"), N_("Free time"), UNIT_PERCENT, .largest_first = true },
	[VERDICT] = { "verdict", N_("Verdict"), N_("By the same rule as the whole job's"), UNIT_TEXT, .term = true },
	[SLOW_COUNT] = { "slow", NC_("count", "Slow"), N_("Outliers among them"), UNIT_COUNT, .largest_first = true },
	[PHASE_BAR] = { "split", "", N_("Computing, exposed communication and free time"), UNIT_BAR,
			.parts = { "computing_pct", "communication_pct", "free_pct" } },
};

/* `order` has the laps of one row, shortest first. */
static void fill_phase(const struct request *request, union cell *row, const struct laps *laps,
		       const struct keyed *order, size_t count)
{
	struct split sum = { .step_count = (int64_t)count };
	row[SLOW_COUNT].integer = 0;
	for (size_t i = 0; i < count; i++) {
		const struct lap *lap = &laps->list.items[order[i].index];
		for (size_t part = 0; part < PART_COUNT; part++)
			sum.sum.parts[part] += lap->iteration.split.parts[part];
		row[SLOW_COUNT].integer += lap->slow;
	}
	row[COUNT].integer = (int64_t)count;
	row[P50].integer = step_length(&laps->list.items[order[(count - 1) / 2].index].iteration.split);
	row[P99].integer = step_length(&laps->list.items[order[(count * 99 - 1) / 100].index].iteration.split);
	row[LONGEST].integer = step_length(&laps->list.items[order[count - 1].index].iteration.split);
	row[TOTAL].integer = split_length(&sum);
	for (size_t part = 0; part < PART_COUNT; part++) {
		sum.shares[part] = scale_rounded(sum.sum.parts[part], WHOLE, MAX(split_length(&sum), 1));
		row[SHARES + part].real = (double)sum.shares[part] / 100;
	}
	row[VERDICT].text =
		verdict_name(verdict_reach(&(struct splits){ .list = { &sum, 1 } }, &request->context->limits).part);
}

static void build_phases(const struct request *request)
{
	struct laps laps = collect(request);
	struct grouping grouping = grouping_start(request);
	struct keyed *order = allocate(laps.list.count, sizeof(*order));
	size_t count = 0;
	EACH(lap, laps.list)
		if (scope_has_step(&request->query->scope, lap->iteration.split.id))
			order[count++] =
				(struct keyed){ step_length(&lap->iteration.split), (size_t)(lap - laps.list.items) };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++) {
		const struct iteration *iteration = &laps.list.items[order[i].index].iteration;
		order[i].key = (int64_t)grouping_row(&grouping, (union cell[]){ { phase_name(iteration->phase) },
										{ .integer = iteration->split.rank } });
	}
	sort_keyed(order, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		fill_phase(request, grouping_cells(&grouping, (size_t)order[first].key), &laps, order + first,
			   end - first);
	}
	request->table->caption =
		laps.inferred ? _("No steps are marked; these iterations are inferred from the repeating kernels.") :
				NULL;
	grouping_finish(&grouping, "-total_us");
	free(order);
	free(laps.list.items);
}

static bool open_phase(struct drill *drill)
{
	drill_into_keys(drill);
	drill->next.view = &iterations_view;
	return true;
}

const struct view phases_view = {
	.name = "phases",
	.title = N_("Phases"),
	.help = N_("Prefill and decode: count, latency, split and verdict"),
	.needs = RECORDS_KERNELS,
	.columns = phase_columns,
	.column_count = COUNT_OF(phase_columns),
	.lead = "iterations p50_us p99_us max_us verdict computing_pct communication_pct free_pct slow split",
	.keys = phase_keys,
	.key_count = COUNT_OF(phase_keys),
	.default_keys = "phase",
	.build = build_phases,
	.open_row = open_phase,
	.open_outliers = open_slow_iterations,
	.suggests = { .outliers = true, .choosing_phase = true },
};

enum { TYPE, OVER, TIMES, CALLS = TIMES + 2, OVER_BAR = CALLS + 2 };

static const struct column one_columns[] = {
	[TYPE] = { "type", N_("Type"), N_("Operator type, or (free) and (communication)"), UNIT_TEXT, .key = true },
	[OVER] = { "excess_us", N_("Excess"), N_("Its time above that in the typical iteration"), UNIT_TIME,
		   .largest_first = true },
	[TIMES] = { "total_us", N_("Here"), N_("In this iteration"), UNIT_TIME, .largest_first = true },
	{ "typical_us", N_("Typical"), N_("In the median iteration of its rank and phase"), UNIT_TIME,
	  .largest_first = true },
	[CALLS] = { "calls", N_("Calls"), N_("In this iteration"), UNIT_COUNT, .largest_first = true },
	{ "typical_calls", N_("Typical calls"), N_("In the typical one"), UNIT_COUNT, .largest_first = true },
	[OVER_BAR] = { "bar", "", N_("The excess"), UNIT_BAR, .parts = { "excess_us" } },
};

static void add_comparison(struct table *table, const struct operator_excess *pair)
{
	union cell *row = table_add_row(table);
	row[TYPE].text = pair->type;
	row[OVER].integer = rounded(excess_time(pair));
	row[TIMES].integer = rounded(pair->examined.time);
	row[TIMES + 1].integer = rounded(pair->typical.time);
	row[CALLS].integer = rounded(pair->examined.calls);
	row[CALLS + 1].integer = rounded(pair->typical.calls);
}

static void compare(const struct request *request, const struct lap *lap, const struct lap *typical)
{
	struct table *table = request->table;
	struct text_pool *pool = request->context->dataset->pool;
	const struct step *own = &lap->iteration.split, *usual = &typical->iteration.split;
	struct scope scope = { .name = lap->capture->name,
			       .devices = own->device == NONE ? NULL : intern_format(pool, "%" PRId64, own->device) };
	struct selection fork = selection_fork(request->selection);
	struct excess excess = { own->id, usual->id };
	fork.scope = &scope;
	fork.captures.items[0] = lap->capture;
	fork.captures.count = 1;
	if (!excess_compare(&excess, &fork, "step") && lap->capture->digest)
		refuse_digest(table, lap->capture);
	selection_join(request->selection, &fork);
	EACH(pair, excess.list) {
		if (lap == typical)
			pair->typical = pair->examined;
		add_comparison(table, pair);
	}
	for (enum part part = PART_COMMUNICATION; part < PART_COUNT; part++) {
		struct operator_excess rest = {
			.type = table_format(table, "(%s)", part_name(part)),
			.examined = { .calls = NAN, .time = (double)own->parts[part] },
			.typical = { .calls = NAN, .time = (double)usual->parts[part] },
		};
		add_comparison(table, &rest);
	}
	table->caption = table_format(table, _("Iteration %" PRId64 " beside iteration %" PRId64 ", which is typical."),
				      own->id, usual->id);
	table_sort(table, "-excess_us");
	free(excess.list.items);
}

/* Without a subject, any iteration does. */
static bool iteration_fits(int64_t index, const struct subject *subject)
{
	if (subject->kind == SUBJECT_NONE)
		return true;
	return subject->kind == SUBJECT_ITERATION && subject->iteration == index;
}

static void build_one(const struct request *request)
{
	struct laps laps = collect(request);
	const struct lap *chosen = NULL;
	const struct subject *subject = &request->query->subject;
	EACH(lap, laps.list)
		if (iteration_fits(lap->iteration.split.id, subject) && (!chosen || lap->excess > chosen->excess))
			chosen = lap;
	if (chosen)
		compare(request, chosen, &laps.list.items[chosen->typical]);
	else if (laps.list.count)
		table_fail(request->table, OUTCOME_NO_DATA, _("No iteration has the index %s."),
			   subject_text(subject, request->context->dataset->pool));
	free(laps.list.items);
}

static bool open_part(struct drill *drill)
{
	const char *type = table_text_at(drill->table, drill->row, "type");
	drill->next.scope.steps = subject_text(&drill->from->subject, drill->pool);

	if (text_equal(type, "(free)")) {
		drill->next.view = &gaps_view;
	} else if (text_equal(type, "(communication)")) {
		drill->next.view = &collective_calls_view;
	} else {
		drill->next.view = &kernels_view;
		drill_into(drill, "type");
	}
	return true;
}

const struct view iteration_view = {
	.name = "iteration",
	.title = N_("One iteration"),
	.help = N_("One iteration beside a typical one. The item is its index; by default, the slowest for its phase"),
	.needs = RECORDS_KERNELS,
	.columns = one_columns,
	.column_count = COUNT_OF(one_columns),
	.build = build_one,
	.open_row = open_part,
	.parse_subject = parse_iteration_subject,
};
