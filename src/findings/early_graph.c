#include "findings/early_graph.h"

#include "analysis/host/idlest_captures.h"
#include "wording/replay.h"

/* Less than this is read before a thread would pay. */
#define LEAST_HOST_BYTES (8 * MIB)

static void *build_graph(void *argument)
{
	struct early_graph *early = argument;

	selection_visit(&early->readers, RECORDS_SPANS, NULL, NULL);
	early->graph = graph_or_refusal(&early->fork, (struct graph_options){ 0 });
	return NULL;
}

static void await_host_calls(const struct early_graph *early, int change)
{
	EACH(capture, early->readers.captures)
		dataset_await(early->readers.dataset, *capture, RECORDS_SPANS, change);
}

void early_graph_start(struct early_graph *early, const struct selection *selection, bool may_read_now)
{
	*early = (struct early_graph){ .fork = selection_fork(selection), .readers = selection_fork(selection) };

	bool is_worth_it = host_call_bytes(selection) >= LEAST_HOST_BYTES && host_calls_fit(selection);
	if (may_read_now && is_worth_it)
		selection_keep_newest(&early->readers, RECORDS_SPANS);
	else
		early->readers.captures.count = 0;

	/* What a trace has beside the host's calls then comes from the same scan, whichever thread asks first. */
	await_host_calls(early, +1);
	if (early->readers.captures.count && share_of_threads(selection->dataset->options.input.threads) > 1)
		early->started = thread_start(&early->thread, build_graph, early);
}

const struct graph *early_graph_wait(struct early_graph *early)
{
	if (early->started)
		pthread_join(early->thread, NULL);
	else
		early->graph = graph_or_refusal(&early->fork, (struct graph_options){ 0 });

	early->started = false;
	return early->graph;
}

void early_graph_end(struct early_graph *early, struct selection *selection)
{
	if (early->started)
		pthread_join(early->thread, NULL);

	await_host_calls(early, -1);
	analysis_release(early->graph);
	table_release(early->readers.table);
	selection_close(&early->readers);

	if (selection) {
		selection_join(selection, &early->fork);
	} else {
		table_release(early->fork.table);
		selection_close(&early->fork);
	}
}
