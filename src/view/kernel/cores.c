/* A kernel's cores, and their pipes. */
#include "wording/cores.h"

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
		       .help = N_("Its duration against the mean of its kind; its cycles, if the busiest core has no "
				  "trace"),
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
};

static void add_core(struct table *table, const struct cores *cores, const struct core *core, bool timed)
{
	union cell *row = table_add_row(table);
	row[KERNEL].text = core->launch;
	row[CORE].text = core->name;
	row[KIND].text = core->kind;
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
		table->lead = "core cycles of_mean_pct busiest busy_pct duration_us kernel";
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
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "core duration_us of_mean_pct busiest busy_pct cycles kernel bar",
	.build = build_cores,
	.open_row = open_core,
	.suggests = { .timeline = true },
};

enum { KEY_KERNEL, KEY_PIPE, KEY_CORE, KEY_KIND };

static const struct column pipe_keys[] = {
	[KEY_KERNEL] = KERNEL_COLUMN,
	[KEY_PIPE] = PIPE_KEY_COLUMN,
	[KEY_CORE] = CORE_COLUMN,
	[KEY_KIND] = { .id = "kind",
		       .title = N_("Kind"),
		       .help = N_("Of core: cube or vector"),
		       .unit = UNIT_TEXT,
		       .key = true },
};

enum { PIPE_CYCLES, PIPE_SHARE, WORK, WAIT, PIPE_BUSY, PIPE_WAITING, PIPE_BAR };

static const struct column pipe_columns[] = {
	[PIPE_CYCLES] = { .id = "cycles",
			  .title = N_("Cycles"),
			  .help = N_("The sum over its instructions, waits included"),
			  .unit = UNIT_COUNT,
			  .largest_first = true },
	[PIPE_SHARE] = { .id = "share_pct",
			 .title = N_("Share%"),
			 .help = N_("Of all pipes' cycles"),
			 .unit = UNIT_PERCENT,
			 .largest_first = true },
	[WORK] = { .id = "work_cycles",
		   .title = N_("Working"),
		   .help = N_("Those not in flags and barriers"),
		   .unit = UNIT_COUNT,
		   .largest_first = true },
	[WAIT] = { .id = "wait_cycles",
		   .title = N_("In waits"),
		   .help = N_("Those in flags and barriers"),
		   .unit = UNIT_COUNT,
		   .largest_first = true },
	[PIPE_BUSY] = { .id = "busy_pct",
			.title = N_("Busy%"),
			.help = N_("The share of the duration in which it works, on the cores that have one"),
			.unit = UNIT_PERCENT,
			.largest_first = true },
	[PIPE_WAITING] = { .id = "waiting_pct",
			   .title = N_("Waiting%"),
			   .help = N_("The share in which it has a flag or barrier open"),
			   .unit = UNIT_PERCENT,
			   .largest_first = true },
	[PIPE_BAR] = { .id = "bar",
		       .title = "",
		       .help = N_("The busy share"),
		       .unit = UNIT_BAR,
		       .parts = { "busy_pct" } },
};

struct pipe_groups {
	struct grouping grouping;
	VECTOR(struct pipe_total) totals; /* by row */
	double all_cycles;
};

static void group_pipes(struct pipe_groups *groups, const struct cores *cores, struct text_pool *pool)
{
	struct grouping *grouping = &groups->grouping;

	/* Without the busiest core's times, the others' shares would pass for the kernel's. */
	bool of_whole_kernel = !grouping->test_count && !grouping_has_key(grouping, KEY_CORE);
	bool with_times = !of_whole_kernel || !isnan(slowest_core(cores)->duration);

	EACH(core, cores->list)
		EACH(pipe, core->pipes) {
			union cell keys[] = {
				[KEY_KERNEL].text = core->launch,
				[KEY_PIPE].text = intern(pool, pipe->name),
				[KEY_CORE].text = core->name,
				[KEY_KIND].text = core->kind,
			};
			if (!grouping_admits(grouping, keys))
				continue;

			size_t row = grouping_row(grouping, keys);
			if (!groups->totals.items || row == groups->totals.count)
				VECTOR_PUSH(groups->totals, (struct pipe_total){ 0 });

			pipe_total_add(&groups->totals.items[row], core, pipe, with_times);
			if (!isnan(pipe->cycles))
				groups->all_cycles += pipe->cycles;
		}
}

static void fill_pipe(union cell *row, const struct pipe_total *total, double all_cycles)
{
	row[PIPE_CYCLES].integer = rounded(total->cycles);
	row[PIPE_SHARE].real = 100 * total->cycles / all_cycles;
	row[WORK].integer = rounded(total->cycles - total->wait_cycles);
	row[WAIT].integer = rounded(total->wait_cycles);
	row[PIPE_BUSY].real = 100 * total->busy / total->duration;
	row[PIPE_WAITING].real = 100 * total->waiting / total->duration;
}

static void build_pipes(const struct request *request)
{
	struct pipe_groups groups = { .grouping = grouping_start(request) };
	const struct cores *cores = explained_cores(request->selection);
	if (cores)
		group_pipes(&groups, cores, request->context->dataset->pool);

	for (size_t row = 0; row < groups.totals.count; row++)
		fill_pipe(grouping_cells(&groups.grouping, row), &groups.totals.items[row], groups.all_cycles);

	grouping_finish(&groups.grouping, groups.all_cycles ? "-cycles" : "-busy_pct");
	free(groups.totals.items);
	analysis_release(cores);
}

static bool open_pipe(struct drill *drill)
{
	drill_into_keys(drill);
	drill->label = table_text_at(drill->table, drill->row, "pipe");
	drill->next.view = &instructions_view;

	/* Only a simulated pipe has instructions, and they cannot be filtered by the kind of core. */
	bool simulated = table_integer_at(drill->table, drill->row, "cycles") != NONE;
	return simulated && !list_has(query_keys(drill->from), "kind");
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
