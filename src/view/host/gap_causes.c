/* Free time added up by what the host was doing. */
#include "analysis/host/gap_totals.h"
#include "base/number.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/host/gap_columns.h"
#include "view/query.h"
#include "wording/gaps.h"

enum { CAUSE, HOST, CODE, NEXT, RANK, STEP, WHERE, KEY_COUNT };

static const struct column keys[] = {
	[CAUSE] = CAUSE_COLUMN(.key = true),
	[HOST] = HOST_COLUMN(.key = true),
	[CODE] = CODE_COLUMN(.key = true),
	[NEXT] = NEXT_COLUMN(.key = true),
	[RANK] = { .id = "rank", .title = N_("Rank"), .help = N_("Global rank"), .unit = UNIT_ID, .key = true },
	[STEP] = { .id = "step", .title = N_("Step"), .help = N_("Step number"), .unit = UNIT_ID, .key = true },
	[WHERE] = { .id = "where",
		    .title = N_("Where"),
		    .help = N_("Between kernels, or before the first, which is no free time and counts only with this "
			       "key"),
		    .unit = UNIT_TEXT,
		    .term = true,
		    .key = true },
};

enum { GAPS, TOTAL, SHARE, PER_STEP, LONGEST, BAR };

static const struct column columns[] = {
	[GAPS] = { .id = "gaps",
		   .title = NC_("count", "Gaps"),
		   .help = N_("Those that it has a part in"),
		   .unit = UNIT_COUNT,
		   .largest_first = true },
	[TOTAL] = { .id = "total_us",
		    .title = N_("Total"),
		    .help = N_("Its parts of them, over all ranks and steps"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[SHARE] = { .id = "share_pct",
		    .title = N_("Share%"),
		    .help = N_("Of all free time"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true },
	[PER_STEP] = { .id = "per_step_us",
		       .title = N_("Per step"),
		       .help = N_("Per step and rank"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[LONGEST] = { .id = "max_us",
		      .title = N_("Max"),
		      .help = N_("Its largest part of one gap; a digest may not know it"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[BAR] = { .id = "bar",
		  .title = "",
		  .help = N_("Its share"),
		  .unit = UNIT_BAR,
		  .parts = { "share_pct" },
		  .colours = { COLOUR_FREE } },
};

static struct gap_grouping chosen_keys(const struct grouping *grouping)
{
	return (struct gap_grouping){
		.by_cause = grouping->places[CAUSE] != NO_COLUMN,
		.by_host = grouping->places[HOST] != NO_COLUMN,
		.by_code = grouping->places[CODE] != NO_COLUMN,
		.by_next = grouping->places[NEXT] != NO_COLUMN,
		.by_rank = grouping->places[RANK] != NO_COLUMN,
		.by_step = grouping->places[STEP] != NO_COLUMN,
		.by_place = grouping->places[WHERE] != NO_COLUMN,
	};
}

static void add_total_row(struct grouping *grouping, const struct gap_total *total)
{
	const union cell key_cells[KEY_COUNT] = {
		[CAUSE] = { .text = total->key.cause },	 [HOST] = { .text = total->key.host },
		[CODE] = { .text = total->key.code },	 [NEXT] = { .text = total->key.next },
		[RANK] = { .integer = total->key.rank }, [STEP] = { .integer = total->key.step },
		[WHERE] = { .text = total->key.place },
	};
	size_t number = grouping_row(grouping, key_cells);

	union cell *row = grouping_cells(grouping, number);
	row[GAPS].integer = total->gaps;
	row[TOTAL].integer = total->time;
	row[SHARE].real = total->share_pct;
	row[PER_STEP].integer = rounded(total->per_step);
	row[LONGEST].integer = total->longest;
}

static void add_rows(struct table *table, struct grouping *grouping, const struct gaps *gaps)
{
	struct gap_grouping chosen = chosen_keys(grouping);
	EACH(device, gaps->devices)
		if (device->steps_folded && chosen.by_step)
			refuse_digest(table, device->capture);

	struct gap_totals totals = add_up_gaps(gaps, chosen);
	EACH(total, totals.list)
		add_total_row(grouping, total);
	free(totals.list.items);

	if (gaps->devices.count && !gaps->devices.items[0].total.explained)
		table->caption = _("Causes need the host's calls: trace_view.json or the profiler database.");
}

static void build(const struct request *request)
{
	struct grouping grouping = grouping_start(request);
	struct gap_options wanted = { .detail = GAPS_FOR_TOTALS, .grouping = chosen_keys(&grouping) };
	const struct gaps *gaps = gaps_with_notes(request->selection, wanted);
	if (gaps)
		add_rows(request->table, &grouping, gaps);

	request->table->when_empty = _("The device never idles.");
	grouping_finish(&grouping, "-total_us");
	analysis_release(gaps);
}

/* A gap's own cause is that of its largest part, so the row's keys are matched against the parts. */
static void open_gaps(struct drill *drill, const char *grouped)
{
	static const struct {
		const char *key, *of_gaps;
	} filters[] = {
		{ .key = "rank", .of_gaps = "rank" },	   { .key = "step", .of_gaps = "step" },
		{ .key = "next", .of_gaps = "next" },	   { .key = "cause", .of_gaps = "part_cause" },
		{ .key = "host", .of_gaps = "part_host" }, { .key = "code", .of_gaps = "part_code" },
	};

	drill->next.view = &gaps_view;
	for (size_t i = 0; i < COUNT_OF(filters); i++)
		if (list_has(grouped, filters[i].key))
			drill_into_as(drill, filters[i].key, filters[i].of_gaps);

	/* Only that key counts the time before the first kernel. */
	const char *where = table_text_at(drill->table, drill->row, "where");
	struct condition place = {
		.column = "part_where",
		.relation = RELATION_EQUAL,
		.value = where ? where : gap_place_name(false),
	};
	conditions_add(&drill->next.filters, place);
}

/* A known cause opens into its functions and lines, and any other row into its gaps. */
static bool open_row(struct drill *drill)
{
	const char *grouped = query_keys(drill->from);
	const char *cause = table_text_at(drill->table, drill->row, "cause");
	bool is_unknown = text_equal(cause, idle_cause_name(IDLE_UNKNOWN));
	if (is_unknown || list_has(grouped, "host") || list_has(grouped, "code")) {
		open_gaps(drill, grouped);
		return true;
	}

	drill_into_keys(drill);
	drill->next.view = &gap_causes_view;
	drill->next.group_by = intern_format(drill->pool, "host,code,%s", grouped);
	return true;
}

const struct view gap_causes_view = {
	.name = "gap-causes",
	.title = N_("Causes of free time"),
	.help = N_("Free time by what the host was doing, down to the function and the line of your code"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "total_us share_pct gaps bar",
	.keys = keys,
	.key_count = KEY_COUNT,
	.default_keys = "cause",
	.build = build,
	.open_row = open_row,
};
