#include "analysis/kernel/board_metrics.h"

#include <math.h>

#include "analysis/kernel/names.h"
#include "base/number.h"
#include "base/text.h"

struct metric_collection {
	const struct selection *selection;
	metrics_vector metrics;
};

static void collect_capture(void *context, const struct capture *capture, const struct records *records)
{
	struct metric_collection *collection = context;
	const char *run = NULL;
	const char *launch = NULL;
	bool wanted = false;

	EACH(metric, metrics_in(records)) {
		if (metric->run != run) {
			run = metric->run;
			launch = launch_name(collection->selection, capture, run);
			wanted = launch_in_scope(collection->selection, capture, run);
		}
		if (!wanted)
			continue;

		struct metric named = *metric;
		named.run = launch;
		VECTOR_PUSH(collection->metrics, named);
	}
}

metrics_vector collect_metrics(struct selection *selection, enum record_kind kind)
{
	struct metric_collection collection = { .selection = selection };
	selection_visit(selection, kind, collect_capture, &collection);
	return collection.metrics;
}

const char *core_of_metric(const struct metric *metric, struct text_pool *pool)
{
	return intern_format(pool, "block%" PRId64 ".%s", metric->block, metric->sub_block);
}

const char *bare_metric_name(const struct metric *metric)
{
	bool has_prefix = starts_with(metric->name, "aic_") || starts_with(metric->name, "aiv_");
	return has_prefix ? metric->name + strlen("aic_") : metric->name;
}

bool is_pipe_metric(const struct metric *metric)
{
	return text_equal(metric->table, "PipeUtilization");
}

static void add_to_sub_block(sub_block_list *sub_blocks, struct dictionary *numbers, const struct metric *metric)
{
	int64_t key[] = { (intptr_t)metric->run, metric->block, (intptr_t)metric->sub_block };
	struct sub_block first = {
		.launch = metric->run, .name = metric->sub_block, .block = metric->block, .time = NONE
	};
	size_t number = NUMBER_FOR(numbers, key, sizeof(key), *sub_blocks, first);

	struct sub_block *sub_block = &sub_blocks->items[number];
	VECTOR_PUSH(sub_block->metrics, metric);

	const char *time_metric = starts_with(metric->sub_block, "cube") ? "aic_time(us)" : "aiv_time(us)";
	if (text_equal(metric->name, time_metric))
		sub_block->time = rounded(metric->value * 1e3);
}

static void name_operators(sub_block_list *sub_blocks, const metrics_vector *metrics)
{
	struct dictionary launches = { 0 };
	const char **operators = allocate(metrics->count, sizeof(*operators));

	EACH(metric, *metrics)
		if (text_equal(metric->name, "Op Name"))
			operators[dictionary_add(&launches, &metric->run, sizeof(metric->run))] = metric->text;

	EACH(sub_block, *sub_blocks) {
		size_t number = dictionary_find(&launches, &sub_block->launch, sizeof(sub_block->launch));
		if (number != NOT_FOUND)
			sub_block->operator_name = operators[number];
	}

	dictionary_free(&launches);
	free(operators);
}

sub_block_list sub_blocks_of(const metrics_vector *metrics)
{
	sub_block_list sub_blocks = { 0 };
	struct dictionary numbers = { 0 };

	/* Each file is from a separate run, so where several have a metric, the pipes' is the one that counts. */
	EACH(metric, *metrics)
		if (metric->sub_block && !is_pipe_metric(metric))
			add_to_sub_block(&sub_blocks, &numbers, metric);
	EACH(metric, *metrics)
		if (metric->sub_block && is_pipe_metric(metric))
			add_to_sub_block(&sub_blocks, &numbers, metric);

	name_operators(&sub_blocks, metrics);
	dictionary_free(&numbers);
	return sub_blocks;
}

void sub_blocks_free(sub_block_list *sub_blocks)
{
	EACH(sub_block, *sub_blocks)
		free(sub_block->metrics.items);
	free(sub_blocks->items);
}

static void add_to_summary(metric_summary_list *summaries, struct dictionary *numbers, const struct metric *metric)
{
	const char *key[] = { metric->run, metric->table, metric->name };
	struct metric_summary first = {
		.launch = metric->run,
		.table = metric->table,
		.name = metric->name,
		.least = NAN,
		.most = NAN,
	};
	size_t number = NUMBER_FOR(numbers, key, sizeof(key), *summaries, first);

	struct metric_summary *summary = &summaries->items[number];
	summary->text = metric->text;
	if (summary->blocks)
		summary->mean += (metric->value - summary->mean) / (double)(summary->blocks + 1);
	else
		summary->mean = metric->value;

	if (metric->block != NONE) {
		summary->least = fmin(summary->least, metric->value);
		summary->most = fmax(summary->most, metric->value);
		summary->blocks++;
	}
}

void drop_idle_blocks(metrics_vector *metrics, const struct cores *cores, struct text_pool *pool)
{
	struct dictionary idle = { 0 };
	EACH(core, cores->list) {
		const char *key[] = { core->launch, core->name };
		if (core->idle)
			dictionary_add(&idle, key, sizeof(key));
	}

	size_t kept = 0;
	EACH(metric, *metrics) {
		const char *key[] = { metric->run, metric->sub_block ? core_of_metric(metric, pool) : NULL };
		if (dictionary_find(&idle, key, sizeof(key)) == NOT_FOUND)
			metrics->items[kept++] = *metric;
	}

	metrics->count = kept;
	dictionary_free(&idle);
}

metric_summary_list summarise_metrics(const metrics_vector *metrics)
{
	metric_summary_list summaries = { 0 };
	struct dictionary numbers = { 0 };

	EACH(metric, *metrics)
		if (metric->block == NONE)
			add_to_summary(&summaries, &numbers, metric);
	EACH(metric, *metrics)
		if (metric->block != NONE && is_pipe_metric(metric))
			add_to_summary(&summaries, &numbers, metric);
	EACH(metric, *metrics)
		if (metric->block != NONE && !is_pipe_metric(metric))
			add_to_summary(&summaries, &numbers, metric);

	dictionary_free(&numbers);
	return summaries;
}
