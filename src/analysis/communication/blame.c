#include "analysis/communication/blame.h"

#include <math.h>

#include "base/sort.h"

/* Ranks that arrive within this share of the others' wait from the last one came late together. */
#define TOGETHER 0.25

/* Transfers that take this many times their peers' time are slow. */
#define SLOW_TRANSFER 1.5

/* How long one rank held up one communicator, in ns per step. */
struct communicator_delay {
	uint32_t rank_index;
	double whole;
	double share; /* the same time, divided among the ranks that came late together */
};

struct blame {
	const struct collectives *collectives;
	struct stragglers *stragglers;

	/* For each call, the ns that others had held its rank up since its communicator's last collective. */
	double *held_up;

	double *paces; /* room for a value for each call of a collective */
	double *worst_delays; /* for each rank, the most ns that it cost in one collective */
	struct dictionary delay_keys; /* a key is a rank and a communicator */
	VECTOR(struct communicator_delay) delays;
};

static double mean_cost(const struct collectives *collectives, const struct collective *collective)
{
	double sum = 0;
	for (size_t i = 0; i < collective->call_count; i++)
		sum += (double)call_in(collectives, collective, i)->cost;

	return sum / collective->call_count;
}

/* What the transfers of one collective on one route are measured against. */
struct route_norm {
	enum route route;
	double least_bytes; /* a rank that moved less is not compared */
	double pace; /* the lower quartile of the ranks' ns per byte, or NAN if fewer than two can be compared */
};

static struct route_norm route_norm_of(const struct blame *blame, const struct collective *collective, enum route route)
{
	const struct collectives *collectives = blame->collectives;
	double most_bytes = 0;
	for (size_t i = 0; i < collective->call_count; i++)
		most_bytes = fmax(most_bytes, call_in(collectives, collective, i)->call.traffic[route].bytes);

	struct route_norm norm = { .route = route, .least_bytes = most_bytes / 2, .pace = NAN };
	size_t count = 0;
	for (size_t i = 0; i < collective->call_count; i++) {
		struct traffic traffic = call_in(collectives, collective, i)->call.traffic[route];
		if (traffic.bytes >= norm.least_bytes && traffic_gbps(traffic) > 0)
			blame->paces[count++] = 1 / traffic_gbps(traffic);
	}

	if (count >= 2) {
		sort_reals(blame->paces, count);
		norm.pace = blame->paces[(count - 1) / 4];
	}
	return norm;
}

/* The ns of the call's transit above what the normal pace would take, or NAN if it is not slow. */
static double transfer_excess(const struct collective_call *call, const struct route_norm *norm)
{
	struct traffic traffic = call->traffic[norm->route];
	bool slow = traffic.bytes >= norm->least_bytes && traffic.time > SLOW_TRANSFER * norm->pace * traffic.bytes;
	if (!slow)
		return NAN;

	double transit = call->transit > 0 ? fmin((double)call->transit, traffic.time) : traffic.time;
	return transit * (1 - norm->pace * traffic.bytes / traffic.time);
}

static void charge_slow_transfers(struct blame *blame, const struct collective *collective, enum route route)
{
	const struct collectives *collectives = blame->collectives;
	struct route_norm norm = route_norm_of(blame, collective, route);
	if (isnan(norm.pace))
		return;

	double worst = 0;
	for (size_t i = 0; i < collective->call_count; i++)
		worst = fmax(worst, transfer_excess(&call_in(collectives, collective, i)->call, &norm));

	double most_lost = fmin((double)collective->time_together, mean_cost(collectives, collective));
	for (size_t i = 0; i < collective->call_count; i++) {
		const struct rank_call *rank_call = call_in(collectives, collective, i);
		double excess = transfer_excess(&rank_call->call, &norm);
		bool among_slowest = excess >= (1 - TOGETHER) * worst;
		if (!among_slowest)
			continue;

		double lost = fmin(excess, most_lost);
		blame->stragglers->ranks[rank_call->rank_index].on_links +=
			lost / rank_of(collectives, rank_call)->steps;

		struct link_delay *delay = &blame->stragglers->link_delays[rank_call->collective_index];
		if (lost > delay->time)
			*delay = (struct link_delay){ .time = lost, .rank_index = rank_call->rank_index };
	}
}

/* The share of a collective's waiting that no computing hid, and that so brought its ranks level again. */
static double levelled_share(const struct collectives *collectives, const struct collective *collective)
{
	const struct rank_call *longest = longest_call(collectives, collective);
	int64_t wait = time_ahead(collectives, longest);
	if (wait <= 0)
		return 1;

	double exposed = (double)exposed_wait(collectives, longest);
	return MIN(exposed / (double)wait, 1);
}

/* The part of a rank's waiting so far that no longer makes it late in one communicator. */
struct levelled_wait {
	uint32_t rank_index;
	double time;
};

/* A rank that was made to wait in one communicator comes late to the next through no fault of its own. */
static void measure_hold_ups(struct blame *blame, uint32_t rank_index, struct levelled_wait *by_communicator)
{
	const struct collectives *collectives = blame->collectives;
	const struct rank *rank = &collectives->ranks.items[rank_index];
	double waited = 0;

	for (size_t i = rank->first_call; i < rank->first_call + rank->call_count; i++) {
		const struct rank_call *rank_call = &collectives->calls.items[i];
		const struct collective *collective = collective_of(collectives, rank_call);
		struct levelled_wait *levelled = &by_communicator[collective->communicator_index];
		if (levelled->rank_index != rank_index)
			*levelled = (struct levelled_wait){ .rank_index = rank_index };

		double held_up = waited - levelled->time;
		blame->held_up[i] = held_up;

		double on_links = blame->stragglers->link_delays[rank_call->collective_index].time;
		waited += fmin((double)exposed_wait(collectives, rank_call) + on_links, (double)rank_call->cost);
		levelled->time = waited - held_up * (1 - levelled_share(collectives, collective));
	}
}

static double held_up_before(const struct blame *blame, const struct rank_call *rank_call)
{
	return blame->held_up[rank_call - blame->collectives->calls.items];
}

/* Charges the ns that one collective lost to a rank, which is one of `late_count` that came late together. */
static void charge_rank(struct blame *blame, const struct collective *collective, uint32_t rank_index, double ns,
			size_t late_count)
{
	if (isnan(ns) || ns <= 0)
		return;

	uint32_t key[] = { rank_index, collective->communicator_index };
	size_t number = NUMBER_FOR(&blame->delay_keys, key, sizeof(key), blame->delays,
				   (struct communicator_delay){ .rank_index = rank_index });
	double per_step = ns / blame->collectives->ranks.items[rank_index].steps;
	blame->delays.items[number].whole += per_step;
	blame->delays.items[number].share += per_step / (double)late_count;

	struct straggler *straggler = &blame->stragglers->ranks[rank_index];
	straggler->late_calls++;
	if (ns > blame->worst_delays[rank_index]) {
		blame->worst_delays[rank_index] = ns;
		straggler->worst = longest_call(blame->collectives, collective);
	}
}

/* Means in ns over the ranks of a collective that arrived before the last. */
struct earlier_ranks {
	double ahead; /* from their arrival to the last one's */
	double lost; /* the part of `ahead` that was exposed, in this call or a later one */
	double held_up;
};

static struct earlier_ranks average_earlier_ranks(const struct blame *blame, const struct collective *collective)
{
	const struct collectives *collectives = blame->collectives;
	size_t first = collective->last_inferred ? 0 : 1;
	double count = (double)(collective->call_count - first);
	struct earlier_ranks mean = { 0 };

	for (size_t i = first; i < collective->call_count; i++) {
		const struct rank_call *rank_call = call_in(collectives, collective, i);
		mean.ahead += (double)time_ahead(collectives, rank_call) / count;
		mean.lost += lost_to_wait(collectives, rank_call) / count;
		mean.held_up += held_up_before(blame, rank_call) / count;
	}

	return mean;
}

/* How many calls, from the shortest, started at most `margin` ns before the last arrival. */
static size_t count_late_calls(const struct collectives *collectives, const struct collective *collective,
			       double margin)
{
	for (size_t i = 0; i < collective->call_count; i++)
		if ((double)time_ahead(collectives, call_in(collectives, collective, i)) > margin)
			return i;

	return collective->call_count;
}

static void charge_late_arrivals(struct blame *blame, const struct collective *collective)
{
	const struct collectives *collectives = blame->collectives;
	struct earlier_ranks others = average_earlier_ranks(blame, collective);
	if (collective->last_inferred) {
		charge_rank(blame, collective, collective->last_rank_index, others.lost, 1);
		return;
	}

	size_t late_count = count_late_calls(collectives, collective, TOGETHER * others.ahead);
	for (size_t i = 0; i < late_count; i++) {
		const struct rank_call *rank_call = call_in(collectives, collective, i);
		double excused = held_up_before(blame, rank_call) - others.held_up;
		double lost = fmin(others.lost, others.ahead - excused) - (double)time_ahead(collectives, rank_call);
		charge_rank(blame, collective, rank_call->rank_index, lost, late_count);
	}
}

static void total_delays(const struct blame *blame)
{
	struct straggler *stragglers = blame->stragglers->ranks;

	/* One delay shows in each communicator that the rank is in, so only the largest counts. */
	EACH(delay, blame->delays) {
		struct straggler *straggler = &stragglers[delay->rank_index];
		if (delay->whole > straggler->waited_for) {
			straggler->waited_for = delay->whole;
			straggler->share = delay->share;
		}
	}

	for (size_t i = 0; i < blame->collectives->ranks.count; i++) {
		stragglers[i].waited_for += stragglers[i].on_links;
		stragglers[i].share += stragglers[i].on_links;
	}
}

void assign_blame(struct stragglers *stragglers)
{
	const struct collectives *collectives = stragglers->collectives;
	struct blame blame = {
		.collectives = collectives,
		.stragglers = stragglers,
		.held_up = allocate(collectives->calls.count, sizeof(double)),
		.paces = allocate(collectives->calls.count, sizeof(double)),
		.worst_delays = allocate(collectives->ranks.count, sizeof(double)),
	};

	EACH(collective, collectives->list)
		for (enum route route = 0; !collective->pipeline && route < ROUTE_COUNT; route++)
			charge_slow_transfers(&blame, collective, route);

	struct levelled_wait *by_communicator = allocate(collectives->communicator_count, sizeof(*by_communicator));
	for (uint32_t i = 0; i < collectives->captured_count; i++)
		measure_hold_ups(&blame, i, by_communicator);
	free(by_communicator);

	EACH(collective, collectives->list)
		if (!collective->pipeline && !collective->uncaptured_wait && has_last_rank(collective))
			charge_late_arrivals(&blame, collective);
	total_delays(&blame);

	dictionary_free(&blame.delay_keys);
	free(blame.delays.items);
	free(blame.held_up);
	free(blame.paces);
	free(blame.worst_delays);
}
