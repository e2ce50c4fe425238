/* A kernel's cores. */
#include "wording/cores.h"

#include <math.h>

#include "base/number.h"
#include "view/drill.h"
#include "view/kernel/kernel_columns.h"
#include "view/query.h"

enum { KERNEL, CORE, KIND, CYCLES, DURATION, RELATIVE, BUSIEST, BUSY, BAR, IDLE };

static const struct column columns[] = {
	KERNEL_COLUMN,
	CORE_COLUMN,
	[KIND] = { .id = "kind", .title = N_("Kind"), .help = N_("cube or vector"), .unit = UNIT_TEXT },
	[CYCLES] = { .id = "cycles",
		     .title = N_("Cycles"),
		     .help = N_("Simulated, the sum over its instructions, which overlap; on board, its own count"),
		     .unit = UNIT_COUNT,
		     .largest_first = true },
	[DURATION] = { .id = "duration_us",
		       .title = N_("Duration"),
		       .help = N_("From its first instruction to its last; simulated, that needs its trace"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[RELATIVE] = { .id = "of_mean_pct",
		       .title = N_("Of mean%"),
		       .help = N_("Its duration against the mean of the working cores of its kind; its cycles, if the "
				  "busiest core has no trace"),
		       .unit = UNIT_PERCENT,
		       .largest_first = true },
	[BUSIEST] = { .id = "busiest",
		      .title = N_("Busiest"),
		      .help = N_("The pipe that works longest"),
		      .unit = UNIT_TEXT },
	[BUSY] = { .id = "busy_pct",
		   .title = N_("Busy%"),
		   .help = N_("That pipe's share of the duration, or else of the working cycles"),
		   .unit = UNIT_PERCENT,
		   .largest_first = true },

	[BAR] = { .id = "bar", .title = "", .help = N_("The duration"), .unit = UNIT_BAR, .parts = { "duration_us" } },
	[IDLE] = { .id = "idle",
		   .title = N_("Idle"),
		   .help = N_("Beside the others, it moves and computes next to nothing"),
		   .unit = UNIT_FLAG },
};

static void add_core(struct table *table, const struct cores *cores, const struct core *core, bool timed)
{
	union cell *row = table_add_row(table);
	row[KERNEL].text = core->launch;
	row[CORE].text = core->name;
	row[KIND].text = core->kind;
	row[IDLE].integer = core->idle;
	row[CYCLES].integer = rounded(core->cycles);
	row[DURATION].integer = rounded(core->duration);
	row[RELATIVE].real = 100 * core_work(core, timed) / mean_core_work(cores, core, timed);

	const struct pipe_use *busiest = busiest_pipe(core, NULL, NULL);
	if (busiest) {
		row[BUSIEST].text = busiest->name;
		row[BUSY].real = 100 * pipe_share(core, busiest);
	}
}

static void build_cores(const struct request *request)
{
	struct table *table = request->table;
	const struct cores *cores = explained_cores(request->selection);
	if (!cores)
		return;

	bool timed = !isnan(slowest_core(cores)->duration);
	EACH(core, cores->list)
		add_core(table, cores, core, timed);

	if (!timed)
		table->lead = "core cycles of_mean_pct busiest busy_pct duration_us idle kernel";
	table_sort(table, timed ? "-duration_us" : "-cycles");
	analysis_release(cores);
}

static bool open_core(struct drill *drill)
{
	drill_into(drill, "kernel");

	/* The breadcrumb names the core alone. */
	drill->label = NULL;
	drill_into(drill, "core");

	drill->next.view = &pipes_view;
	return true;
}

const struct view cores_view = {
	.name = "cores",
	.title = N_("Cores"),
	.help = N_("A single kernel's cores, slowest first: it takes as long as that one"),
	.needs = RECORDS_INSTRUCTIONS,
	.answers_from_other_records = true,
	.useful_records = { RECORDS_INSTRUCTIONS, RECORDS_METRICS, RECORDS_PIPELINE },
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "core duration_us of_mean_pct busiest busy_pct cycles idle kernel bar",
	.build = build_cores,
	.open_row = open_core,
	.suggests = { .timeline = true },
};
