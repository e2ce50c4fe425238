/* The runs of elementwise kernels that could be fused. */
#include <math.h>

#include "analysis/operators/sequences.h"
#include "view/view.h"
#include "wording/operators.h"

enum { TYPES, COUNT, TIME, SAVING };

static const struct column columns[] = {
	[TYPES] = { .id = "sequence",
		    .title = N_("Sequence"),
		    .help = N_("The operator types, in order"),
		    .unit = UNIT_TEXT,
		    .key = true },
	[COUNT] = { .id = "count",
		    .title = N_("Count"),
		    .help = N_("How often it ran, on all ranks"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[TIME] = { .id = "per_step_us",
		   .title = N_("Per step"),
		   .help = N_("Its kernels' time per step and rank"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[SAVING] = { .id = "saving_us",
		     .title = N_("Saving"),
		     .help = N_("That less each run's longest kernel and its conversions"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
};

static void add_row(struct table *table, const struct sequence *sequence)
{
	struct buffer types = { 0 };
	add_sequence_types(&types, sequence, " ");

	union cell *row = table_add_row(table);
	row[TYPES].text = table_take_text(table, &types);
	row[COUNT].integer = sequence->count;
	row[TIME].integer = llround(sequence->time);
	row[SAVING].integer = llround(sequence_saving(sequence));
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	table->order = "-saving_us";
	table->when_empty = _("No three elementwise kernels ran in a row.");

	const struct sequences *sequences = sequences_of(request->selection);
	if (!sequences)
		return;

	EACH(sequence, sequences->list)
		add_row(table, sequence);
	analysis_release(sequences);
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
