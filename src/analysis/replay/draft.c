#include "analysis/replay/draft.h"

#include <string.h>

uint32_t add_node(struct draft *draft, int64_t measured)
{
	VECTOR_PUSH(draft->nodes, (struct node){ .measured = measured, .rank = NO_INDEX, .detail = NO_INDEX });
	return (uint32_t)draft->nodes.count - 1;
}

void add_edge(struct draft *draft, uint32_t from, uint32_t to, uint32_t activity, int64_t weight)
{
	VECTOR_PUSH(draft->edges,
		    (struct draft_edge){ .from = from, .to = to, .activity = activity, .weight = weight });
}

void add_measured_edge(struct draft *draft, uint32_t from, uint32_t to, uint32_t activity)
{
	add_edge(draft, from, to, activity, draft->nodes.items[to].measured - draft->nodes.items[from].measured);
}

struct activity_key {
	int64_t kind, detail;
	int32_t step, stream;
	const char *range;
};

static uint32_t keyed_activity(struct rank_draft *rank, const struct activity_key *key, struct activity wanted)
{
	return (uint32_t)NUMBER_FOR(&rank->activity_keys, key, sizeof(*key), rank->draft.activities, wanted);
}

uint32_t rank_activity(struct rank_draft *rank, struct activity wanted)
{
	struct activity_key key = { .kind = wanted.kind };
	if (wanted.kind == ACTIVITY_HOST_WORK)
		key.detail = wanted.host.cause * FUSABLE_LIMIT + wanted.host.fusable;
	else if (wanted.kind == ACTIVITY_LATENCY)
		key.detail = wanted.latency;
	else if (wanted.kind == ACTIVITY_GAP)
		key.detail = wanted.gap_class;
	else if (wanted.kind == ACTIVITY_KERNEL)
		key.detail = NONE;

	return keyed_activity(rank, &key, wanted);
}

static uint32_t kernel_activity(struct rank_draft *rank, const struct kernel *kernel)
{
	struct activity_key key = {
		.kind = ACTIVITY_KERNEL,
		.detail = kernel->signature,
		.step = kernel->step,
		.stream = kernel->stream,
		.range = rank->ranges ? rank->ranges[kernel - kernels_in(rank->track->records).items] : NULL,
	};

	kernels_vector *groups = writable_kernels((struct records *)rank->rank.groups.records);
	size_t known = rank->draft.activities.count;
	struct activity wanted = { .kind = ACTIVITY_KERNEL, .group = (uint32_t)groups->count };
	uint32_t activity = keyed_activity(rank, &key, wanted);

	if (activity == known) {
		VECTOR_PUSH(*groups, *kernel);
		VECTOR_PUSH(rank->group_ranges, key.range);
	}
	return activity;
}

/* Filters need the signatures and the iterations too. */
static struct records *records_for_groups(const struct records *kernels)
{
	struct records *groups = records_new();
	EACH(signature, signatures_in(kernels))
		VECTOR_PUSH(*writable_signatures(groups), *signature);
	EACH(iteration, iterations_in(kernels))
		VECTOR_PUSH(*writable_iterations(groups), *iteration);

	return groups;
}

void rank_draft_start(struct rank_draft *rank, const struct track *track, const char **ranges)
{
	*rank = (struct rank_draft){ .track = track, .ranges = ranges };
	rank->rank = (struct graph_rank){
		.capture = track->capture,
		.number = track->rank,
		.device = wide_id(track->device),
		.groups = { .capture = track->capture, .records = records_for_groups(track->records) },
		.first_task = track->origin,
	};

	for (enum latency_class latency = 0; latency < LATENCY_CLASS_COUNT; latency++)
		rank_activity(rank, (struct activity){ .kind = ACTIVITY_LATENCY, .latency = latency });
	rank_activity(rank, (struct activity){ .kind = ACTIVITY_ORDER });

	EACH(kernel, track->calls) {
		struct draft_call call = {
			.start = (*kernel)->start,
			.end = (*kernel)->start + (*kernel)->duration,
			.kernel = *kernel,
			.start_node = NO_INDEX,
			.end_node = NO_INDEX,
			.communicates = track_signature(track, *kernel)->class == CLASS_COMMUNICATION,
		};
		VECTOR_PUSH(rank->calls, call);
	}
}

void add_call_nodes(struct rank_draft *rank, struct draft_call *call)
{
	struct draft *draft = &rank->draft;
	call->start_node = add_node(draft, call->start);
	call->end_node = add_node(draft, call->end);

	if (!rank->rank.from_replica)
		draft->nodes.items[call->end_node].detail =
			(uint32_t)(call->kernel - kernels_in(rank->track->records).items);
	if (!call->communicates)
		add_measured_edge(draft, call->start_node, call->end_node, kernel_activity(rank, call->kernel));
}

void rank_draft_finish(struct rank_draft *rank)
{
	EACH(call, rank->calls) {
		if (!call->communicates || call->start_node == NO_INDEX)
			continue;

		call->name = signature_name(track_signature(rank->track, call->kernel));
		VECTOR_PUSH(rank->collectives, *call);
	}

	if (rank->ranges) {
		rank->rank.groups.ranges = rank->group_ranges.items;
		rank->group_ranges.items = NULL;
	}

	free(rank->calls.items);
	free(rank->group_ranges.items);
	dictionary_free(&rank->activity_keys);
	memset(&rank->calls, 0, sizeof(rank->calls));
	memset(&rank->group_ranges, 0, sizeof(rank->group_ranges));
	rank->activity_keys = (struct dictionary){ 0 };
	rank->track = NULL;
}

void draft_free(struct draft *draft)
{
	free(draft->nodes.items);
	free(draft->edges.items);
	free(draft->activities.items);
	free(draft->host_sites.items);
	free(draft->host_slices.items);
	*draft = (struct draft){ 0 };
}

void rank_draft_free(struct rank_draft *rank)
{
	draft_free(&rank->draft);
	free(rank->calls.items);
	free(rank->collectives.items);
	free(rank->arrivals.items);
	free(rank->group_ranges.items);
	dictionary_free(&rank->activity_keys);
}

void graph_rank_free(struct graph_rank *rank)
{
	records_release((struct records *)rank->groups.records);
	free(rank->groups.ranges);
	free(rank->windows.items);
}
