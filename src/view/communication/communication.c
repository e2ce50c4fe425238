#include "view/communication/communication.h"

void build_from_collectives(const struct request *request, collectives_filler *fill)
{
	request->table->when_empty = _("No communication call was recorded.");

	struct peer_plan plan = peer_plan_with_notes(request->selection);
	const struct collectives *collectives = collectives_of(request->selection, plan);
	if (collectives)
		fill(request, collectives);
	analysis_release(collectives);
}
