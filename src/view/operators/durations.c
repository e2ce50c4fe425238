/* A histogram of the durations of any calls. */
#include <math.h>

#include "base/number.h"
#include "model/calls/calls.h"
#include "view/drill.h"

enum { FROM, TO, CALLS, BAR, TOTAL, SHARE };
enum { BIN_LIMIT = 16 };

static const struct column columns[] = {
	[FROM] = { "from_us", NC_("bin", "From"), N_("The shortest duration that falls in this bin"), UNIT_TIME,
		   .key = true },
	[TO] = { "below_us", N_("Below"), N_("The first that falls in the next"), UNIT_TIME },
	[CALLS] = { "calls", N_("Calls"), N_("Number of calls"), UNIT_COUNT, .largest_first = true },
	[BAR] = { "bar", "", N_("The calls, against those of the fullest bin"), UNIT_BAR, .parts = { "calls" } },
	[TOTAL] = { "total_us", N_("Total"), N_("Their device time"), UNIT_TIME, .largest_first = true },
	[SHARE] = { "share_pct", N_("Share%"), N_("That as a share of all bins"), UNIT_PERCENT, .largest_first = true },
};

/* Of equal width, or of equal ratio where the range is wide. */
static void add_bins(struct table *table, int64_t shortest, int64_t end)
{
	enum { WIDE_RATIO = 4 };
	double low = (double)MAX(shortest, 1), high = (double)end;
	for (int64_t bin = 1, from = shortest; from < end; bin++) {
		double part = (double)bin / BIN_LIMIT;
		int64_t to = bin == BIN_LIMIT ? end :
						llround(high > WIDE_RATIO * low ? low * pow(high / low, part) :
										  low + (high - low) * part);
		if (to <= from)
			continue;
		union cell *row = table_add_row(table);
		row[FROM].integer = from;
		row[TO].integer = from = to;
		row[CALLS].integer = row[TOTAL].integer = 0;
	}
}

static void fill(struct table *table, const struct calls *calls)
{
	int64_t shortest = INT64_MAX, longest = 0;
	double total = 0;
	EACH(call, calls->list) {
		int64_t duration = call_kernel(calls, *call)->duration;
		shortest = MIN(shortest, duration);
		longest = MAX(longest, duration);
		total += (double)duration;
	}
	add_bins(table, shortest, longest + 1);
	EACH(call, calls->list) {
		int64_t duration = call_kernel(calls, *call)->duration;
		size_t bin = 0;
		while (table_row(table, bin)[TO].integer <= duration)
			bin++;
		table_row(table, bin)[CALLS].integer++;
		table_row(table, bin)[TOTAL].integer += duration;
	}
	for (size_t bin = 0; bin < table->row_count; bin++)
		table_row(table, bin)[SHARE].real = 100 * (double)table_row(table, bin)[TOTAL].integer / total;
	table->order = "from_us";
}

static void build(const struct request *request)
{
	struct calls calls = { 0 };
	if (calls_collect(&calls, request->selection, &request->query->filters))
		fill(request->table, &calls);
	calls_free(&calls);
}

static void filter_to_row_calls(struct drill *drill)
{
	drill_keep_call_filters(drill);
}

static bool open_row(struct drill *drill)
{
	struct buffer text = { 0 };
	filter_to_row_calls(drill);
	for (size_t edge = FROM; edge <= TO; edge++) {
		add_cell_exact(&text, UNIT_TIME, table_cell(drill->table, drill->row, edge));
		conditions_add(&drill->next.filters,
			       (struct condition){ "duration_us", edge == FROM ? RELATION_AT_LEAST : RELATION_BELOW,
						   intern(drill->pool, text.bytes) });
		buffer_clear(&text);
	}
	add_duration(&text, table_cell(drill->table, drill->row, FROM).integer);
	drill->label = intern_format(drill->pool, _("from %s"), text.bytes);
	drill->next.view = &kernels_view;
	buffer_free(&text);
	return true;
}

const struct view durations_view = {
	.name = "durations",
	.title = N_("Durations"),
	.help = N_("A histogram of the durations of the calls that pass the filters"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.filters_calls = true,
	.build = build,
	.open_row = open_row,
	.filter_to_row_calls = filter_to_row_calls,
	.suggests = { .outliers = true },
};
