#include "table/groups.h"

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
static int32_t step_key(const struct grouper *grouper, const struct records *from, const struct kernel *kernel)
{
	if (!grouper->into->steps_folded || kernel->step == NO_ID)
		return kernel->step;
	return from->iterations.count ? (int32_t)kernel_phase(from, kernel) : PHASE_UNKNOWN;
}

static struct call_group *group_for(struct grouper *grouper, const struct records *from, const struct kernel *kernel)
{
	struct records *into = grouper->into;
	uint32_t *latest = &grouper->latest.items[kernel->signature];
	struct call_group *group = *latest ? &into->groups.items[*latest - 1] : NULL;
	int32_t step = step_key(grouper, from, kernel);
	if (group && group->like.device == kernel->device && group->like.stream == kernel->stream &&
	    step_key(grouper, from, &group->like) == step)
		return group;
	int32_t key[] = { (int32_t)kernel->signature, kernel->device, kernel->stream, step };
	size_t number = NUMBER_FOR(&grouper->groups, key, sizeof(key), into->groups,
				   (struct call_group){ { NONE, .signature = kernel->signature, .step = kernel->step,
							  .stream = kernel->stream, .device = kernel->device } });
	*latest = (uint32_t)number + 1;
	return &into->groups.items[number];
}

void grouper_mark_steps(struct grouper *grouper, const struct records *from, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct kernel *kernel = &from->kernels.items[i];
		if (kernel->step != NO_ID &&
		    (!i || kernel->step != kernel[-1].step || kernel->device != kernel[-1].device) &&
		    dictionary_add_new(&grouper->marks, (int32_t[]){ kernel->device, kernel->step },
				       2 * sizeof(int32_t)))
			VECTOR_PUSH(grouper->into->marks, *kernel);
	}
}

void grouper_take(struct grouper *grouper, const struct records *from, size_t count)
{
	grouper_mark_steps(grouper, from, count);
	while (!grouper->latest.items || grouper->latest.count < from->signatures.count)
		VECTOR_PUSH(grouper->latest, 0);
	for (size_t i = 0; i < count; i++) {
		const struct kernel *kernel = &from->kernels.items[i];
		if (from->signatures.items[kernel->signature].class != CLASS_COMPUTE)
			continue;
		struct call_group *group = group_for(grouper, from, kernel);
		tally_add(&group->tally, kernel);
		group->like.duration = group->tally.total;
	}
}

void grouper_free(struct grouper *grouper)
{
	dictionary_free(&grouper->groups);
	dictionary_free(&grouper->marks);
	free(grouper->latest.items);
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
	uint32_t *numbers = copy_signatures(records, kernels);
	EACH(total, kernels->totals)
		if (kernels->signatures.items[total->signature].class == CLASS_COMPUTE) {
			VECTOR_PUSH(records->totals, *total);
			records->totals.items[records->totals.count - 1].signature = numbers[total->signature];
		}
	struct grouper grouper = { records };
	grouper_take(&grouper, kernels, kernels->kernels.count);
	grouper_free(&grouper);
	EACH(group, records->groups)
		group->like.signature = numbers[group->like.signature];
	free(numbers);
	return records;
}
