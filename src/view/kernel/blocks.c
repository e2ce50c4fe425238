/* An on-board run: each block's metrics, and each metric over the blocks. */
#include <math.h>

#include "analysis/kernel/cores.h"
#include "base/number.h"
#include "base/text.h"
#include "records/opprof.h"
#include "view/kernel/kernel_columns.h"
#include "view/query.h"

enum { KERNEL, BLOCK, SUB_BLOCK, TIME, LAUNCH, FIXED };

static const struct column columns[] = {
	[KERNEL] = { "kernel", N_("Kernel"), N_("The operator's name"), UNIT_TEXT, .key = true },
	[BLOCK] = { "block", N_("Block"), N_("Its number"), UNIT_ID, .key = true },
	[SUB_BLOCK] = { "sub_block", N_("Sub-core"), N_("cube0, vector0 or vector1"), UNIT_TEXT, .key = true },
	[TIME] = { "time_us", NC_("length", "Time"),
		   N_("Blocks run side by side, so their times are not to be added. The metrics follow, by their names "
		      "in the files"),
		   UNIT_TIME, .largest_first = true },
	[LAUNCH] = { "launch", N_("Launch"), N_("Its directory, where the input has several"), UNIT_PATH, .key = true },
};

struct gathered {
	const struct request *request;
	VECTOR(struct metric) list; /* with their launches' full names */
};

static void gather(void *context, const struct capture *capture, const struct records *records)
{
	struct gathered *gathered = context;
	const char *launch = NULL, *name = NULL;
	EACH(metric, metrics_in(records)) {
		name = metric->run == launch ? name :
					       run_name(gathered->request->selection, capture, launch = metric->run);
		VECTOR_PUSH(gathered->list, *metric);
		gathered->list.items[gathered->list.count - 1].run = name;
	}
}

/* The table that the subject names comes first, and by default the pipes' ratios. */
static void add_metric_columns(struct table *table, const struct gathered *gathered, struct dictionary *names)
{
	const char *chosen_table = gathered->request->query->subject.name;
	struct buffer lead = { 0 };
	struct dictionary led = { 0 };
	buffer_add(&lead, "block sub_block time_us");
	EACH(metric, gathered->list) {
		if (metric->sub_block && dictionary_add_new(names, &metric->name, sizeof(metric->name)))
			table_add_columns(table,
					  &(struct column){ metric->name, metric->name, metric->table, UNIT_REAL,
							    .largest_first = true },
					  1);
		bool wanted = chosen_table ?
				      text_equal(metric->table, chosen_table) &&
					      !contains_any(metric->name, "c_time v_time total_cycles") :
				      text_equal(metric->table, "PipeUtilization") && ends_with(metric->name, "_ratio");
		if (wanted && dictionary_add_new(&led, &metric->name, sizeof(metric->name)))
			buffer_format(&lead, " %s", metric->name);
	}
	table->lead = table_text(table, lead.bytes);
	dictionary_free(&led);
	buffer_free(&lead);
}

static void build_blocks(const struct request *request)
{
	struct table *table = request->table;
	struct gathered gathered = { request };
	struct dictionary names = { 0 }, rows = { 0 }, launches = { 0 };
	selection_visit(request->selection, RECORDS_METRICS, gather, &gathered);
	add_metric_columns(table, &gathered, &names);
	const char **operators = allocate(gathered.list.count, sizeof(*operators));
	EACH(metric, gathered.list)
		if (text_equal(metric->name, "Op Name"))
			operators[dictionary_add(&launches, &metric->run, sizeof(metric->run))] = metric->text;
	/* Each file is a run of its own, so where several have a metric, the pipes' is the one that counts. */
	for (int pipes = 0; pipes < 2; pipes++)
		EACH(metric, gathered.list) {
			if (!metric->sub_block || pipes != text_equal(metric->table, "PipeUtilization"))
				continue;
			size_t number = dictionary_add(
				&rows, (int64_t[]){ (intptr_t)metric->run, metric->block, (intptr_t)metric->sub_block },
				3 * sizeof(int64_t));
			union cell *row = number == table->row_count ? table_add_row(table) : table_row(table, number);
			row[KERNEL].text = operators[dictionary_add(&launches, &metric->run, sizeof(metric->run))];
			row[BLOCK].integer = metric->block;
			row[SUB_BLOCK].text = metric->sub_block;
			row[LAUNCH].text = metric->run;
			row[FIXED + dictionary_find(&names, &metric->name, sizeof(metric->name))].real = metric->value;
			if (text_equal(metric->name,
				       starts_with(metric->sub_block, "cube") ? "aic_time(us)" : "aiv_time(us)"))
				row[TIME].integer = rounded(metric->value * 1e3);
		}
	table_sort(table, "-time_us");
	dictionary_free(&names);
	dictionary_free(&rows);
	dictionary_free(&launches);
	free(operators);
	free(gathered.list.items);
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
	[TABLE] = { "table", N_("Table"),
		    N_("OpBasicInfo, PipeUtilization, ArithmeticUtilization, Memory, MemoryL0, MemoryUB, L2Cache or "
		       "ResourceConflictRatio"),
		    UNIT_TEXT, .key = true },
	[NAME] = { "name", N_("Metric"), N_("As the file names it"), UNIT_TEXT, .key = true },
	[MEAN] = { "mean", N_("Mean"), N_("Over the blocks and sub-cores that have it"), UNIT_REAL, .mixed = true,
		   .largest_first = true },
	[LEAST] = { "min", N_("Min"), N_("The least"), UNIT_REAL },
	[MOST] = { "max", N_("Max"), N_("The most"), UNIT_REAL, .largest_first = true },
	[COUNT] = { "blocks", N_("Blocks"), N_("How many have it"), UNIT_COUNT, .largest_first = true },
	[TEXT] = { "text", N_("Text"), N_("Of basic information that is no number"), UNIT_TEXT },
};

static void build_metrics(const struct request *request)
{
	struct table *table = request->table;
	struct gathered gathered = { request };
	struct dictionary rows = { 0 };
	selection_visit(request->selection, RECORDS_METRICS, gather, &gathered);
	for (int turn = 0; turn < 3; turn++)
		EACH(metric, gathered.list) {
			if (turn != (metric->block == NONE ? 0 : text_equal(metric->table, "PipeUtilization") ? 1 : 2))
				continue;
			size_t number =
				dictionary_add(&rows, (const char *[]){ metric->run, metric->table, metric->name },
					       3 * sizeof(char *));
			union cell *row = number == table->row_count ? table_add_row(table) : table_row(table, number);
			int64_t count = MAX(row[COUNT].integer, 0) + 1;
			row[METRIC_KERNEL].text = metric->run;
			row[TABLE].text = metric->table;
			row[NAME].text = metric->name;
			row[TEXT].text = metric->text;
			row[MEAN].real = count > 1 ? row[MEAN].real + (metric->value - row[MEAN].real) / (double)count :
						     metric->value;
			if (metric->block == NONE)
				continue;
			row[LEAST].real = fmin(row[LEAST].real, metric->value);
			row[MOST].real = fmax(row[MOST].real, metric->value);
			row[COUNT].integer = count;
		}
	dictionary_free(&rows);
	free(gathered.list.items);
}

static bool open_metric(struct drill *drill)
{
	const char *kernel = table_text_at(drill->table, drill->row, "kernel");
	drill->next.view = &blocks_view;
	drill->label = table_text_at(drill->table, drill->row, "table");
	drill->next.subject = subject_named(drill->label);
	if (kernel)
		conditions_add(&drill->next.filters, (struct condition){ "launch", RELATION_EQUAL, kernel });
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
