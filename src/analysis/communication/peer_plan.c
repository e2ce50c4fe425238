#include "analysis/communication/peer_plan.h"

#include "base/text.h"
#include "model/sources.h"

/* Waits lie in the largest files, and a few ranks' are enough to name a missing one. */
enum { PEER_CAPTURE_LIMIT = 16 };

/* How many ranks the job has by this capture's account, or NONE. */
static int64_t world_size_of(const struct settings *settings)
{
	int64_t size = settings->world_size;
	for (size_t i = 0; i < settings->groups.count; i++) {
		const struct communicator *communicator = &settings->groups.items[i];
		if (text_equal(communicator->name, "default_group"))
			size = MAX(size, (int64_t)communicator->size);
	}

	return size;
}

struct peer_plan plan_peer_waits(struct selection *selection)
{
	struct peer_plan plan = { .wanted = true };
	int64_t world_size = NONE;
	int64_t bytes = 0;

	selection_keep_newest(selection, RECORDS_COLLECTIVES);
	EACH(capture, selection->captures) {
		world_size = MAX(world_size, world_size_of(&(*capture)->settings));

		int64_t size = source_size(*capture, RECORDS_EXCHANGES);
		if (!size)
			continue;

		plan.holders++;
		bytes += size;
		bool affordable = !selection->byte_budget || bytes <= selection->byte_budget;
		if (affordable && plan.chosen < PEER_CAPTURE_LIMIT)
			plan.chosen++;
	}

	plan.lacks_ranks = world_size != (int64_t)selection->captures.count;
	return plan;
}

struct dictionary peer_plan_captures(const struct peer_plan *plan, const struct selection *selection)
{
	struct dictionary chosen = { 0 };
	EACH(capture, selection->captures)
		if (chosen.keys.count < plan->chosen && source_size(*capture, RECORDS_EXCHANGES))
			dictionary_add(&chosen, &(*capture)->index, sizeof((*capture)->index));

	return chosen;
}

bool peer_plans_equal(const struct peer_plan *a, const struct peer_plan *b)
{
	return a->wanted == b->wanted && a->lacks_ranks == b->lacks_ranks && a->holders == b->holders &&
	       a->chosen == b->chosen;
}
