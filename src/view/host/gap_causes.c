#include "analysis/host/gaps.h"
#include "base/number.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/host/gap_columns.h"
#include "view/query.h"

enum { CAUSE, HOST, CODE, NEXT, RANK, STEP, KEYS };

static const struct column keys[] = {
	CAUSE_COLUMN(.key = true),
	HOST_COLUMN(.key = true),
	CODE_COLUMN(.key = true),
	NEXT_COLUMN(.key = true),
	{ "rank", N_("Rank"), N_("Global rank"), UNIT_ID, .key = true },
	{ "step", N_("Step"), N_("Step number"), UNIT_ID, .key = true },
};

enum { GAPS, TOTAL, SHARE, PER_STEP, LONGEST, BAR };

static const struct column columns[] = {
	[GAPS] = { "gaps", NC_("count", "Gaps"), N_("Those that it has a part in"), UNIT_COUNT, .largest_first = true },
	[TOTAL] = { "total_us", N_("Idle"), N_("Its parts of them, over all ranks and steps"), UNIT_TIME,
		    .largest_first = true },
	[SHARE] = { "share_pct", N_("Share%"), N_("Of all free time"), UNIT_PERCENT, .largest_first = true },
	[PER_STEP] = { "per_step_us", N_("Per step"), N_("Per step and rank"), UNIT_TIME, .largest_first = true },
	[LONGEST] = { "max_us", N_("Max"), N_("Its largest part of one gap; a digest may not know it"), UNIT_TIME,
		      .largest_first = true },
	[BAR] = { "bar", "", N_("Its share"), UNIT_BAR, .parts = { "share_pct" } },
};

struct sum {
	const struct gap *latest;
	int64_t gaps, total, in_latest, longest;
	int64_t unseen; /* what its largest part of the gaps that a digest merged may be at most */
	double per_step;
};

static void add_piece(struct sum *sum, const struct gap *gap, const struct gap_slice *slice, double divisor)
{
	sum->gaps += sum->latest == gap ? 0 : gap->count;
	sum->in_latest = (sum->latest == gap ? sum->in_latest : 0) + slice->time;
	if (gap->count == 1 || sum->in_latest == gap->duration)
		sum->longest = MAX(sum->longest, MIN(sum->in_latest, gap->longest));
	else
		sum->unseen = MAX(sum->unseen, MIN(sum->in_latest, gap->longest));
	sum->latest = gap;
	sum->total += slice->time;
	sum->per_step += gap->outside ? 0 : (double)slice->time / divisor;
}

static void build(const struct request *request)
{
	struct gaps gaps = { 0 };
	struct grouping grouping = grouping_start(request);
	VECTOR(struct sum) sums = { 0 };
	double all = 0;
	gaps_find(&gaps, request->selection);
	EACH(device_gaps, gaps.devices) {
		if (device_gaps->steps_folded && grouping.places[STEP] != NO_COLUMN)
			refuse_digest(request->table, device_gaps->capture);
		double divisor = (double)(grouping.places[STEP] == NO_COLUMN ? device_gaps->total.steps : 1) *
				 (double)(grouping.places[RANK] == NO_COLUMN ? gaps.devices.count : 1);
		EACH(slice, device_gaps->slices) {
			const struct gap *gap = &device_gaps->gaps.items[slice->gap];
			size_t row = grouping_row(&grouping, (union cell[KEYS]){ { idle_cause_name(slice->cause) },
										 { slice->host },
										 { slice->code },
										 { gap->next },
										 { .integer = device_gaps->rank },
										 { .integer = gap->step } });
			if (!sums.items || row == sums.count)
				VECTOR_PUSH(sums, (struct sum){ 0 });
			add_piece(&sums.items[row], gap, slice, divisor);
			all += (double)slice->time;
		}
	}
	for (size_t i = 0; i < sums.count; i++) {
		union cell *row = grouping_cells(&grouping, i);
		row[GAPS].integer = sums.items[i].gaps;
		row[TOTAL].integer = sums.items[i].total;
		row[SHARE].real = 100 * (double)sums.items[i].total / all;
		row[PER_STEP].integer = rounded(sums.items[i].per_step);
		row[LONGEST].integer = sums.items[i].longest < sums.items[i].unseen ? NONE : sums.items[i].longest;
	}
	request->table->when_empty = _("The device never idles.");
	if (gaps.devices.count && !gaps.devices.items[0].total.explained)
		request->table->caption = _("Causes need the host's calls: trace_view.json or the profiler database.");
	grouping_finish(&grouping, "-total_us");
	free(sums.items);
	gaps_free(&gaps);
}

/* A gap is listed under its largest part only, so the gaps are narrowed no further than to a cause. */
static bool open_row(struct drill *drill)
{
	const char *grouped = query_keys(drill->from);
	bool known = !text_equal(table_text_at(drill->table, drill->row, "cause"), idle_cause_name(IDLE_UNKNOWN));
	if (known && !list_has(grouped, "host") && !list_has(grouped, "code")) {
		drill_into_keys(drill);
		drill->next.view = &gap_causes_view;
		drill->next.group_by = intern_format(drill->pool, "host,code,%s", grouped);
		return true;
	}
	drill->next.view = &gaps_view;
	const char *const ids[] = { "rank", "step", "next",
				    table_text_at(drill->table, drill->row, "code") ? "code" : "cause" };
	for (size_t i = 0; i < COUNT_OF(ids); i++)
		if (list_has(grouped, ids[i]))
			drill_into(drill, ids[i]);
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
	.key_count = KEYS,
	.default_keys = "cause",
	.build = build,
	.open_row = open_row,
};
