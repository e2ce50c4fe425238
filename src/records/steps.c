#include "records/steps.h"

#include "base/number.h"

int64_t step_length(const struct step *step)
{
	return step->parts[PART_COMPUTING] + step->parts[PART_COMMUNICATION] + step->parts[PART_FREE];
}

const char *phase_name(enum phase phase)
{
	static const char *const names[PHASE_COUNT] = { [PHASE_PREFILL] = "prefill", [PHASE_DECODE] = "decode" };

	return names[phase];
}

static int by_device_and_step(const void *left, const void *right)
{
	const struct step *a = &((const struct iteration *)left)->split;
	const struct step *b = &((const struct iteration *)right)->split;
	if (a->device != b->device)
		return compare_integers(a->device, b->device);

	return compare_integers(a->id, b->id);
}

const struct iteration *records_iteration(const struct records *records, int64_t device, int64_t step)
{
	iterations_vector iterations = iterations_in(records);
	if (!iterations.count)
		return NULL;

	struct iteration wanted = { .split = { .id = step, .device = device } };
	return bsearch(&wanted, iterations.items, iterations.count, sizeof(wanted), by_device_and_step);
}
