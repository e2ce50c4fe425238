#include "analysis/communication/call_totals.h"

#include <math.h>

void call_totals_add(struct call_totals *totals, const struct collectives *collectives,
		     const struct rank_call *rank_call, struct totals_grain grain)
{
	const struct collective_call *call = &rank_call->call;
	const struct rank *rank = rank_of(collectives, rank_call);
	double steps = grain.one_step ? 1 : rank->steps;
	double ranks = grain.one_rank ? 1 : (double)collectives->captured_count;

	totals->calls++;
	totals->duration += call->duration;
	totals->per_step += (double)call->duration / steps / ranks;
	traffic_add(&totals->traffic, collective_traffic(call));

	bool knows_exposed = rank_call->exposed != NONE || !isnan(rank->parts[PART_COMMUNICATION]);
	bool knows_transit = call->transit != NONE;
	bool knows_wait = knows_transit || !is_point_to_point(call->op);
	totals->exposed += knows_exposed ? (double)rank_call->cost : NAN;
	totals->transit += knows_transit ? (double)call->transit : NAN;
	totals->late += knows_wait ? (double)exposed_wait(collectives, rank_call) : NAN;
}

struct unblamed_waits sum_unblamed_waits(const struct collectives *collectives)
{
	struct unblamed_waits waits = { 0 };

	EACH(rank_call, collectives->calls) {
		const struct collective *collective = collective_of(collectives, rank_call);
		if (collective->pipeline) {
			double wait = (double)exposed_wait(collectives, rank_call);
			waits.between_stages += per_step_and_rank(collectives, rank_call, wait);
		}
		if (collective->uncaptured_wait)
			waits.maybe_uncaptured += per_step_and_rank(collectives, rank_call, (double)rank_call->cost);
	}

	return waits;
}
