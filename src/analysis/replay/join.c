#include "analysis/replay/join.h"

#include "read/shared/communicator.h"

enum {
	CLOCK_ERROR_NS = 100000, /* a rank that cannot be named, and that came no later, may be a captured one */
	INPUT_LATENESS_PCT = 3, /* of the step, from which an uncaptured rank's arrivals are inputs */
};

/* When an uncaptured rank arrived at the collective in hand. */
struct arrival {
	int64_t rank; /* may be NONE */
	int64_t time;
};

struct join {
	struct draft *joined;
	struct graph *graph;
	const rank_drafts *ranks;
	const struct collectives *collectives;

	int64_t start; /* the first instant on the common clock, which becomes 0 */
	uint32_t *first_nodes, *first_activities; /* of each rank in the joined draft */
	size_t *next_arrivals; /* for each rank and call, the place of the call's first arrival */
	size_t *first_calls; /* where each rank's calls start in next_arrivals */

	struct dictionary captured, peer_numbers;
	VECTOR(struct arrival) arrivals;
	double unsplit_time; /* in calls whose waits cannot be told from their transfers */
};

static uint32_t add_activity(struct draft *draft, struct activity activity)
{
	VECTOR_PUSH(draft->activities, activity);
	return (uint32_t)draft->activities.count - 1;
}

static int64_t first_instant(const struct rank_draft *rank)
{
	int64_t first = INT64_MAX;
	EACH(node, rank->draft.nodes)
		first = MIN(first, node->measured);

	return first + rank->rank.clock_shift;
}

static void append_nodes(struct draft *joined, const struct rank_draft *rank, uint32_t number, int64_t shift)
{
	uint32_t first_site = (uint32_t)joined->host_sites.count;
	uint32_t first_slice = (uint32_t)joined->host_slices.count;

	EACH(listed, rank->draft.nodes) {
		struct node node = *listed;
		node.measured += shift;
		node.rank = number;
		if (node.detail_count)
			node.detail += first_slice;
		VECTOR_PUSH(joined->nodes, node);
	}

	EACH(site, rank->draft.host_sites)
		VECTOR_PUSH(joined->host_sites, *site);
	EACH(slice, rank->draft.host_slices)
		VECTOR_PUSH(joined->host_slices,
			    (struct host_slice){ .site = slice->site + first_site, .time = slice->time });
}

static void append_edges(struct draft *joined, const struct rank_draft *rank, uint32_t number, uint32_t first_node)
{
	uint32_t first_activity = (uint32_t)joined->activities.count;
	EACH(listed, rank->draft.activities) {
		struct activity activity = *listed;
		activity.rank = number;
		add_activity(joined, activity);
	}

	EACH(edge, rank->draft.edges)
		add_edge(joined, edge->from + first_node, edge->to + first_node, edge->activity + first_activity,
			 edge->weight);
}

static uint32_t joined_node(const void *first_node, uint32_t node)
{
	return *(const uint32_t *)first_node + node;
}

static void append_rank(struct join *join, struct rank_draft *draft, uint32_t number)
{
	struct draft *joined = join->joined;
	struct graph_rank rank = draft->rank;
	rank.origin = add_node(joined, first_instant(draft) - join->start);
	rank.clock_shift -= join->start;
	joined->nodes.items[rank.origin].rank = number;
	add_measured_edge(joined, ROOT, rank.origin,
			  add_activity(joined, (struct activity){ .kind = ACTIVITY_LATE_START, .rank = number }));

	uint32_t first_node = (uint32_t)joined->nodes.count;
	join->first_nodes[number] = first_node;
	join->first_activities[number] = (uint32_t)joined->activities.count;
	append_nodes(joined, draft, number, rank.clock_shift);
	append_edges(joined, draft, number, first_node);
	joined->event_waits += draft->draft.event_waits;
	joined->guessed_waits += draft->draft.guessed_waits;
	draft_free(&draft->draft);

	renumber_rank_nodes(&rank, joined_node, &first_node);
	VECTOR_PUSH(join->graph->ranks, rank);
	if (rank.number != NONE)
		dictionary_add(&join->captured, &rank.number, sizeof(rank.number));
}

/* The global rank of a peer, or NONE. */
static int64_t rank_of_peer(const struct peer_arrival *arrival, const struct member *member, int64_t rank)
{
	const struct communicator *listed = member->matched ? member->matched->communicator : NULL;
	struct local_ranks local = local_ranks_of(arrival, listed, rank);

	if (local.peer == NONE)
		return NONE;
	if (listed)
		return local.peer < (int64_t)listed->size ? listed->members[local.peer] : NONE;
	return local.waiter == rank ? local.peer : NONE;
}

static void note_arrival(struct join *join, int64_t rank, int64_t time)
{
	if (rank != NONE && dictionary_find(&join->captured, &rank, sizeof(rank)) != NOT_FOUND)
		return;

	EACH(known, join->arrivals) {
		if (known->rank == rank) {
			known->time = MAX(known->time, time);
			return;
		}
	}
	VECTOR_PUSH(join->arrivals, (struct arrival){ .rank = rank, .time = time });
}

static void note_waits_of_member(struct join *join, const struct member *member)
{
	const struct rank_draft *draft = &join->ranks->items[member->rank];
	const struct graph_rank *rank = &join->graph->ranks.items[member->rank];

	size_t next = join->next_arrivals[join->first_calls[member->rank] + member->call];
	for (; next < draft->arrivals.count && draft->arrivals.items[next].call == member->call; next++) {
		const struct peer_arrival *arrival = &draft->arrivals.items[next];
		note_arrival(join, rank_of_peer(arrival, member, rank->number), arrival->time + rank->clock_shift);
	}
}

/* Without sub-tasks, the matching still knows of a later rank from its shorter call, or from an overlong one. */
static void note_known_lateness(struct join *join, const struct member *member, size_t count, int64_t ready)
{
	const struct collective *collective = collective_of(join->collectives, member->matched);
	const struct collective_call *call = &member->matched->call;
	int64_t end = member->end - join->start;

	if (is_point_to_point(call->op)) {
		if (count == 1 && call->transit > 0)
			note_arrival(join, NONE, end - call->transit);
	} else if (collective->last_inferred || collective->call_count > count) {
		note_arrival(join, join->collectives->ranks.items[collective->last_rank_index].number,
			     end - collective->time_together);
	} else if (collective->uncaptured_wait) {
		note_arrival(join, NONE, ready + collective->uncaptured_wait);
	}
}

static void list_arrivals(struct join *join, const struct member *members, size_t count, int64_t ready)
{
	const struct communicator *listed = members->matched ? members->matched->communicator : NULL;
	join->arrivals.count = 0;
	if (listed && listed->size == count)
		return;

	for (size_t i = 0; i < count; i++)
		note_waits_of_member(join, &members[i]);
	if (!join->arrivals.count && members->matched)
		note_known_lateness(join, members, count, ready);
}

static const struct uncaptured_peer *peer_numbered(struct join *join, int64_t rank)
{
	uint32_t number = (uint32_t)dictionary_add(&join->peer_numbers, &rank, sizeof(rank));
	if (number == join->graph->peers.count) {
		struct activity arrival = { .kind = ACTIVITY_ARRIVAL, .rank = NO_INDEX, .peer = number };
		struct activity lateness = { .kind = ACTIVITY_LATENESS, .rank = NO_INDEX, .peer = number };
		struct uncaptured_peer peer = { .number = rank };
		peer.arrival = add_activity(join->joined, arrival);
		peer.lateness = add_activity(join->joined, lateness);
		VECTOR_PUSH(join->graph->peers, peer);
	}

	return &join->graph->peers.items[number];
}

/* Returns the node at which every rank has arrived. Each uncaptured rank has two edges, of which a replay uses one. */
static uint32_t await_uncaptured(struct join *join, uint32_t ready, int64_t first_end)
{
	struct draft *joined = join->joined;
	int64_t ready_time = joined->nodes.items[ready].measured;
	uint32_t met = ready;

	EACH(arrival, join->arrivals) {
		int64_t time = MIN(arrival->time, first_end);
		if (arrival->rank == NONE && time <= ready_time + CLOCK_ERROR_NS)
			continue;

		if (met == ready) {
			met = add_node(joined, ready_time);
			add_edge(joined, ready, met, JOINED_ORDER, 0);
		}
		const struct uncaptured_peer *peer = peer_numbered(join, arrival->rank);
		add_edge(joined, ROOT, met, peer->arrival, time);
		add_edge(joined, ready, met, peer->lateness, MAX(time - ready_time, 0));
		joined->nodes.items[met].measured = MAX(joined->nodes.items[met].measured, time);
	}

	return met;
}

static const struct draft_call *call_of_member(const struct join *join, const struct member *member)
{
	return &join->ranks->items[member->rank].collectives.items[member->call];
}

static void add_transfer(struct join *join, const struct member *member, uint32_t met)
{
	const struct draft_call *call = call_of_member(join, member);
	struct transfer transfer = {
		.name = call->name,
		.collective = NO_INDEX,
		.attribution = call->attribution,
		.step = call->step,
	};
	if (member->matched) {
		transfer.op = member->matched->call.op;
		transfer.collective = member->matched->collective_index;
	}

	struct activity activity = {
		.kind = ACTIVITY_TRANSFER,
		.rank = member->rank,
		.transfer = (uint32_t)join->graph->transfers.count,
	};
	VECTOR_PUSH(join->graph->transfers, transfer);
	add_measured_edge(join->joined, met, call->end_node + join->first_nodes[member->rank],
			  add_activity(join->joined, activity));
}

/* What is left of it after the last arrival stays a kernel's time. */
static void add_fused_kernel(struct join *join, const struct member *member, uint32_t met)
{
	const struct draft_call *call = call_of_member(join, member);

	add_measured_edge(join->joined, met, call->end_node + join->first_nodes[member->rank],
			  call->fused_activity + join->first_activities[member->rank]);
}

/* Whether some of the call's ranks are missing, and nothing shows when they arrived. */
static bool may_hide_waits(const struct join *join, const struct member *members, size_t count)
{
	const struct communicator *listed = members->matched ? members->matched->communicator : NULL;
	bool is_exchange = members->matched && is_point_to_point(members->matched->call.op);
	bool lacks_ranks = listed && !is_exchange ? listed->size > count : count == 1;

	bool shows_waits = join->arrivals.count || join->ranks->items[members->rank].arrivals.count;
	return lacks_ranks && !shows_waits;
}

static void join_collective(struct join *join, const struct member *members, size_t count)
{
	struct draft *joined = join->joined;
	uint32_t ready = add_node(joined, INT64_MIN);
	int64_t first_end = INT64_MAX;

	for (const struct member *member = members; member < members + count; member++) {
		uint32_t start = call_of_member(join, member)->start_node + join->first_nodes[member->rank];
		add_edge(joined, start, ready, JOINED_ORDER, 0);
		joined->nodes.items[ready].measured =
			MAX(joined->nodes.items[ready].measured, member->start - join->start);
		first_end = MIN(first_end, member->end - join->start);
	}

	if (call_of_member(join, members)->fused_activity) {
		for (size_t i = 0; i < count; i++)
			add_fused_kernel(join, &members[i], ready);
		return;
	}

	list_arrivals(join, members, count, joined->nodes.items[ready].measured);
	if (may_hide_waits(join, members, count)) {
		int64_t transit = members->matched ? MAX(members->matched->call.transit, 0) : 0;
		join->unsplit_time += (double)MAX(first_end - joined->nodes.items[ready].measured - transit, 0);
	}

	uint32_t met = await_uncaptured(join, ready, first_end);
	for (size_t i = 0; i < count; i++)
		add_transfer(join, &members[i], met);
}

static void index_arrivals(struct join *join, size_t call_count)
{
	join->first_calls = allocate(join->ranks->count, sizeof(*join->first_calls));
	join->next_arrivals = allocate(call_count, sizeof(*join->next_arrivals));

	size_t place = 0;
	for (size_t rank = 0; rank < join->ranks->count; rank++) {
		const struct rank_draft *draft = &join->ranks->items[rank];
		join->first_calls[rank] = place;

		size_t next = 0;
		for (uint32_t call = 0; call < draft->collectives.count; call++) {
			while (next < draft->arrivals.count && draft->arrivals.items[next].call < call)
				next++;
			join->next_arrivals[place++] = next;
		}
	}
}

static int64_t length_of_steps(const struct graph *graph, const struct draft *joined)
{
	int64_t length = 0;
	EACH(window, graph->ranks.items[0].windows)
		length += joined->nodes.items[window->end].measured - joined->nodes.items[window->start].measured;

	return length;
}

/* A rank that is only a little late runs the same code as the others, and would gain from a change as they do. */
static void choose_input_peers(struct graph *graph, const struct draft *joined, size_t first_edge)
{
	int64_t *lateness = allocate(graph->peers.count, sizeof(*lateness));
	for (size_t i = first_edge; i < joined->edges.count; i++) {
		const struct activity *activity = &joined->activities.items[joined->edges.items[i].activity];
		if (activity->kind == ACTIVITY_LATENESS)
			lateness[activity->peer] += joined->edges.items[i].weight;
	}

	int64_t length = length_of_steps(graph, joined);
	for (size_t i = 0; i < graph->peers.count; i++) {
		struct uncaptured_peer *peer = &graph->peers.items[i];
		peer->sets_pace = lateness[i] >= length / 100 * INPUT_LATENESS_PCT;
		peer->stays_as_measured = peer->sets_pace && peer->number != NONE;
	}
	free(lateness);
}

void join_ranks(struct draft *joined, struct graph *graph, rank_drafts *ranks, const struct collectives *collectives)
{
	member_list members = list_members(ranks, collectives, &graph->quality);
	struct join join = {
		.joined = joined,
		.graph = graph,
		.ranks = ranks,
		.collectives = collectives,
		.start = INT64_MAX,
		.first_nodes = allocate(ranks->count, sizeof(uint32_t)),
		.first_activities = allocate(ranks->count, sizeof(uint32_t)),
	};
	EACH(rank, *ranks)
		join.start = MIN(join.start, first_instant(rank));

	add_node(joined, 0);
	add_activity(joined, (struct activity){ .kind = ACTIVITY_ORDER, .rank = NO_INDEX });
	for (uint32_t i = 0; i < ranks->count; i++)
		append_rank(&join, &ranks->items[i], i);

	size_t first_edge = joined->edges.count;
	index_arrivals(&join, members.count);
	for (size_t first = 0, end; first < members.count; first = end) {
		end = end_of_group(&members, first);
		join_collective(&join, &members.items[first], end - first);
	}
	choose_input_peers(graph, joined, first_edge);

	double telling_time = (double)length_of_steps(graph, joined) * INPUT_LATENESS_PCT / 100;
	graph->quality.transfers_hide_waits = join.unsplit_time > telling_time;

	EACH(rank, *ranks)
		rank_draft_free(rank);
	free(members.items);
	free(join.first_nodes);
	free(join.first_activities);
	free(join.first_calls);
	free(join.next_arrivals);
	free(join.arrivals.items);
	dictionary_free(&join.captured);
	dictionary_free(&join.peer_numbers);
}
