#include "model/groups.h"

#include "base/dictionary.h"
#include "table/summaries.h"

/* Each communication call has a name of its own, and no group needs it. Returns the others' new numbers. */
static uint32_t *copy_signatures(struct records *into, const struct records *from)
{
	uint32_t *numbers = allocate(from->signatures.count, sizeof(*numbers));
	EACH(signature, from->signatures) {
		numbers[signature - from->signatures.items] = (uint32_t)into->signatures.count;
		if (signature->class != CLASS_COMMUNICATION)
			VECTOR_PUSH(into->signatures, *signature);
	}
	return numbers;
}

/* A folded group keeps the step of its first call, which still tells its phase. */
static void add_groups(struct records *into, const struct records *from, const uint32_t *numbers)
{
	struct dictionary known = { 0 };
	EACH(kernel, from->kernels) {
		if (from->signatures.items[kernel->signature].class != CLASS_COMPUTE)
			continue;
		int32_t key[] = { (int32_t)kernel->signature, kernel->device, kernel->stream,
				  into->steps_folded && kernel->step != NO_ID ? (int32_t)kernel_phase(from, kernel) :
										kernel->step };
		size_t number = dictionary_add(&known, key, sizeof(key));
		if (!into->groups.items || number == into->groups.count)
			VECTOR_PUSH(into->groups, (struct call_group){ { NONE, .signature = numbers[kernel->signature],
									 .step = kernel->step, .stream = kernel->stream,
									 .device = kernel->device } });
		struct call_group *group = &into->groups.items[number];
		tally_add(&group->tally, kernel);
		group->like.duration = group->tally.total;
	}
	dictionary_free(&known);
}

struct records *group_kernels(const struct records *kernels, bool fold_steps)
{
	struct records *records = records_new();
	records->failed = kernels->failed;
	records->inferred = kernels->inferred;
	records->names_only = kernels->names_only;
	records->clock_mhz = kernels->clock_mhz;
	records->steps_folded = fold_steps;
	notes_append(&records->notes, &kernels->notes);
	EACH(path, kernels->files)
		VECTOR_PUSH(records->files, *path);
	EACH(origin, kernels->origins)
		VECTOR_PUSH(records->origins, *origin);
	EACH(iteration, kernels->iterations)
		VECTOR_PUSH(records->iterations, *iteration);
	EACH(mark, kernels->marks)
		VECTOR_PUSH(records->marks, (struct kernel){ NONE, .step = mark->step, .device = mark->device });
	uint32_t *numbers = copy_signatures(records, kernels);
	EACH(total, kernels->totals)
		if (kernels->signatures.items[total->signature].class == CLASS_COMPUTE) {
			VECTOR_PUSH(records->totals, *total);
			records->totals.items[records->totals.count - 1].signature = numbers[total->signature];
		}
	add_groups(records, kernels, numbers);
	free(numbers);
	return records;
}
