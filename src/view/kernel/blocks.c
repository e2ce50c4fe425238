/* An on-board run: each block's metrics, and each metric over the blocks. */
#include "analysis/kernel/board_metrics.h"
#include "base/text.h"
#include "view/kernel/kernel_columns.h"
#include "view/query.h"

enum { KERNEL, BLOCK, SUB_BLOCK, TIME, LAUNCH, FIRST_METRIC };

static const struct column columns[] = {
	[KERNEL] = { .id = "kernel",
		     .title = N_("Kernel"),
		     .help = N_("The operator's name"),
		     .unit = UNIT_TEXT,
		     .key = true },
	[BLOCK] = { .id = "block", .title = N_("Block"), .help = N_("Its number"), .unit = UNIT_ID, .key = true },
	[SUB_BLOCK] = { .id = "sub_block",
			.title = N_("Sub-core"),
			.help = N_("cube0, vector0 or vector1"),
			.unit = UNIT_TEXT,
			.key = true },
	[TIME] = { .id = "time_us",
		   .title = NC_("length", "Time"),
		   .help = N_("Blocks run side by side, so their times are not to be added. The metrics follow, by "
			      "their names "
			      "in the files"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[LAUNCH] = { .id = "launch",
		     .title = N_("Launch"),
		     .help = N_("Its directory, where the input has several"),
		     .unit = UNIT_PATH,
		     .key = true },
};

/* The metrics of the chosen table come first, and by default the pipes' ratios. */
static bool comes_first(const struct metric *metric, const char *chosen_table)
{
	if (!chosen_table)
		return is_pipe_metric(metric) && ends_with(metric->name, "_ratio");

	/* Every table repeats the core's time and cycles. */
	return text_equal(metric->table, chosen_table) && !contains_any(metric->name, "c_time v_time total_cycles");
}

static void choose_lead(struct table *table, const metrics_vector *metrics, const char *chosen_table)
{
	struct buffer lead = { 0 };
	struct dictionary listed = { 0 };

	buffer_add(&lead, "block sub_block time_us");
	EACH(metric, *metrics)
		if (comes_first(metric, chosen_table) &&
		    dictionary_add_new(&listed, &metric->name, sizeof(metric->name)))
			buffer_format(&lead, " %s", metric->name);

	table->lead = table_take_text(table, &lead);
	dictionary_free(&listed);
}

/* Adds a column for each metric that a block has, and numbers their names in that order. */
static void add_metric_columns(struct table *table, const metrics_vector *metrics, struct dictionary *names)
{
	EACH(metric, *metrics) {
		if (!metric->sub_block || !dictionary_add_new(names, &metric->name, sizeof(metric->name)))
			continue;

		struct column column = {
			.id = metric->name,
			.title = metric->name,
			.help = metric->table,
			.unit = UNIT_REAL,
			.largest_first = true,
		};
		table_add_columns(table, &column, 1);
	}
}

static void add_sub_block(struct table *table, const struct sub_block *sub_block, const struct dictionary *names)
{
	union cell *row = table_add_row(table);
	row[KERNEL].text = sub_block->operator_name;
	row[BLOCK].integer = sub_block->block;
	row[SUB_BLOCK].text = sub_block->name;
	row[TIME].integer = sub_block->time;
	row[LAUNCH].text = sub_block->launch;

	EACH(each, sub_block->metrics) {
		const struct metric *metric = *each;
		size_t number = dictionary_find(names, &metric->name, sizeof(metric->name));
		row[FIRST_METRIC + number].real = metric->value;
	}
}

static void build_blocks(const struct request *request)
{
	struct table *table = request->table;
	metrics_vector metrics = collect_metrics(request->selection, RECORDS_METRICS);
	sub_block_list sub_blocks = sub_blocks_of(&metrics);

	struct dictionary names = { 0 };
	add_metric_columns(table, &metrics, &names);
	choose_lead(table, &metrics, request->query->subject.name);

	EACH(sub_block, sub_blocks)
		add_sub_block(table, sub_block, &names);
	table_sort(table, "-time_us");

	dictionary_free(&names);
	sub_blocks_free(&sub_blocks);
	free(metrics.items);
}

const struct view blocks_view = {
	.name = "blocks",
	.title = N_("Blocks"),
	.help = N_("Each block and sub-core of an on-board run with all its metrics; those of the table that --item "
		   "names come first"),
	.needs = RECORDS_METRICS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.build = build_blocks,
	.parse_subject = parse_name_subject,
};

enum { METRIC_KERNEL, TABLE, NAME, MEAN, LEAST, MOST, COUNT, TEXT };

static const struct column metric_columns[] = {
	KERNEL_COLUMN,
	[TABLE] = { .id = "table",
		    .title = N_("Table"),
		    .help = N_("OpBasicInfo, PipeUtilization, ArithmeticUtilization, Memory, MemoryL0, MemoryUB, "
			       "L2Cache or "
			       "ResourceConflictRatio"),
		    .unit = UNIT_TEXT,
		    .key = true },
	[NAME] = { .id = "name",
		   .title = N_("Metric"),
		   .help = N_("As the file names it"),
		   .unit = UNIT_TEXT,
		   .key = true },
	[MEAN] = { .id = "mean",
		   .title = N_("Mean"),
		   .help = N_("Over the working blocks and sub-cores that have it"),
		   .unit = UNIT_REAL,
		   .mixed = true,
		   .largest_first = true },
	[LEAST] = { .id = "min", .title = N_("Min"), .help = N_("The least"), .unit = UNIT_REAL },
	[MOST] = { .id = "max", .title = N_("Max"), .help = N_("The most"), .unit = UNIT_REAL, .largest_first = true },
	[COUNT] = { .id = "blocks",
		    .title = N_("Blocks"),
		    .help = N_("How many have it"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[TEXT] = { .id = "text",
		   .title = N_("Text"),
		   .help = N_("Of basic information that is no number"),
		   .unit = UNIT_TEXT },
};

static void build_metrics(const struct request *request)
{
	metrics_vector metrics = collect_metrics(request->selection, RECORDS_METRICS);
	size_t all_count = metrics.count;
	const struct cores *cores = cores_of(request->selection);
	drop_idle_blocks(&metrics, cores, request->context->dataset->pool);
	analysis_release(cores);

	if (metrics.count < all_count)
		request->table->caption = _("Cores that do no work are left out; the view blocks has them.");

	metric_summary_list summaries = summarise_metrics(&metrics);

	EACH(summary, summaries) {
		union cell *row = table_add_row(request->table);
		row[METRIC_KERNEL].text = summary->launch;
		row[TABLE].text = summary->table;
		row[NAME].text = summary->name;
		row[TEXT].text = summary->text;
		row[MEAN].real = summary->mean;
		row[LEAST].real = summary->least;
		row[MOST].real = summary->most;
		row[COUNT].integer = summary->blocks ? summary->blocks : NONE;
	}

	free(summaries.items);
	free(metrics.items);
}

static bool open_metric(struct drill *drill)
{
	drill->next.view = &blocks_view;
	drill->label = table_text_at(drill->table, drill->row, "table");
	drill->next.subject = subject_named(drill->label);

	const char *launch = table_text_at(drill->table, drill->row, "kernel");
	if (launch) {
		struct condition of_launch = { .column = "launch", .relation = RELATION_EQUAL, .value = launch };
		conditions_add(&drill->next.filters, of_launch);
	}
	return true;
}

const struct view metrics_view = {
	.name = "metrics",
	.title = N_("Metrics"),
	.help = N_("An on-board run's basic information, and its pipe, arithmetic, memory, L2 cache and conflict "
		   "tables over all blocks"),
	.needs = RECORDS_METRICS,
	.columns = metric_columns,
	.column_count = COUNT_OF(metric_columns),
	.lead = "name text mean min max table kernel",
	.build = build_metrics,
	.open_row = open_metric,
};
