/* One call, with every column that its file has. */
#include <inttypes.h>

#include "analysis/calls.h"
#include "base/number.h"
#include "view/view.h"

static void add_field(void *table, const char *name, const char *value)
{
	table_add_field(table, name, value, TONE_PLAIN);
}

static const struct call *choose(const struct calls *calls, const char *item)
{
	const struct call *chosen = NULL;
	int64_t number = NONE;
	if (item && !parse_integer(item, &number))
		return NULL;
	EACH(call, calls->list) {
		if (item && call->index == number)
			return call;
		if (!item && (!chosen || call_kernel(calls, *call)->duration > call_kernel(calls, *chosen)->duration))
			chosen = call;
	}
	return chosen;
}

static void describe(const struct request *request, const struct calls *calls, struct call call)
{
	struct table *table = request->table;
	const struct kernel *kernel = call_kernel(calls, call);
	struct call_source source = call_source_of(calls, call);
	const char *path = source.records->files.items[kernel->file];
	if (!dataset_reread(request->context->dataset, source.records, kernel, &table->notes, add_field, table)) {
		table_fail(table, OUTCOME_NO_DATA, _("%s has changed since it was read; reload it."), path);
		return;
	}
	int64_t rank = call_key_value(&source, kernel, KEY_RANK).integer;
	add_field(table, N_("Rank"), rank == NONE ? NULL : table_format(table, "%" PRId64, rank));
	add_field(table, N_("File"), path);
}

static void build(const struct request *request)
{
	struct calls calls = { 0 };
	if (calls_collect(&calls, request->selection, &request->query->filters)) {
		const struct call *call = choose(&calls, request->query->item);
		if (call)
			describe(request, &calls, *call);
	}
	calls_free(&calls);
}

const struct view call_view = {
	.name = "call",
	.title = N_("One call"),
	.help = N_("Every column of one call: the longest that passes the filters, or the one that --item numbers"),
	.shape = SHAPE_FIELDS,
	.needs = RECORDS_KERNELS,
	.columns = field_columns,
	.column_count = FIELD_COLUMN_COUNT,
	.picks_calls = true,
	.build = build,
};
