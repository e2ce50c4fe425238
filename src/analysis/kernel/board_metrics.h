/* The metrics of an on-board run, by block and over all blocks. The caller frees the items of each list. */
#pragma once

#include "analysis/kernel/cores.h"
#include "records/opprof.h"

/* The metrics of RECORDS_METRICS or RECORDS_REMARKS. The `run` of each is its launch_name. */
metrics_vector collect_metrics(struct selection *selection, enum record_kind kind);

/* Leaves out those of cores that do no work. */
void drop_idle_blocks(metrics_vector *metrics, const struct cores *cores, struct text_pool *pool);

/* The interned name of the core of a metric that has a sub-block. */
const char *core_of_metric(const struct metric *metric, struct text_pool *pool);

/* Its name without "aic_" or "aiv_". */
const char *bare_metric_name(const struct metric *metric);

/* Whether it is from PipeUtilization.csv. */
bool is_pipe_metric(const struct metric *metric);

/* One sub-core of one block. */
struct sub_block {
	const char *launch, *operator_name, *name;
	int64_t block;
	int64_t time; /* ns, or NONE */
	VECTOR(const struct metric *) metrics; /* of several with one name, the last is the one that counts */
};

typedef VECTOR(struct sub_block) sub_block_list;

/* They point into the metrics. */
sub_block_list sub_blocks_of(const metrics_vector *metrics);
void sub_blocks_free(sub_block_list *sub_blocks);

/* One metric over the blocks of a launch. One of the whole kernel has only a mean or a text. */
struct metric_summary {
	const char *launch, *table, *name, *text;
	double mean, least, most;
	int64_t blocks; /* how many have it */
};

typedef VECTOR(struct metric_summary) metric_summary_list;

/* Those of the whole kernel come first, and then those of the pipes. */
metric_summary_list summarise_metrics(const metrics_vector *metrics);
