/* A kernel's cores, and their pipes. */
#include "analysis/kernel/cores.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/kernel/kernel_columns.h"
#include "view/query.h"

enum { KERNEL, CORE, KIND, CYCLES, DURATION, RELATIVE, BUSIEST, BUSY, BAR };

static const struct column columns[] = {
	KERNEL_COLUMN,
	CORE_COLUMN,
	[KIND] = { "kind", N_("Kind"), N_("cube or vector"), UNIT_TEXT },
	[CYCLES] = { "cycles", N_("Cycles"),
		     N_("Simulated, the sum over its instructions, which overlap; on board, its own count"), UNIT_COUNT,
		     .largest_first = true },
	[DURATION] = { "duration_us", N_("Duration"),
		       N_("From its first instruction to its last; simulated, that needs its trace"), UNIT_TIME,
		       .largest_first = true },
	[RELATIVE] = { "of_mean_pct", N_("Of mean%"),
		       N_("Its duration against the mean of its kind; its cycles, if the busiest core has no trace"),
		       UNIT_PERCENT, .largest_first = true },
	[BUSIEST] = { "busiest", N_("Busiest"), N_("The pipe that works longest"), UNIT_TEXT },
	[BUSY] = { "busy_pct", N_("Busy%"), N_("That pipe's share of the duration, or else of the working cycles"),
		   UNIT_PERCENT, .largest_first = true },

	[BAR] = { "bar", "", N_("The duration"), UNIT_BAR, .parts = { "duration_us" } },
};

static void build(const struct request *request)
{
	struct cores cores = { 0 };
	bool timed = cores_collect(&cores, request->selection) && !isnan(slowest_core(&cores)->duration);
	EACH(core, cores.list) {
		const struct pipe_use *busiest = busiest_pipe(core, NULL, NULL);
		union cell *row = table_add_row(request->table);
		row[KERNEL].text = core->run;
		row[CORE].text = core->name;
		row[KIND].text = core->kind;
		row[CYCLES].integer = rounded(core->cycles);
		row[DURATION].integer = rounded(core->duration);
		row[RELATIVE].real = 100 * (timed ? core->duration : core->cycles) / mean_of_like(&cores, core, timed);
		row[BUSIEST].text = busiest ? busiest->name : NULL;
		row[BUSY].real = busiest ? 100 * pipe_share(core, busiest) : NAN;
	}
	if (!timed)
		request->table->lead = "core cycles of_mean_pct busiest busy_pct duration_us kernel";
	table_sort(request->table, timed ? "-duration_us" : "-cycles");
	cores_free(&cores);
}

static bool open_core(struct drill *drill)
{
	drill_into(drill, "kernel");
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
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "core duration_us of_mean_pct busiest busy_pct cycles kernel bar",
	.build = build,
	.open_row = open_core,
	.suggests = { .timeline = true },
};

static const struct column pipe_keys[] = { KERNEL_COLUMN,
					   PIPE_KEY_COLUMN,
					   CORE_COLUMN,
					   { "kind", N_("Kind"), N_("Of core: cube or vector"), UNIT_TEXT,
					     .key = true } };

enum { PIPE_CYCLES, PIPE_SHARE, WORK, WAIT, PIPE_BUSY, PIPE_WAITING, PIPE_BAR };

static const struct column pipe_columns[] = {
	[PIPE_CYCLES] = { "cycles", N_("Cycles"), N_("The sum over its instructions, waits included"), UNIT_COUNT,
			  .largest_first = true },
	[PIPE_SHARE] = { "share_pct", N_("Share%"), N_("Of all pipes' cycles"), UNIT_PERCENT, .largest_first = true },
	[WORK] = { "work_cycles", N_("Working"), N_("Those not in flags and barriers"), UNIT_COUNT,
		   .largest_first = true },
	[WAIT] = { "wait_cycles", N_("In waits"), N_("Those in flags and barriers"), UNIT_COUNT,
		   .largest_first = true },
	[PIPE_BUSY] = { "busy_pct", N_("Busy%"),
			N_("The share of the duration in which it works, on the cores that have one"), UNIT_PERCENT,
			.largest_first = true },
	[PIPE_WAITING] = { "waiting_pct", N_("Waiting%"), N_("The share in which it has a flag or barrier open"),
			   UNIT_PERCENT, .largest_first = true },
	[PIPE_BAR] = { "bar", "", N_("The busy share"), UNIT_BAR, .parts = { "busy_pct" } },
};

struct sum {
	double cycles, wait_cycles, busy, waiting, duration;
};

static void build_pipes(const struct request *request)
{
	struct cores cores = { 0 };
	struct grouping grouping = grouping_start(request);
	VECTOR(struct sum) sums = { 0 };
	double all = 0;
	bool timed = cores_collect(&cores, request->selection) && !isnan(slowest_core(&cores)->duration);
	EACH(core, cores.list)
		EACH(pipe, core->pipes) {
			union cell keys[] = { { core->run },
					      { intern(request->context->dataset->pool, pipe->name) },
					      { core->name },
					      { core->kind } };
			if (!grouping_admits(&grouping, keys))
				continue;
			size_t row = grouping_row(&grouping, keys);
			if (!sums.items || row == sums.count)
				VECTOR_PUSH(sums, (struct sum){ 0 });
			struct sum *sum = &sums.items[row];
			sum->cycles += pipe->cycles;
			sum->wait_cycles += pipe->wait_cycles;
			/* Without the busiest core, the others' shares would pass for the kernel's. */
			if (!isnan(core->duration) &&
			    (timed || grouping.test_count || grouping.places[2] != NO_COLUMN)) {
				sum->busy += pipe->busy;
				sum->waiting += pipe->waiting;
				sum->duration += core->duration;
			}
			all += isnan(pipe->cycles) ? 0 : pipe->cycles;
		}
	for (size_t i = 0; i < sums.count; i++) {
		union cell *row = grouping_cells(&grouping, i);
		const struct sum *sum = &sums.items[i];
		row[PIPE_CYCLES].integer = rounded(sum->cycles);
		row[PIPE_SHARE].real = 100 * sum->cycles / all;
		row[WORK].integer = rounded(sum->cycles - sum->wait_cycles);
		row[WAIT].integer = rounded(sum->wait_cycles);
		row[PIPE_BUSY].real = 100 * sum->busy / sum->duration;
		row[PIPE_WAITING].real = 100 * sum->waiting / sum->duration;
	}
	grouping_finish(&grouping, all ? "-cycles" : "-busy_pct");
	free(sums.items);
	cores_free(&cores);
}

static bool open_pipe(struct drill *drill)
{
	drill_into_keys(drill);
	drill->label = table_text_at(drill->table, drill->row, "pipe");
	drill->next.view = &instructions_view;
	return table_integer_at(drill->table, drill->row, "cycles") != NONE &&
	       !list_has(query_keys(drill->from), "kind");
}

const struct view pipes_view = {
	.name = "pipes",
	.title = N_("Pipes"),
	.help = N_("A kernel's pipes over all its cores: cycles, waits told from work, and the busy share"),
	.needs = RECORDS_INSTRUCTIONS,
	.answers_from_other_records = true,
	.columns = pipe_columns,
	.column_count = COUNT_OF(pipe_columns),
	.lead = "cycles share_pct work_cycles wait_cycles busy_pct bar",
	.keys = pipe_keys,
	.key_count = COUNT_OF(pipe_keys),
	.default_keys = "pipe,kernel",
	.filters_before_grouping = true,
	.build = build_pipes,
	.open_row = open_pipe,
};
