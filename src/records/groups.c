#include "records/groups.h"

void call_group_free(void *group)
{
	tally_free(&((struct call_group *)group)->tally);
}

size_t call_group_bytes(const void *group)
{
	return ((const struct call_group *)group)->tally.durations.bins.count * sizeof(struct histogram_bin);
}

/*
 * Leaves out communication, in which each call has a name of its own that no group needs. Returns the new number of
 * each signature, for the caller to free.
 */
static uint32_t *copy_signatures(struct records *into, const struct records *from)
{
	signatures_vector signatures = signatures_in(from);
	uint32_t *new_numbers = allocate(signatures.count, sizeof(*new_numbers));

	for (size_t i = 0; i < signatures.count; i++) {
		new_numbers[i] = (uint32_t)signatures_in(into).count;
		if (signatures.items[i].class != CLASS_COMMUNICATION)
			VECTOR_PUSH(*writable_signatures(into), signatures.items[i]);
	}
	return new_numbers;
}

/*
 * The call's step, or its phase where steps are folded. A folded group keeps the step of its first call, which still
 * tells its phase.
 */
static int32_t step_key(const struct grouper *grouper, const struct records *from, const struct kernel *kernel)
{
	if (!grouper->into->steps_folded || kernel->step == NO_ID)
		return kernel->step;

	return iterations_in(from).count ? (int32_t)kernel_phase(from, kernel) : PHASE_UNKNOWN;
}

static struct call_group empty_group_like(const struct kernel *kernel, const struct attribution *attribution)
{
	struct kernel like = {
		.start = NONE,
		.signature = kernel->signature,
		.step = kernel->step,
		.stream = kernel->stream,
		.device = kernel->device,
	};

	return (struct call_group){
		.like = like,
		.pass = attribution->pass,
		.part = attribution->part,
		.from_host = attribution->from_host,
	};
}

struct attribution attribution_of_group(const struct call_group *group)
{
	struct attribution attribution = NO_ATTRIBUTION;
	attribution.pass = group->pass;
	attribution.part = group->part;
	attribution.from_host = group->from_host;
	return attribution;
}

static const struct attribution *attribution_of_call(const struct grouper *grouper, const struct records *from,
						     const struct kernel *kernel)
{
	static const struct attribution none = { .part = MODEL_OTHER };

	if (!grouper->attributions)
		return &none;

	const struct attribution *found =
		attribution_at(grouper->attributions, (size_t)(kernel - kernels_in(from).items));
	return found ? found : &none;
}

static struct call_group *group_for(struct grouper *grouper, const struct records *from, const struct kernel *kernel)
{
	struct records *into = grouper->into;
	int32_t step = step_key(grouper, from, kernel);
	const struct attribution *attribution = attribution_of_call(grouper, from, kernel);

	/* Most calls belong with the last one of their signature, which saves hashing. */
	uint32_t *latest = &grouper->latest.items[kernel->signature];
	if (*latest) {
		struct call_group *group = &call_groups_in(into).items[*latest - 1];
		bool same_stream = group->like.device == kernel->device && group->like.stream == kernel->stream;
		bool same_part = group->pass == attribution->pass && group->part == attribution->part;
		if (same_stream && same_part && step_key(grouper, from, &group->like) == step)
			return group;
	}

	call_groups_vector *groups = writable_call_groups(into);
	int32_t key[] = {
		(int32_t)kernel->signature, kernel->device, kernel->stream, step, (int32_t)attribution->pass,
		(int32_t)attribution->part,
	};
	size_t number = NUMBER_FOR(&grouper->groups, key, sizeof(key), *groups, empty_group_like(kernel, attribution));

	*latest = (uint32_t)number + 1;
	return &groups->items[number];
}

/* The first `count` calls, which still belong to the records. */
static kernels_vector first_kernels(const struct records *records, size_t count)
{
	kernels_vector kernels = kernels_in(records);
	kernels.count = MIN(kernels.count, count);
	return kernels;
}

void grouper_mark_steps(struct grouper *grouper, const struct records *from, size_t count)
{
	kernels_vector kernels = first_kernels(from, count);

	EACH(kernel, kernels) {
		if (kernel->step == NO_ID)
			continue;

		/* Most calls are in the step of the call before them, which saves hashing. */
		if (kernel > kernels.items && kernel->step == kernel[-1].step && kernel->device == kernel[-1].device)
			continue;

		int32_t key[] = { kernel->device, kernel->step };
		if (dictionary_add_new(&grouper->marks, key, sizeof(key)))
			VECTOR_PUSH(*writable_step_marks(grouper->into), *kernel);
	}
}

void grouper_take(struct grouper *grouper, const struct records *from, size_t count)
{
	kernels_vector kernels = first_kernels(from, count);
	signatures_vector signatures = signatures_in(from);
	if (!signatures.count)
		return;

	grouper_mark_steps(grouper, from, count);
	while (!grouper->latest.items || grouper->latest.count < signatures.count)
		VECTOR_PUSH(grouper->latest, 0);

	EACH(kernel, kernels) {
		if (!grouper->taken++)
			grouper->first_call = *kernel;
		else if (kernel_repeats(kernel, &grouper->first_call))
			grouper->has_repeats = true;

		if (signatures.items[kernel->signature].class != CLASS_COMPUTE)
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

/* Copies what describes the capture as a whole. */
static void copy_capture_details(struct records *into, const struct records *from)
{
	into->failed = from->failed;
	into->inferred = from->inferred;
	into->incomplete = from->incomplete;
	into->names_only = from->names_only;
	into->clock_mhz = from->clock_mhz;
	notes_append(&into->notes, &from->notes);

	EACH(path, from->files)
		VECTOR_PUSH(into->files, *path);
	EACH(origin, origins_in(from))
		VECTOR_PUSH(*writable_origins(into), *origin);
	EACH(iteration, iterations_in(from))
		VECTOR_PUSH(*writable_iterations(into), *iteration);
}

static void copy_compute_totals(struct records *into, const struct records *from, const uint32_t *new_numbers)
{
	signatures_vector signatures = signatures_in(from);
	if (!signatures.count)
		return;

	EACH(total, kernel_totals_in(from)) {
		if (signatures.items[total->signature].class != CLASS_COMPUTE)
			continue;

		struct kernel_total copy = *total;
		copy.signature = new_numbers[total->signature];
		VECTOR_PUSH(*writable_kernel_totals(into), copy);
	}
}

struct records *group_kernels(const struct records *kernels, const struct records *attributions, bool fold_steps)
{
	struct records *records = records_new();
	records->steps_folded = fold_steps;
	copy_capture_details(records, kernels);

	uint32_t *new_numbers = copy_signatures(records, kernels);
	copy_compute_totals(records, kernels, new_numbers);

	struct grouper grouper = { .into = records, .attributions = attributions };
	grouper_take(&grouper, kernels, kernels_in(kernels).count);
	grouper_free(&grouper);

	EACH(group, call_groups_in(records))
		group->like.signature = new_numbers[group->like.signature];
	free(new_numbers);
	return records;
}
