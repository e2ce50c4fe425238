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
	int64_t kind, detail, attribution;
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

static struct records *records_of_groups(const struct rank_draft *rank)
{
	return (struct records *)rank->rank.groups.records;
}

static uint32_t number_of_call(const struct rank_draft *rank, const struct kernel *kernel)
{
	return (uint32_t)(kernel - kernels_in(rank->track->records).items);
}

/* The number of the call's attribution among those of the rank's groups, to which it is added if it is new. */
static uint32_t keep_attribution(struct rank_draft *rank, const struct kernel *kernel)
{
	const struct attribution *full = attribution_of(rank->source, kernel);
	struct attribution kept = NO_ATTRIBUTION;

	if (full && rank->keeps_attributions) {
		kept = *full;
	} else if (full) {
		kept.pass = full->pass;
		kept.part = full->part;
		kept.purpose = full->purpose;
	}

	/* Another rank may have the busiest experts in each layer and micro-batch. */
	if (full && runs_experts(track_signature(rank->track, kernel))) {
		kept.layer = full->layer;
		kept.micro_batch = full->micro_batch;
	}

	return (uint32_t)NUMBER_FOR(&rank->attribution_numbers, &kept, sizeof(kept),
				    *writable_attributions(records_of_groups(rank)), kept);
}

static uint32_t kernel_activity(struct rank_draft *rank, const struct kernel *kernel)
{
	const char **ranges = rank->source->ranges;
	struct activity_key key = {
		.kind = ACTIVITY_KERNEL,
		.detail = kernel->signature,
		.attribution = keep_attribution(rank, kernel),
		.step = kernel->step,
		.stream = kernel->stream,
		.range = ranges ? ranges[number_of_call(rank, kernel)] : NULL,
	};

	kernels_vector *groups = writable_kernels(records_of_groups(rank));
	size_t known = rank->draft.activities.count;
	struct activity wanted = { .kind = ACTIVITY_KERNEL, .group = (uint32_t)groups->count };
	uint32_t activity = keyed_activity(rank, &key, wanted);

	if (activity == known) {
		VECTOR_PUSH(*groups, *kernel);
		VECTOR_PUSH(*writable_attribution_numbers(records_of_groups(rank)), (uint32_t)key.attribution);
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

void rank_draft_start(struct rank_draft *rank, const struct track *track, const struct call_source *source,
		      unsigned needs)
{
	struct records *groups = records_for_groups(track->records);
	*rank = (struct rank_draft){
		.track = track,
		.source = source,
		.keeps_attributions = needs & NEEDS_ATTRIBUTIONS,
	};
	rank->rank = (struct graph_rank){
		.capture = track->capture,
		.number = track->rank,
		.device = wide_id(track->device),
		.groups = { .capture = track->capture, .records = groups, .attributions = groups },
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
		draft->nodes.items[call->end_node].detail = number_of_call(rank, call->kernel);
	if (call->communicates)
		return;

	uint32_t activity = kernel_activity(rank, call->kernel);
	if (track_signature(rank->track, call->kernel)->category == CATEGORY_FUSED_COMMUNICATION)
		call->fused_activity = activity;
	else
		add_measured_edge(draft, call->start_node, call->end_node, activity);
}

/* `calls` has the draft's call for each of the kernel table, or NULL. False if the graph lacks either call. */
static bool find_nodes(const struct draft_call *const *calls, uint32_t first, uint32_t last, uint32_t *start,
		       uint32_t *end)
{
	if (!calls[first] || !calls[last])
		return false;

	*start = calls[first]->start_node;
	*end = calls[last]->end_node;
	return true;
}

static void list_blocks(struct rank_draft *rank)
{
	if (!rank->source->attributions)
		return;

	const struct draft_call **calls = allocate(kernels_in(rank->track->records).count, sizeof(*calls));
	EACH(call, rank->calls)
		if (call->start_node != NO_INDEX)
			calls[number_of_call(rank, call->kernel)] = call;

	EACH(block, pass_blocks_in(rank->source->attributions)) {
		struct graph_block added = { .block = *block, .layers_start = NO_INDEX, .layers_end = NO_INDEX };
		if (!find_nodes(calls, block->first_call, block->last_call, &added.start, &added.end))
			continue;

		if (block->layers)
			find_nodes(calls, block->first_layer_call, block->last_layer_call, &added.layers_start,
				   &added.layers_end);
		VECTOR_PUSH(rank->rank.blocks, added);
	}

	free(calls);
}

void rank_draft_finish(struct rank_draft *rank)
{
	list_blocks(rank);
	EACH(call, rank->calls) {
		if ((!call->communicates && !call->fused_activity) || call->start_node == NO_INDEX)
			continue;

		const struct signature *signature = track_signature(rank->track, call->kernel);
		call->name = call->communicates ? signature_name(signature) : signature->texts[SIGNATURE_TYPE];
		call->attribution = keep_attribution(rank, call->kernel);
		call->step = call->kernel->step;
		VECTOR_PUSH(rank->collectives, *call);
	}

	if (rank->source->ranges) {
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
	rank->source = NULL;
}

void add_peer_arrivals(struct rank_draft *rank, const struct records *host, bool only_device)
{
	struct interval *calls = allocate(rank->collectives.count, sizeof(*calls));
	for (size_t i = 0; i < rank->collectives.count; i++)
		calls[i] = (struct interval){ .start = rank->collectives.items[i].start,
					      .end = rank->collectives.items[i].end };

	rank->arrivals =
		find_peer_arrivals(calls, rank->collectives.count, host, only_device ? NONE : rank->rank.device);
	free(calls);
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
	dictionary_free(&rank->attribution_numbers);
}

void graph_rank_free(struct graph_rank *rank)
{
	records_release((struct records *)rank->groups.records);
	free(rank->groups.ranges);
	free(rank->windows.items);
	free(rank->blocks.items);
}

void renumber_rank_nodes(struct graph_rank *rank, node_renumbering *renumbered, const void *context)
{
	EACH(window, rank->windows) {
		window->start = renumbered(context, window->start);
		window->end = renumbered(context, window->end);
	}

	EACH(block, rank->blocks) {
		block->start = renumbered(context, block->start);
		block->end = renumbered(context, block->end);
		if (block->layers_start == NO_INDEX)
			continue;

		block->layers_start = renumbered(context, block->layers_start);
		block->layers_end = renumbered(context, block->layers_end);
	}
}
