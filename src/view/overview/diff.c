/* What changed between two inputs, or two parts of one. */
#include "view/overview/diff.h"

#include <math.h>

#include "analysis/diff/changes.h"
#include "base/number.h"
#include "base/text.h"
#include "model/calls/call_keys.h"
#include "view/drill.h"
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
	FOLDED
};

static const struct column columns[] = {
	[SECTION] = { .id = "section",
		      .title = N_("Section"),
		      .help = N_("step, pass, part, module, category, operator, shape, collective or host; of kernels "
				 "core, pipe, line or "
				 "instruction; of host profiles function; or the keys of --group-by"),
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
		     .help = N_("added, removed, or noise where the change is within that"),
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
};

/* It comes first and is never folded. Its figures are in each side's summary, so it has no view. */
static const struct diff_section step_section = { .name = "step", .keys_are_terms = true };

static const struct diff_section sections[] = {
	{ .name = N_("pass"),
	  .family = FAMILY_JOB,
	  .view = &operators_view,
	  .keys = "pass",
	  .time_column = "per_step_us",
	  .groups_by_step = true,
	  .of_model = true,
	  .keys_are_terms = true },
	{ .name = N_("part"),
	  .family = FAMILY_JOB,
	  .view = &operators_view,
	  .keys = "part",
	  .time_column = "per_step_us",
	  .groups_by_step = true,
	  .of_model = true,
	  .keys_are_terms = true },
	{ .name = N_("module"),
	  .family = FAMILY_JOB,
	  .view = &operators_view,
	  .keys = "module",
	  .time_column = "per_step_us",
	  .groups_by_step = true,
	  .of_model = true },
	{ .name = N_("category"),
	  .family = FAMILY_JOB,
	  .view = &operators_view,
	  .keys = "category",
	  .time_column = "per_step_us",
	  .groups_by_step = true,
	  .keys_are_terms = true },
	{ .name = N_("operator"),
	  .family = FAMILY_JOB,
	  .view = &operators_view,
	  .keys = "type",
	  .time_column = "per_step_us",
	  .groups_by_step = true,
	  .vendor_specific = true,
	  .keys_without_types = "name" },
	{ .name = N_("shape"),
	  .family = FAMILY_JOB,
	  .view = &operators_view,
	  .keys = "type,shapes",
	  .time_column = "per_step_us",
	  .groups_by_step = true,
	  .vendor_specific = true,
	  .needs_shapes = true },
	{ .name = N_("collective"),
	  .family = FAMILY_JOB,
	  .view = &collectives_view,
	  .keys = "op",
	  .time_column = "per_step_us",
	  .groups_by_step = true },
	{ .name = N_("host"),
	  .family = FAMILY_JOB,
	  .view = &host_api_view,
	  .keys = "level,name",
	  .time_column = "total_us",
	  .summed = true,
	  .vendor_specific = true },

	{ .name = N_("core"),
	  .family = FAMILY_KERNEL,
	  .view = &cores_view,
	  .keys = "kernel,core",
	  .time_column = "duration_us" },
	{ .name = N_("pipe"),
	  .family = FAMILY_KERNEL,
	  .view = &instructions_view,
	  .keys = "pipe",
	  .time_column = "running_us" },
	{ .name = N_("line"),
	  .family = FAMILY_KERNEL,
	  .view = &lines_view,
	  .keys = "code",
	  .time_column = "running_us" },
	{ .name = N_("instruction"),
	  .family = FAMILY_KERNEL,
	  .view = &instructions_view,
	  .keys = "instr",
	  .time_column = "running_us" },

	{ .name = N_("function"), .family = FAMILY_HOST, .view = &functions_view, .keys = "function" },
};

static double to_thousandths(double value)
{
	return round(value * 1e3) / 1e3;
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
}

static void add_section(struct table *table, const struct diff_section *section, const struct measures *base,
			const struct measures *new)
{
	struct changes changes = changes_between(base, new);

	for (size_t i = 0; i < changes.list.count; i++) {
		const struct change *change = &changes.list.items[i];
		bool minor = i >= UNFOLDED_ROWS || !change->magnitude;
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
	else if (!section.of_model && (before.list.count || after.list.count))
		note_omitted_section(table, section.name, base_has_data ? OMISSION_NEW_LACKS : OMISSION_BASE_LACKS);

	measures_free(&before);
	measures_free(&after);
}

static bool is_in_section(const struct table *table, size_t row, const char *name)
{
	return text_equal(table_cell(table, row, SECTION).text, name);
}

double diff_growth_pct(const struct table *table)
{
	double base = 0;
	double new = 0;

	for (size_t row = 0; row < table->row_count && is_in_section(table, row, step_section.name); row++) {
		base += (double)table_cell(table, row, BASE).integer;
		new += (double)table_cell(table, row, NEW).integer;
	}

	return growth_pct(base, new);
}

static void compare_steps(struct table *table, const struct side *base, const struct side *new)
{
	const struct side_summary *before = &base->summary;
	const struct side_summary *after = &new->summary;

	if (before->step_parts.list.count && after->step_parts.list.count) {
		add_section(table, &step_section, &before->step_parts, &after->step_parts);
		table->caption = step_change_caption(table, before, after, diff_growth_pct(table));
	}

	if (before->has_marked_steps != after->has_marked_steps)
		note_side_without_steps(table, before->has_marked_steps ? new->name : base->name);
}

static struct diff_section section_of_keys(const char *keys)
{
	return (struct diff_section){
		.name = keys,
		.view = &operators_view,
		.keys = keys,
		.time_column = "per_step_us",
		.groups_by_step = !list_has(keys, "step"),
	};
}

/* `keys` are those that the user chose in place of the usual sections, or NULL. */
static void compare_sides(struct table *table, const struct side *base, const struct side *new, const char *keys)
{
	enum family family = base->summary.family;
	if (new->summary.family != family) {
		table_fail(table, OUTCOME_NO_DATA,
			   _("The sides are not of one sort: a job, a single kernel and a host profile can each be "
			     "compared only with their like."));
		return;
	}

	compare_steps(table, base, new);
	if (keys)
		compare_section(table, section_of_keys(keys), base, new);
	for (size_t i = 0; !keys && i < COUNT_OF(sections); i++)
		if (sections[i].family == family)
			compare_section(table, sections[i], base, new);

	if (!table->row_count)
		table_fail(table, OUTCOME_NO_DATA, _("The two sides have no kind of data in common."));
	if (family == FAMILY_HOST)
		table->lead = "section key base_pct new_pct ratio change";
}

static struct side side_of(const struct request *request, const char *name, struct scope scope)
{
	return (struct side){
		.name = name,
		.context = *request->context,
		.scope = scope,
		.job = request->selection->job,
		.table = request->table,
	};
}

static void build(const struct request *request)
{
	const struct query *query = request->query;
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
		compare_sides(request->table, &base, &new, query->group_by);

	side_close(&base);
	side_close(&new);
}

static bool has_section(const struct table *table, const char *name)
{
	for (size_t row = 0; row < table->row_count; row++)
		if (is_in_section(table, row, name))
			return true;

	return false;
}

/* The same comparison, narrowed to its section of shapes. */
static struct query shapes_query(const struct query *from)
{
	struct condition in_shapes = { .column = "section", .relation = RELATION_EQUAL, .value = "shape" };

	return (struct query){
		.view = &diff_view,
		.scope = from->scope,
		.filters = { .items = { in_shapes }, .count = 1 },
		.base = from->base,
		.within = from->within,
		.unfolded = true,
	};
}

/* An operator leads to its shapes, and a shape to the new side's calls. */
static bool open_row(struct drill *drill)
{
	const char *section = table_text_at(drill->table, drill->row, "section");
	if (!list_has("operator shape", section) || !table_text_at(drill->table, drill->row, "type"))
		return false;

	if (text_equal(section, "operator") && has_section(drill->table, "shape")) {
		drill->next = shapes_query(drill->from);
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
	.keys = call_key_columns,
	.key_count = KEY_COUNT,
	.keys_make_a_section = true,
	.build = build,
	.open_row = open_row,
	.suggests = { .unfolding = true },
};
