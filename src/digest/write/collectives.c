/* What a digest keeps of communication calls. */
#include "analysis/communication/attendances.h"
#include "digest/write/parts.h"

void condense_collectives(struct records *records, struct selection *selection)
{
	struct meetings meetings = { 0 };
	attendances_collect(&meetings, selection, true);
	EACH(own, meetings.attendances) {
		struct measured_call measured = { own->call,	 own->fused_count > 0, own->overlapped,
						  own->exposed,	 own->local_rank,      own->peer,
						  own->peer_wait };
		measured.call.step = own->marked_step;
		VECTOR_PUSH(*writable_measured_calls(records), measured);
	}
	meetings_free(&meetings);
}
