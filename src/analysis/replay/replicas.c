#include "analysis/replay/replicas.h"

#include "model/sources.h"

static bool has_kernels(const struct rank *rank)
{
	return !rank->capture->digest && source_size(rank->capture, RECORDS_KERNELS);
}

static bool have_same_calls(const struct collectives *collectives, const struct rank *a, const struct rank *b)
{
	if (a->call_count != b->call_count || !a->call_count || rank_stage(a) != rank_stage(b))
		return false;

	const struct rank_call *calls = collectives->calls.items;
	for (size_t i = 0; i < a->call_count; i++) {
		const struct collective_call *of_a = &calls[a->first_call + i].call;
		const struct collective_call *of_b = &calls[b->first_call + i].call;
		if (of_a->op != of_b->op || of_a->start == NONE || of_b->start == NONE)
			return false;
	}

	return true;
}

replica_list find_replicas(const struct collectives *collectives, size_t most)
{
	VECTOR(const struct rank *) with_kernels = { 0 };
	for (size_t i = 0; i < collectives->captured_count; i++)
		if (has_kernels(&collectives->ranks.items[i]))
			VECTOR_PUSH(with_kernels, &collectives->ranks.items[i]);

	replica_list replicas = { 0 };
	for (size_t i = 0; i < collectives->captured_count && replicas.count < most; i++) {
		const struct rank *rank = &collectives->ranks.items[i];
		if (has_kernels(rank))
			continue;

		EACH(candidate, with_kernels) {
			if (have_same_calls(collectives, rank, *candidate)) {
				VECTOR_PUSH(replicas,
					    (struct replica){ .without_kernels = rank, .replica = *candidate });
				break;
			}
		}
	}

	free(with_kernels.items);
	return replicas;
}
