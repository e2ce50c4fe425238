#include "records/groups.h"

void call_group_free(void *group)
{
	tally_free(&((struct call_group *)group)->tally);
}

size_t call_group_bytes(const void *group)
{
	return ((const struct call_group *)group)->tally.durations.bins.count * sizeof(struct histogram_bin);
}

/* Each communication call has a name of its own, and no group needs it. Returns the others' new numbers. */
static uint32_t *copy_signatures(struct records *into, const struct records *from)
{
	uint32_t *numbers = allocate(signatures_in(from).count, sizeof(*numbers));
	EACH(signature, signatures_in(from)) {
		numbers[signature - signatures_in(from).items] = (uint32_t)signatures_in(into).count;
		if (signature->class != CLASS_COMMUNICATION)
			VECTOR_PUSH(*writable_signatures(into), *signature);
	}
	return numbers;
}

/* A folded group keeps the step of its first call, which still tells its phase. */
static int32_t step_key(const struct grouper *grouper, const struct records *from, const struct kernel *kernel)
{
	if (!grouper->into->steps_folded || kernel->step == NO_ID)
		return kernel->step;
	return iterations_in(from).count ? (int32_t)kernel_phase(from, kernel) : PHASE_UNKNOWN;
}

static struct call_group *group_for(struct grouper *grouper, const struct records *from, const struct kernel *kernel)
{
	struct records *into = grouper->into;
	uint32_t *latest = &grouper->latest.items[kernel->signature];
	struct call_group *group = *latest ? &call_groups_in(into).items[*latest - 1] : NULL;
	int32_t step = step_key(grouper, from, kernel);
	if (group && group->like.device == kernel->device && group->like.stream == kernel->stream &&
	    step_key(grouper, from, &group->like) == step)
		return group;
	int32_t key[] = { (int32_t)kernel->signature, kernel->device, kernel->stream, step };
	size_t number = NUMBER_FOR(&grouper->groups, key, sizeof(key), *writable_call_groups(into),
				   (struct call_group){ { NONE, .signature = kernel->signature, .step = kernel->step,
							  .stream = kernel->stream, .device = kernel->device } });
	*latest = (uint32_t)number + 1;
	return &call_groups_in(into).items[number];
}

void grouper_mark_steps(struct grouper *grouper, const struct records *from, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct kernel *kernel = &kernels_in(from).items[i];
		if (kernel->step != NO_ID &&
		    (!i || kernel->step != kernel[-1].step || kernel->device != kernel[-1].device) &&
		    dictionary_add_new(&grouper->marks, (int32_t[]){ kernel->device, kernel->step },
				       2 * sizeof(int32_t)))
			VECTOR_PUSH(*writable_step_marks(grouper->into), *kernel);
	}
}

void grouper_take(struct grouper *grouper, const struct records *from, size_t count)
{
	grouper_mark_steps(grouper, from, count);
	while (!grouper->latest.items || grouper->latest.count < signatures_in(from).count)
		VECTOR_PUSH(grouper->latest, 0);
	for (size_t i = 0; i < count; i++) {
		const struct kernel *kernel = &kernels_in(from).items[i];
		if (signatures_in(from).items[kernel->signature].class != CLASS_COMPUTE)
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
	EACH(origin, origins_in(kernels))
		VECTOR_PUSH(*writable_origins(records), *origin);
	EACH(iteration, iterations_in(kernels))
		VECTOR_PUSH(*writable_iterations(records), *iteration);
	uint32_t *numbers = copy_signatures(records, kernels);
	EACH(total, kernel_totals_in(kernels))
		if (signatures_in(kernels).items[total->signature].class == CLASS_COMPUTE) {
			VECTOR_PUSH(*writable_kernel_totals(records), *total);
			kernel_totals_in(records).items[kernel_totals_in(records).count - 1].signature =
				numbers[total->signature];
		}
	struct grouper grouper = { records };
	grouper_take(&grouper, kernels, kernels_in(kernels).count);
	grouper_free(&grouper);
	EACH(group, call_groups_in(records))
		group->like.signature = numbers[group->like.signature];
	free(numbers);
	return records;
}
