/* The metrics of an on-board run, by block and over all blocks. The caller frees the items of each list. */
#pragma once

#include "model/selection.h"
#include "records/opprof.h"

/* The metrics of all the captures. The `run` of each is its launch_name. */
metrics_vector collect_metrics(struct selection *selection);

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
