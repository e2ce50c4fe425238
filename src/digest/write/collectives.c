/* What a digest keeps of communication calls. */
#include "analysis/communication/rank_calls.h"
#include "digest/write/parts.h"

void condense_collectives(struct records *records, struct selection *selection)
{
	struct peer_plan plan = plan_peer_waits(selection);
	struct collectives unmatched = { 0 };
	rank_calls_collect(&unmatched, selection, &plan);

	EACH(rank_call, unmatched.calls) {
		struct measured_call measured = {
			.call = rank_call->call,
			.fused = rank_call->fused_count > 0,
			.overlapped = rank_call->overlapped,
			.exposed = rank_call->exposed,
			.local_rank = rank_call->local_rank,
			.peer = rank_call->peer,
			.peer_wait = rank_call->peer_wait,
		};
		measured.call.step = rank_call->marked_step;
		VECTOR_PUSH(*writable_measured_calls(records), measured);
	}

	collectives_free(&unmatched);
}
