/* What changed between two inputs, or two parts of one. */
#include "view/overview/diff.h"

#include <math.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/overview/diff_side.h"

enum {
	SECTION,
	KEY,
	BASE,
	NEW,
	DELTA,
	RATIO,
	CHANGE,
	NOISE,
	BASE_CALLS,
	NEW_CALLS,
	BASE_SHARE,
	NEW_SHARE,
	TYPE,
	FOLDED
};

static const struct column columns[] = {
	[SECTION] = { "section", N_("Section"),
		      N_("step, category, operator, shape, collective or host; of kernels core, pipe, line or "
			 "instruction; of host profiles function"),
		      UNIT_TEXT, .term = true, .key = true },
	[KEY] = { "key", N_("Key"), N_("What is compared"), UNIT_TEXT, .key = true },
	[BASE] = { "base_us", N_("Base"),
		   N_("Per step and rank; of a kernel's pipes, lines and instructions, over all cores"), UNIT_TIME,
		   .largest_first = true },
	[NEW] = { "new_us", N_("New"), N_("Likewise"), UNIT_TIME, .largest_first = true },
	[DELTA] = { "delta_us", N_("Change"), N_("New less base, where a side that lacks the key counts as 0"),
		    UNIT_TIME, .largest_first = true },
	[RATIO] = { "ratio", N_("Ratio"), N_("New over base"), UNIT_REAL, .largest_first = true },
	[CHANGE] = { "change", N_("Kind"), N_("added, removed, or noise where the change is within that"), UNIT_TEXT,
		     .term = true },
	[NOISE] = { "noise_us", N_("Noise"),
		    N_("Two standard deviations from step to step, on the side where that is more"), UNIT_TIME,
		    .largest_first = true },
	[BASE_CALLS] = { "base_calls", N_("Base calls"), N_("Per step and rank"), UNIT_REAL, .largest_first = true,
			 .mixed = true },
	[NEW_CALLS] = { "new_calls", N_("New calls"), N_("Likewise"), UNIT_REAL, .largest_first = true, .mixed = true },
	[BASE_SHARE] = { "base_pct", N_("Base%"), N_("Of its step; of a host function, of the samples"), UNIT_PERCENT,
			 .largest_first = true },
	[NEW_SHARE] = { "new_pct", N_("New%"), N_("Likewise"), UNIT_PERCENT, .largest_first = true },
	[TYPE] = { "type", N_("Type"), N_("Of an operator or shape"), UNIT_TEXT, .hidden = true },
	[FOLDED] = { "folded", N_("Folded"),
		     N_("Past the first few of its section, and so shown only with --all or the . key"), UNIT_FLAG,
		     .hidden = true, .folds = true },
};

static const struct gauge gauges[] = {
	{ N_("category"), FAMILY_JOB, &operators_view, "category", "per_step_us", .stepped = true },
	{ N_("operator"), FAMILY_JOB, &operators_view, "type", "per_step_us", .stepped = true },
	{ N_("shape"), FAMILY_JOB, &operators_view, "type,shapes", "per_step_us", .stepped = true },
	{ N_("collective"), FAMILY_JOB, &collectives_view, "op", "per_step_us", .stepped = true },
	{ N_("host"), FAMILY_JOB, &host_api_view, "level,name", "total_us", .summed = true },
	{ N_("core"), FAMILY_KERNEL, &cores_view, "kernel,core", "duration_us" },
	{ N_("pipe"), FAMILY_KERNEL, &instructions_view, "pipe", "running_us" },
	{ N_("line"), FAMILY_KERNEL, &lines_view, "code", "running_us" },
	{ N_("instruction"), FAMILY_KERNEL, &instructions_view, "instr", "running_us" },
	{ N_("function"), FAMILY_HOST, &functions_view, "function", NULL },
};

struct pair {
	const struct measure *base, *new;
};

static double change_in(struct pair pair)
{
	bool timed = !isnan((pair.base ? pair.base : pair.new)->time);
	return (pair.new ? timed ? pair.new->time : pair.new->share_pct * 1e6 : 0) -
	       (pair.base ? timed ? pair.base->time : pair.base->share_pct * 1e6 : 0);
}

static void add_pair(struct table *table, const char *section, struct pair pair, bool folded)
{
	static const struct measure absent = { NULL, NULL, NAN, NAN, NAN, NAN };
	const struct measure *base = pair.base ? pair.base : &absent, *new = pair.new ? pair.new : &absent,
			     *either = pair.new ? new : base;
	double noise = 2 * fmax(base->deviation, new->deviation),
	       ratio = isnan(either->time) ? new->share_pct / base->share_pct : new->time / base->time;
	union cell *row = table_add_row(table);
	row[SECTION].text = section;
	row[KEY].text = list_has("step category", section) ? _(either->key) : either->key;
	row[BASE].integer = rounded(base->time);
	row[NEW].integer = rounded(new->time);
	row[DELTA].integer = isnan(either->time) ? NONE : rounded(change_in(pair));
	row[RATIO].real = base->time == 0 && new->time == 0 ? 1 : isfinite(ratio) ? ratio : NAN;
	row[CHANGE].text = !pair.base				       ? N_("added") :
			   !pair.new				       ? N_("removed") :
			   noise > 0 && fabs(change_in(pair)) <= noise ? N_("noise") :
									 NULL;
	row[NOISE].integer = rounded(noise);
	row[BASE_CALLS].real = round(base->calls * 1e3) / 1e3;
	row[NEW_CALLS].real = round(new->calls * 1e3) / 1e3;
	row[BASE_SHARE].real = base->share_pct;
	row[NEW_SHARE].real = new->share_pct;
	row[TYPE].text = either->type;
	row[FOLDED].integer = folded;
}

/* Frees both. */
static void add_section(struct table *table, const char *section, struct measures sides[2])
{
	enum { SHOWN = 6 };
	VECTOR(struct pair) pairs = { 0 };
	EACH(base, sides[0].list)
		VECTOR_PUSH(pairs, (struct pair){ base, measure_of(&sides[1], base->key) });
	EACH(new, sides[1].list)
		if (!measure_of(&sides[0], new->key))
			VECTOR_PUSH(pairs, (struct pair){ NULL, new });
	struct keyed *order = allocate(pairs.count, sizeof(*order));
	for (size_t i = 0; i < pairs.count; i++)
		order[i] = (struct keyed){ -MAX(rounded(fabs(change_in(pairs.items[i]))), 0), i };
	sort_keyed(order, pairs.count);
	for (size_t i = 0; i < pairs.count; i++)
		add_pair(table, section, pairs.items[order[i].index],
			 !text_equal(section, "step") && (i >= SHOWN || !order[i].key));
	free(order);
	free(pairs.items);
	measures_free(&sides[0]);
	measures_free(&sides[1]);
}

/* Why the section would mislead, or NULL. May change its keys. */
static const char *suit_gauge(struct gauge *gauge, const struct side sides[2])
{
	if (sides[0].gpu != sides[1].gpu && list_has("operator shape host", gauge->section))
		return _("a GPU and an NPU have different operators and calls, so see the categories");
	if (text_equal(gauge->section, "shape") && !(sides[0].shaped && sides[1].shaped))
		return _("a side has no shapes");
	if (text_equal(gauge->section, "operator") && !(sides[0].typed && sides[1].typed) &&
	    (sides[0].typed || sides[1].typed))
		gauge->keys = "name";
	return NULL;
}

static void compare(struct table *table, const struct side sides[2], struct gauge gauge)
{
	struct measures measures[2] = { 0 };
	const char *reason = suit_gauge(&gauge, sides);
	bool measured[] = { !reason && side_measure(&sides[0], &gauge, &measures[0]),
			    !reason && side_measure(&sides[1], &gauge, &measures[1]) };
	if (measured[0] && measured[1]) {
		add_section(table, gauge.section, measures);
		return;
	}
	if (reason || measures[0].list.count || measures[1].list.count)
		notes_add(&table->notes, SEVERITY_INFO, NULL, _("the section %s is left out: %s"), gauge.section,
			  reason      ? reason :
			  measured[0] ? _("the new side lacks its data") :
					_("the base lacks its data"));
	measures_free(&measures[0]);
	measures_free(&measures[1]);
}

double diff_growth_pct(const struct table *table)
{
	double base = 0, new = 0;
	for (size_t row = 0; row < table->row_count && text_equal(table_cell(table, row, SECTION).text, "step");
	     row++) {
		base += (double)table_cell(table, row, BASE).integer;
		new += (double)table_cell(table, row, NEW).integer;
	}
	return base > 0 ? 100 * (new - base) / base : NAN;
}

static void compare_steps(struct table *table, const struct side sides[2], struct measures steps[2])
{
	if (steps[0].list.count && steps[1].list.count) {
		add_section(table, "step", steps);
		table->caption =
			table_format(table,
				     sides[0].family == FAMILY_JOB ? _("The step went from %s to %s: %+.1f%%.") :
								     _("The kernel went from %s to %s: %+.1f%%."),
				     duration_text(table, rounded(sides[0].step)),
				     duration_text(table, rounded(sides[1].step)), diff_growth_pct(table));
	} else {
		measures_free(&steps[0]);
		measures_free(&steps[1]);
	}
	if (sides[0].marked != sides[1].marked)
		notes_add(&table->notes, SEVERITY_WARNING, NULL,
			  _("%s has no steps, so all of it is set against one step of the other"),
			  sides[sides[0].marked].name);
}

static void build(const struct request *request)
{
	const struct query *query = request->query;
	struct table *table = request->table;
	struct side sides[] = { { _("the base"), *request->context, query->base, request->selection->job, table },
				{ _("the new side"), *request->context, query->scope, request->selection->job,
				  table } };
	struct measures steps[2] = { 0 };
	sides[0].context.dataset =
		request->context->base && !query->within ? request->context->base : request->context->dataset;
	if (sides[0].context.dataset == sides[1].context.dataset && scope_equal(&query->base, &query->scope))
		table_fail(table, OUTCOME_USAGE,
			   _("A comparison needs two sides: npuscope diff BASE NEW, or x on two ranks or steps in the "
			     "explorer."));
	else if (side_open(&sides[0], &steps[0]) && side_open(&sides[1], &steps[1]) &&
		 sides[0].family != sides[1].family)
		table_fail(table, OUTCOME_NO_DATA,
			   _("The sides are not of one sort: a job, a single kernel and a host profile can each be "
			     "compared only with their like."));
	if (table->outcome != OUTCOME_DONE) {
		measures_free(&steps[0]);
		measures_free(&steps[1]);
		return;
	}
	compare_steps(table, sides, steps);
	for (size_t i = 0; i < COUNT_OF(gauges); i++)
		if (gauges[i].family == sides[0].family)
			compare(table, sides, gauges[i]);
	if (!table->row_count)
		table_fail(table, OUTCOME_NO_DATA, _("The two sides have no kind of data in common."));
	if (sides[0].family == FAMILY_HOST)
		table->lead = "section key base_pct new_pct ratio change";
}

/* An operator leads to its shapes, and a shape to the new side's calls. */
static bool open_row(struct drill *drill)
{
	const char *section = table_text_at(drill->table, drill->row, "section");
	if (!list_has("operator shape", section) || !table_text_at(drill->table, drill->row, "type"))
		return false;
	bool shaped = false;
	for (size_t row = 0; row < drill->table->row_count; row++)
		shaped |= text_equal(table_cell(drill->table, row, SECTION).text, "shape");
	if (shaped && text_equal(section, "operator")) {
		drill->next = (struct query){ &diff_view,
					      drill->from->scope,
					      { { { "section", RELATION_EQUAL, "shape" } }, 1 },
					      .within = drill->from->within,
					      .base = drill->from->base,
					      .unfolded = true };
	} else {
		drill->next.view = &operators_view;
		drill->next.group_by = "type,shapes";
	}
	drill_into(drill, "type");
	return true;
}

const struct view diff_view = {
	.name = "diff",
	.title = N_("Changes"),
	.help = N_("What npuscope diff prints: each section's changes per step and rank, largest first"),
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "section key base_us new_us delta_us ratio change",
	.build = build,
	.open_row = open_row,
	.suggests = { .unfolding = true },
};
