/* A kernel's pipes, over its cores. */
#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/kernel/kernel_columns.h"
#include "view/query.h"
#include "wording/cores.h"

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

enum { PIPE_CYCLES, PIPE_SHARE, WORK, WAIT, PIPE_BUSY, PIPE_WAITING, PIPE_WORKING, PIPE_TIME, PIPE_BAR };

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
			.help = N_("The share of the duration in which it works, on the working cores of the limiting "
				   "kind"),
			.unit = UNIT_PERCENT,
			.largest_first = true },
	[PIPE_WAITING] = { .id = "waiting_pct",
			   .title = N_("Waiting%"),
			   .help = N_("The share in which it has a flag or barrier open"),
			   .unit = UNIT_PERCENT,
			   .largest_first = true },
	[PIPE_WORKING] = { .id = "working_pct",
			   .title = N_("Works%"),
			   .help = N_("What the verdict goes by: the busy share, or without times its share of those "
				      "cores' "
				      "working cycles"),
			   .unit = UNIT_PERCENT,
			   .largest_first = true },
	[PIPE_TIME] = { .id = "busy_us",
			.title = N_("Busy"),
			.help = N_("How long it works on the mean of those cores"),
			.unit = UNIT_TIME,
			.largest_first = true },
	[PIPE_BAR] = { .id = "bar",
		       .title = "",
		       .help = N_("The busy share"),
		       .unit = UNIT_BAR,
		       .parts = { "working_pct" } },
};

/* How much a core says of the kernel. A row's shares are of those among its cores that say most. */
enum relevance { CORE_IS_IDLE, CORE_WORKS, CORE_LIMITS };

/* The sums over the pipes that shares are of. Times are ns. */
struct pipe_shares {
	double working_cycles, cycles_of_cores;
	double busy, waiting, duration, timed_cores;
};

/* The sum over several pipes, of one core or many. It starts zeroed. */
struct pipe_total {
	double cycles, wait_cycles;
	enum relevance relevance;
	struct pipe_shares shares;
};

struct pipe_groups {
	struct grouping grouping;
	VECTOR(struct pipe_total) totals; /* by row */
	double all_cycles;
	const struct core *only_core; /* that the filters admit; NULL if there are several */
	size_t core_count;
};

static enum relevance relevance_of(const struct cores *cores, const struct core *core)
{
	if (core->idle)
		return CORE_IS_IDLE;

	return text_equal(core->kind, limiting_core(cores, core->launch)->kind) ? CORE_LIMITS : CORE_WORKS;
}

static void add_pipe(struct pipe_total *total, const struct core *core, const struct pipe_use *pipe,
		     enum relevance relevance, bool with_times)
{
	total->cycles += pipe->cycles;
	total->wait_cycles += pipe->wait_cycles;
	if (relevance < total->relevance)
		return;
	if (relevance > total->relevance)
		total->shares = (struct pipe_shares){ 0 };
	total->relevance = relevance;

	struct pipe_shares *shares = &total->shares;
	shares->working_cycles += pipe->cycles - pipe->wait_cycles;
	shares->cycles_of_cores += working_cycles(core);
	if (!with_times || isnan(core->duration))
		return;

	shares->busy += pipe->busy;
	shares->waiting += pipe->waiting;
	shares->duration += core->duration;
	shares->timed_cores++;
}

static void group_core(struct pipe_groups *groups, const struct cores *cores, const struct core *core,
		       struct text_pool *pool)
{
	struct grouping *grouping = &groups->grouping;
	enum relevance relevance = relevance_of(cores, core);

	/* Without the busiest core's times, the others' shares would pass for the kernel's. */
	bool of_whole_kernel = !grouping->test_count && !grouping_has_key(grouping, KEY_CORE);
	bool with_times = !of_whole_kernel || !isnan(limiting_core(cores, core->launch)->duration);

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

		add_pipe(&groups->totals.items[row], core, pipe, relevance, with_times);
		if (!isnan(pipe->cycles))
			groups->all_cycles += pipe->cycles;
		if (groups->only_core != core)
			groups->core_count++;
		groups->only_core = core;
	}
}

static void fill_pipe(union cell *row, const struct pipe_total *total, double all_cycles, bool for_idle_cores)
{
	row[PIPE_CYCLES].integer = rounded(total->cycles);
	row[PIPE_SHARE].real = 100 * total->cycles / all_cycles;
	row[WORK].integer = rounded(total->cycles - total->wait_cycles);
	row[WAIT].integer = rounded(total->wait_cycles);
	if (total->relevance == CORE_IS_IDLE && !for_idle_cores)
		return;

	const struct pipe_shares *shares = &total->shares;
	row[PIPE_BUSY].real = 100 * shares->busy / shares->duration;
	row[PIPE_WAITING].real = 100 * shares->waiting / shares->duration;
	row[PIPE_TIME].integer = rounded(shares->busy / shares->timed_cores);

	bool timed = shares->duration > 0;
	row[PIPE_WORKING].real = timed ? row[PIPE_BUSY].real : 100 * shares->working_cycles / shares->cycles_of_cores;
}

static const char *caption_of(struct table *table, const struct cores *cores, const struct pipe_groups *groups)
{
	const struct core *core = groups->core_count == 1 ? groups->only_core : NULL;
	bool of_whole_kernel = !groups->grouping.test_count && !grouping_has_key(&groups->grouping, KEY_CORE) &&
			       !grouping_has_key(&groups->grouping, KEY_KIND);

	struct buffer text = { 0 };
	if (!core && of_whole_kernel) {
		core = limiting_core(cores, slowest_core(cores)->launch);
		buffer_format(&text, _("Shares are of %s."), working_cores_text(table, core));
	}

	if (core && !isnan(core->overlap)) {
		start_sentence(&text);
		buffer_format(&text, _("Transfers and computing overlap for %s of %s."),
			      duration_text(table, rounded(core->overlap)),
			      duration_text(table, rounded(core->duration)));
	}
	return table_take_text(table, &text);
}

static void build_pipes(const struct request *request)
{
	struct pipe_groups groups = { .grouping = grouping_start(request) };
	const struct cores *cores = explained_cores(request->selection);
	if (cores) {
		EACH(core, cores->list)
			group_core(&groups, cores, core, request->context->dataset->pool);
		request->table->caption = caption_of(request->table, cores, &groups);
	}

	bool by_core = groups.core_count == 1 || grouping_has_key(&groups.grouping, KEY_CORE) ||
		       grouping_has_key(&groups.grouping, KEY_KIND);
	for (size_t row = 0; row < groups.totals.count; row++)
		fill_pipe(grouping_cells(&groups.grouping, row), &groups.totals.items[row], groups.all_cycles, by_core);

	grouping_finish(&groups.grouping, "-working_pct");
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
	.useful_records = { RECORDS_INSTRUCTIONS, RECORDS_METRICS, RECORDS_PIPELINE },
	.columns = pipe_columns,
	.column_count = COUNT_OF(pipe_columns),
	.lead = "working_pct bar busy_us waiting_pct cycles share_pct work_cycles wait_cycles",
	.keys = pipe_keys,
	.key_count = COUNT_OF(pipe_keys),
	.default_keys = "pipe,kernel",
	.filters_before_grouping = true,
	.build = build_pipes,
	.open_row = open_pipe,
};
