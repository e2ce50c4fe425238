#include "analysis/replay/pin.h"

#include "base/histogram.h"

enum {
	STREAM_LEAD_NS = 60000, /* by which a stream must outlast a launch to show its own latency */
	MOST_UNSEEN_LATENCY_NS = 5000, /* for a class that never set the pace */
};

/* A draft's edges, grouped by the node that they lead to. */
struct incoming {
	uint32_t *ends; /* those of node i end at ends[i] */
	struct edge *edges;
};

static uint32_t first_edge(const uint32_t *ends, size_t node)
{
	return node ? ends[node - 1] : 0;
}

/* Nothing explains when a node without edges came, so it hangs from its rank's start. */
static void tie_loose_nodes(const struct graph *graph, struct draft *draft)
{
	bool *reached = allocate(draft->nodes.count, sizeof(*reached));
	EACH(edge, draft->edges)
		reached[edge->to] = true;

	for (uint32_t node = ROOT + 1; node < draft->nodes.count; node++) {
		uint32_t rank = draft->nodes.items[node].rank;
		if (!reached[node])
			add_edge(draft, rank == NO_INDEX ? ROOT : graph->ranks.items[rank].origin, node, JOINED_ORDER,
				 0);
	}
	free(reached);
}

static struct incoming group_edges(const struct draft *draft)
{
	struct incoming incoming = {
		.ends = allocate(draft->nodes.count, sizeof(uint32_t)),
		.edges = allocate(draft->edges.count, sizeof(struct edge)),
	};
	EACH(edge, draft->edges)
		incoming.ends[edge->to]++;

	/* Each entry is first its node's start, and has moved on to its end once the edges are placed. */
	uint32_t total = 0;
	for (size_t node = 0; node < draft->nodes.count; node++) {
		uint32_t count = incoming.ends[node];
		incoming.ends[node] = total;
		total += count;
	}

	EACH(edge, draft->edges)
		incoming.edges[incoming.ends[edge->to]++] =
			(struct edge){ .from = edge->from, .activity = edge->activity, .weight = edge->weight };
	return incoming;
}

/* A node whose causes are being placed. */
struct open_node {
	uint32_t node, next_edge;
};

struct ordering {
	struct graph *graph;
	const struct draft *draft;
	struct incoming incoming;

	uint32_t *places; /* each node's in the graph; NO_INDEX until it is placed */
	bool *entered;
	VECTOR(struct open_node) stack;
};

/* An edge from a node that is not placed yet closes a cycle, and so was inferred wrongly. */
static void place_node(struct ordering *ordering, uint32_t node)
{
	struct graph *graph = ordering->graph;
	size_t edges_before = graph->edges.count;

	for (uint32_t i = first_edge(ordering->incoming.ends, node); i < ordering->incoming.ends[node]; i++) {
		struct edge edge = ordering->incoming.edges[i];
		edge.from = ordering->places[edge.from];
		if (edge.from == NO_INDEX)
			graph->quality.cycles++;
		else
			VECTOR_PUSH(graph->edges, edge);
	}
	if (node != ROOT && graph->edges.count == edges_before)
		VECTOR_PUSH(graph->edges, (struct edge){ .from = ROOT, .activity = JOINED_ORDER });

	ordering->places[node] = (uint32_t)graph->nodes.count;
	graph->edge_ends[graph->nodes.count] = (uint32_t)graph->edges.count;
	VECTOR_PUSH(graph->nodes, ordering->draft->nodes.items[node]);
}

static void enter_node(struct ordering *ordering, uint32_t node)
{
	if (ordering->entered[node])
		return;

	ordering->entered[node] = true;
	VECTOR_PUSH(ordering->stack,
		    (struct open_node){ .node = node, .next_edge = first_edge(ordering->incoming.ends, node) });
}

/* Places a node after all that it depends on. Chains are millions long, so the stack is ours and not C's. */
static void place_with_causes(struct ordering *ordering, uint32_t node)
{
	enter_node(ordering, node);

	while (ordering->stack.count) {
		struct open_node *top = &ordering->stack.items[ordering->stack.count - 1];
		if (top->next_edge < ordering->incoming.ends[top->node]) {
			enter_node(ordering, ordering->incoming.edges[top->next_edge++].from);
		} else {
			place_node(ordering, top->node);
			ordering->stack.count--;
		}
	}
}

static uint32_t placed_node(const void *places, uint32_t node)
{
	return ((const uint32_t *)places)[node];
}

static void order_nodes(struct graph *graph, struct draft *draft)
{
	size_t count = draft->nodes.count;
	struct ordering ordering = {
		.graph = graph,
		.draft = draft,
		.incoming = group_edges(draft),
		.places = allocate(count, sizeof(uint32_t)),
		.entered = allocate(count, sizeof(bool)),
	};
	free(draft->edges.items);
	draft->edges.items = NULL;

	graph->edge_ends = allocate(count, sizeof(*graph->edge_ends));
	for (size_t node = 0; node < count; node++)
		ordering.places[node] = NO_INDEX;
	for (uint32_t node = 0; node < count; node++)
		place_with_causes(&ordering, node);

	EACH(rank, graph->ranks) {
		rank->origin = ordering.places[rank->origin];
		renumber_rank_nodes(rank, placed_node, ordering.places);
	}

	free(ordering.incoming.ends);
	free(ordering.incoming.edges);
	free(ordering.places);
	free(ordering.entered);
	free(ordering.stack.items);
}

static int64_t ready_time(const struct graph *graph, const struct edge *edge)
{
	return graph->nodes.items[edge->from].measured + edge->weight;
}

static bool lies_in_stream(enum latency_class latency)
{
	return latency == LATENCY_KERNEL_TO_KERNEL || latency == LATENCY_KERNEL_TO_OTHER ||
	       latency == LATENCY_OTHER_TO_KERNEL || latency == LATENCY_OTHER_TO_OTHER;
}

/* What one latency was seen to take. */
struct latency_samples {
	struct histogram when_last; /* where its edge was the last to be ready */
	int64_t shortest;
	bool seen;
};

struct latency_fit {
	uint32_t *sample_numbers; /* by activity, plus one; 0 for any other kind */
	VECTOR(struct latency_samples) samples;
};

static void sample_node(struct latency_fit *fit, const struct graph *graph, size_t node)
{
	const struct edge *edges = graph->edges.items;
	uint32_t first = first_edge(graph->edge_ends, node);
	uint32_t end = graph->edge_ends[node];

	for (uint32_t i = first; i < end; i++) {
		uint32_t number = fit->sample_numbers[edges[i].activity];
		if (!number)
			continue;

		int64_t others_ready = INT64_MIN;
		for (uint32_t other = first; other < end; other++)
			if (other != i)
				others_ready = MAX(others_ready, ready_time(graph, &edges[other]));

		struct latency_samples *samples = &fit->samples.items[number - 1];
		int64_t ready = ready_time(graph, &edges[i]);
		int64_t latency = MAX(graph->nodes.items[node].measured - ready, 0);
		samples->shortest = samples->seen ? MIN(samples->shortest, latency) : latency;
		samples->seen = true;

		bool in_stream = lies_in_stream(graph->activities.items[edges[i].activity].latency);
		if (end - first > 1 && ready - (in_stream ? STREAM_LEAD_NS : 0) >= others_ready)
			histogram_add(&samples->when_last, latency);
	}
}

/* Latencies differ a hundredfold between captures, so each rank's are fitted. */
static void fit_latencies(struct graph *graph)
{
	struct latency_fit fit = { .sample_numbers = allocate(graph->activities.count, sizeof(uint32_t)) };
	for (size_t i = 0; i < graph->activities.count; i++) {
		const struct activity *activity = &graph->activities.items[i];
		if (activity->kind == ACTIVITY_LATENCY && graph->ranks.items[activity->rank].tier == TIER_HOST) {
			VECTOR_PUSH(fit.samples, (struct latency_samples){ 0 });
			fit.sample_numbers[i] = (uint32_t)fit.samples.count;
		}
	}

	for (size_t node = 0; fit.samples.count && node < graph->nodes.count; node++)
		sample_node(&fit, graph, node);

	for (size_t i = 0; fit.samples.count && i < graph->activities.count; i++) {
		if (!fit.sample_numbers[i])
			continue;

		struct latency_samples *samples = &fit.samples.items[fit.sample_numbers[i] - 1];
		int64_t median = histogram_percentile(&samples->when_last, 50);
		graph->activities.items[i].usual =
			median == NONE ? MIN(samples->shortest, MOST_UNSEEN_LATENCY_NS) : median;
		histogram_free(&samples->when_last);
	}

	free(fit.sample_numbers);
	free(fit.samples.items);
}

/* Cuts each edge to the time that it had, and puts first the one that came last, with the remainder. */
static void pin_node(struct graph *graph, size_t node)
{
	struct edge *edges = graph->edges.items + first_edge(graph->edge_ends, node);
	size_t count = graph->edge_ends[node] - first_edge(graph->edge_ends, node);
	int64_t measured = graph->nodes.items[node].measured;
	size_t winner = 0;
	int64_t latest = INT64_MIN;

	for (size_t i = 0; i < count; i++) {
		struct activity *activity = &graph->activities.items[edges[i].activity];
		if (activity->kind == ACTIVITY_LATENCY)
			edges[i].weight = activity->usual;

		if (ready_time(graph, &edges[i]) > latest) {
			latest = ready_time(graph, &edges[i]);
			winner = i;
		}
		edges[i].weight = MIN(edges[i].weight, measured - graph->nodes.items[edges[i].from].measured);
		activity->total += edges[i].weight;
	}

	struct edge won = edges[winner];
	edges[winner] = edges[0];
	edges[0] = won;
	graph->remainders[node] = measured - ready_time(graph, &won);
}

#define MOVE_VECTOR(to, from) \
	do { \
		(to).items = (from).items; \
		(to).count = (from).count; \
		(to).capacity = (from).capacity; \
		(from).items = NULL; \
	} while (0)

void pin_graph(struct graph *graph, struct draft *draft)
{
	tie_loose_nodes(graph, draft);
	order_nodes(graph, draft);

	MOVE_VECTOR(graph->activities, draft->activities);
	MOVE_VECTOR(graph->host_sites, draft->host_sites);
	MOVE_VECTOR(graph->host_slices, draft->host_slices);
	graph->quality.event_waits = draft->event_waits;
	graph->quality.guessed_waits = draft->guessed_waits;
	draft_free(draft);

	fit_latencies(graph);
	graph->remainders = allocate(graph->nodes.count, sizeof(*graph->remainders));
	for (size_t node = ROOT + 1; node < graph->nodes.count; node++)
		pin_node(graph, node);
}
