#include <math.h>

#include "analysis/operators/sequences.h"
#include "view/query.h"

enum { TYPES, COUNT, TIME, SAVING };

static const struct column columns[] = {
	[TYPES] = { "sequence", N_("Sequence"), N_("The operator types, in order"), UNIT_TEXT, .key = true },
	[COUNT] = { "count", N_("Count"), N_("How often it ran, on all ranks"), UNIT_COUNT, .largest_first = true },
	[TIME] = { "per_step_us", N_("Per step"), N_("Its kernels' time per step and rank"), UNIT_TIME,
		   .largest_first = true },
	[SAVING] = { "saving_us", N_("Saving"), N_("That less each run's longest kernel and its conversions"),
		     UNIT_TIME, .largest_first = true },
};

static void build(const struct request *request)
{
	struct table *table = request->table;
	struct sequences sequences = { 0 };
	if (sequences_find(&sequences, request->selection))
		EACH(sequence, sequences.list) {
			struct buffer types = { 0 };
			add_sequence_types(&types, sequence, " ");
			union cell *row = table_add_row(table);
			row[TYPES].text = table_text(table, types.bytes);
			row[COUNT].integer = sequence->count;
			row[TIME].integer = llround(sequence->time);
			row[SAVING].integer = llround(sequence_saving(sequence));
			buffer_free(&types);
		}
	table->order = "-saving_us";
	table->when_empty = _("No three elementwise kernels ran in a row.");
	sequences_free(&sequences);
}

const struct view sequences_view = {
	.name = "sequences",
	.title = N_("Fusible sequences"),
	.help = N_("Runs of 3 to 10 elementwise kernels, which one fused kernel could replace"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.build = build,
};
