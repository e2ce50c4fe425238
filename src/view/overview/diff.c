/* What changed between two inputs, or two parts of one. */
#include "view/overview/diff.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "model/calls/call_keys.h"
#include "view/overview/diff_causes.h"
#include "view/overview/diff_side.h"
#include "wording/diff.h"

enum { UNFOLDED_ROWS = 6 }; /* of each section */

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
	FOLDED,
	BASE_PER_CALL,
	NEW_PER_CALL,
	CALL_RATIO,
	BASE_VALUE,
	NEW_VALUE,
	UNIT,
	BASE_KEY,
	CODE,
};

static const struct column columns[] = {
	[SECTION] = { .id = "section",
		      .title = N_("Section"),
		      .help = N_(
			      "What sort of key it is, as npuscope-analyses(7) lists them; or the keys of --group-by"),
		      .unit = UNIT_TEXT,
		      .term = true,
		      .key = true },
	[KEY] = { .id = "key", .title = N_("Key"), .help = N_("What is compared"), .unit = UNIT_TEXT, .key = true },
	[BASE] = { .id = "base_us",
		   .title = N_("Base"),
		   .help = N_("Per step and rank; of a kernel's pipes, lines and instructions, over all cores"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[NEW] = { .id = "new_us",
		  .title = N_("New"),
		  .help = N_("Likewise"),
		  .unit = UNIT_TIME,
		  .largest_first = true },
	[DELTA] = { .id = "delta_us",
		    .title = N_("Change"),
		    .help = N_("New less base, where a side that lacks the key counts as 0"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[RATIO] = { .id = "ratio",
		    .title = N_("Ratio"),
		    .help = N_("New over base"),
		    .unit = UNIT_REAL,
		    .largest_first = true },
	[CHANGE] = { .id = "change",
		     .title = N_("Kind"),
		     .help = N_("added, removed, renamed, or noise where the change is within that"),
		     .unit = UNIT_TEXT,
		     .term = true },
	[NOISE] = { .id = "noise_us",
		    .title = N_("Noise"),
		    .help = N_("Two standard deviations from step to step, on the side where that is more"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[BASE_CALLS] = { .id = "base_calls",
			 .title = N_("Base calls"),
			 .help = N_("Per step and rank"),
			 .unit = UNIT_REAL,
			 .largest_first = true,
			 .mixed = true },
	[NEW_CALLS] = { .id = "new_calls",
			.title = N_("New calls"),
			.help = N_("Likewise"),
			.unit = UNIT_REAL,
			.largest_first = true,
			.mixed = true },
	[BASE_SHARE] = { .id = "base_pct",
			 .title = N_("Base%"),
			 .help = N_("Of its step; of a host function, of the samples"),
			 .unit = UNIT_PERCENT,
			 .largest_first = true },
	[NEW_SHARE] = { .id = "new_pct",
			.title = N_("New%"),
			.help = N_("Likewise"),
			.unit = UNIT_PERCENT,
			.largest_first = true },
	[TYPE] = { .id = "type",
		   .title = N_("Type"),
		   .help = N_("Of an operator or shape"),
		   .unit = UNIT_TEXT,
		   .hidden = true },
	[FOLDED] = { .id = "folded",
		     .title = N_("Folded"),
		     .help = N_("Past the first few of its section, and so shown only with --all or the . key"),
		     .unit = UNIT_FLAG,
		     .hidden = true,
		     .folds = true },
	[BASE_PER_CALL] = { .id = "base_call_us",
			    .title = N_("Base/call"),
			    .help = N_("The time of one call, where the counts differ"),
			    .unit = UNIT_TIME,
			    .largest_first = true },
	[NEW_PER_CALL] = { .id = "new_call_us",
			   .title = N_("New/call"),
			   .help = N_("Likewise"),
			   .unit = UNIT_TIME,
			   .largest_first = true },
	[CALL_RATIO] = { .id = "call_ratio",
			 .title = N_("Per call"),
			 .help = N_("The ratio of those two"),
			 .unit = UNIT_REAL,
			 .largest_first = true },
	[BASE_VALUE] = { .id = "base_value",
			 .title = N_("Was"),
			 .help = N_(
				 "A figure that is no time: the mean peak of memory over the ranks, a count or a rate"),
			 .unit = UNIT_REAL,
			 .mixed = true,
			 .largest_first = true },
	[NEW_VALUE] = { .id = "new_value",
			.title = N_("Is"),
			.help = N_("Likewise"),
			.unit = UNIT_REAL,
			.mixed = true,
			.largest_first = true },
	[UNIT] = { .id = "unit", .title = N_("Unit"), .help = N_("Of the value"), .unit = UNIT_TEXT },
	[BASE_KEY] = { .id = "base_key",
		       .title = N_("Renamed from"),
		       .help = N_("The base's name for a kernel with the same stem, or the same shapes and count"),
		       .unit = UNIT_TEXT },
	[CODE] = { .id = "code",
		   .title = N_("Line"),
		   .help = N_("The line of host code with most of that time"),
		   .unit = UNIT_PATH },
};

/* It comes first and is never folded. Its figures are in each side's summary, so it has no view. */
static const struct diff_section step_section = { .name = DIFF_STEP_SECTION, .keys_are_terms = true };

static const struct diff_section launch_section = { .name = N_("launch") };

static double to_thousandths(double value)
{
	return round(value * 1e3) / 1e3;
}

static void add_details(union cell *row, const struct diff_section *section, const struct change *change)
{
	const struct measure *latest = change->kind == CHANGE_REMOVED ? &change->base : &change->new;
	row[BASE_VALUE].real = change->base.value;
	row[NEW_VALUE].real = change->new.value;
	row[UNIT].text = latest->unit;

	if (!isnan(change->call_ratio)) {
		row[BASE_PER_CALL].integer = rounded(change->base.time / change->base.calls);
		row[NEW_PER_CALL].integer = rounded(change->new.time / change->new.calls);
		row[CALL_RATIO].real = change->call_ratio;
	}

	if (change->kind == CHANGE_RENAMED)
		row[BASE_KEY].text = change->base.key;

	/* The further key comes last among the parts. */
	for (size_t i = 0; section->further_keys && i < KEY_PART_LIMIT && latest->parts[i]; i++)
		row[CODE].text = *latest->parts[i] ? latest->parts[i] : NULL;
}

static void add_change(struct table *table, const struct diff_section *section, const struct change *change,
		       bool folded)
{
	union cell *row = table_add_row(table);
	row[SECTION].text = section->name;
	row[KEY].text = section->keys_are_terms ? _(change->key) : change->key;
	row[TYPE].text = change->type;
	row[FOLDED].integer = folded;

	row[BASE].integer = rounded(change->base.time);
	row[BASE_CALLS].real = to_thousandths(change->base.calls);
	row[BASE_SHARE].real = change->base.share_pct;

	row[NEW].integer = rounded(change->new.time);
	row[NEW_CALLS].real = to_thousandths(change->new.calls);
	row[NEW_SHARE].real = change->new.share_pct;

	row[DELTA].integer = rounded(change->delta);
	row[RATIO].real = change->ratio;
	row[CHANGE].text = change_kind_name(change->kind);
	row[NOISE].integer = rounded(change->noise);
	add_details(row, section, change);

	struct comparison *comparison = table->source.context;
	VECTOR_PUSH(comparison->changes, *change);
}

static void add_section(struct table *table, const struct diff_section *section, const struct measures *base,
			const struct measures *new)
{
	struct changes changes = changes_between(base, new);

	for (size_t i = 0; i < changes.list.count; i++) {
		const struct change *change = &changes.list.items[i];
		bool came_or_went = change->kind == CHANGE_ADDED || change->kind == CHANGE_REMOVED;
		bool minor = i >= UNFOLDED_ROWS || (!change->magnitude && !came_or_went);
		add_change(table, section, change, minor && section != &step_section);
	}

	free(changes.list.items);
}

/* Why the section would mislead, if it would. */
static enum omission omission_of(const struct diff_section *section, const struct side_summary *base,
				 const struct side_summary *new)
{
	if (section->vendor_specific && base->is_gpu != new->is_gpu)
		return OMISSION_GPU_AND_NPU;
	if (section->needs_shapes && !(base->has_shapes && new->has_shapes))
		return OMISSION_NO_SHAPES;

	return OMISSION_NONE;
}

static void compare_section(struct table *table, struct diff_section section, const struct side *base,
			    const struct side *new)
{
	enum omission omission = omission_of(&section, &base->summary, &new->summary);
	if (omission != OMISSION_NONE) {
		if (!section.optional)
			note_omitted_section(table, section.name, omission);
		return;
	}

	if (section.keys_without_types && base->summary.has_types != new->summary.has_types)
		section.keys = section.keys_without_types;

	struct measures before = { 0 };
	struct measures after = { 0 };
	bool base_has_data = side_measure(base, &section, &before);
	bool new_has_data = side_measure(new, &section, &after);

	if (section.of_model && (before.list.count < 2 || after.list.count < 2))
		base_has_data = false;

	if (base_has_data && new_has_data)
		add_section(table, &section, &before, &after);
	else if (!section.of_model && !section.optional && (before.list.count || after.list.count))
		note_omitted_section(table, section.name, base_has_data ? OMISSION_NEW_LACKS : OMISSION_BASE_LACKS);

	measures_free(&before);
	measures_free(&after);
}

const char *diff_section_at(const struct table *table, size_t row)
{
	return table_cell(table, row, SECTION).text;
}

static void compare_steps(struct table *table, const struct side *base, const struct side *new)
{
	const struct side_summary *before = &base->summary;
	const struct side_summary *after = &new->summary;

	if (before->step_parts.list.count && after->step_parts.list.count)
		add_section(table, &step_section, &before->step_parts, &after->step_parts);
	if (before->launches.list.count && after->launches.list.count)
		add_section(table, &launch_section, &before->launches, &after->launches);

	if (before->has_marked_steps != after->has_marked_steps)
		note_side_without_steps(table, before->has_marked_steps ? new->name : base->name);
}

static bool section_applies(const struct diff_section *section, const struct side *base, const struct side *new)
{
	bool simulated = base->summary.is_simulated && new->summary.is_simulated;
	if (section->family != base->summary.family)
		return false;
	if (section->source != OF_ANY_KERNEL)
		return simulated == (section->source == OF_SIMULATIONS);
	if (!section->replays)
		return true;

	/* The path runs through all ranks, so it cannot tell one from another. */
	bool of_same_ranks =
		text_equal(base->scope.ranks, new->scope.ranks) && text_equal(base->scope.devices, new->scope.devices);
	return of_same_ranks && !new->context.without_replay && base->summary.has_types == new->summary.has_types;
}

/* `name` is that of the one section to give, or NULL for all the usual ones. */
static void compare_sections(struct table *table, const struct side *base, const struct side *new, const char *name)
{
	for (size_t i = 0; i < diff_section_count; i++) {
		const struct diff_section *section = &diff_sections[i];
		bool wanted = name ? text_equal(section->name, name) : !section->only_below;
		if (wanted && section_applies(section, base, new))
			compare_section(table, *section, base, new);
	}
}

static void explain_sides(struct table *table, const struct side *base, const struct side *new)
{
	struct comparison *comparison = table->source.context;
	struct likeness likeness = likeness_of(&base->summary, &new->summary);
	comparison->unrelated = likeness.unrelated;

	struct buffer text = { 0 };
	const char *sentence = explain_likeness(table, &likeness, &base->summary, &new->summary);
	if (sentence)
		buffer_add(&text, sentence);

	double growth = diff_growth_pct(table, step_section.name, NULL);
	if (isfinite(growth)) {
		start_sentence(&text);
		buffer_add(&text, step_change_caption(table, &base->summary, &new->summary, growth));
	}

	sentence = task_change_caption(table, &base->summary, &new->summary);
	if (sentence) {
		start_sentence(&text);
		buffer_add(&text, sentence);
	}

	add_diff_causes(&text, table);
	table->caption = table_take_text(table, &text);
	table->exports_caption = true;
}

static void compare_sides(struct table *table, const struct side *base, const struct side *new,
			  const struct query *query)
{
	enum family family = base->summary.family;
	if (new->summary.family != family) {
		table_fail(table, OUTCOME_NO_DATA,
			   _("The sides are not of one sort: a job, a single kernel and a host profile can each be "
			     "compared only with their like."));
		return;
	}

	const char *only_section = query->subject.name;
	if (!only_section)
		compare_steps(table, base, new);

	if (query->group_by)
		compare_section(table, diff_section_of_keys(query->group_by), base, new);
	else
		compare_sections(table, base, new, only_section);

	if (!table->row_count)
		table_fail(table, OUTCOME_NO_DATA, _("The two sides have no kind of data in common."));
	else if (!only_section)
		explain_sides(table, base, new);

	if (family != FAMILY_JOB)
		table->lead =
			"section key ratio base_us new_us base_value new_value unit delta_us change base_pct new_pct";
}

static void release_comparison(void *context)
{
	struct comparison *comparison = context;
	free(comparison->changes.items);
	free(comparison);
}

static struct side side_of(const struct request *request, const char *name, struct scope scope)
{
	return (struct side){
		.name = name,
		.context = *request->context,
		.scope = scope,
		.filters = request->query->side_filters,
		.job = request->selection->job,
		.table = request->table,
	};
}

static void build(const struct request *request)
{
	const struct query *query = request->query;
	request->table->source = (struct row_source){
		.release = release_comparison,
		.context = allocate(1, sizeof(struct comparison)),
	};

	struct side base = side_of(request, _("the base"), query->base);
	struct side new = side_of(request, _("the new side"), query->scope);
	if (request->context->base && !query->within)
		base.context.dataset = request->context->base;

	if (base.context.dataset == new.context.dataset && scope_equal(&base.scope, &new.scope)) {
		table_fail(request->table, OUTCOME_USAGE,
			   _("A comparison needs two sides: npuscope diff BASE NEW, or x on two ranks or steps in the "
			     "explorer."));
		return;
	}

	if (side_open(&base) && side_open(&new))
		compare_sides(request->table, &base, &new, query);

	side_close(&base);
	side_close(&new);
}

const struct view diff_view = {
	.name = "diff",
	.title = N_("Changes"),
	.help = N_("What npuscope diff prints: each section's changes per step and rank, largest first"),
	.needs_two_sides = true,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "section key base_us new_us delta_us ratio change call_ratio base_value new_value unit base_key",
	.keys = call_key_columns,
	.key_count = KEY_COUNT,
	.keys_make_a_section = true,
	.build = build,
	.open_row = open_diff_row,
	.suggests = { .unfolding = true },
};
