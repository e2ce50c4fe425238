#include "model/kernel_checks.h"

#include "base/dictionary.h"
#include "base/number.h"
#include "base/text.h"
#include "read/shared/decimals.h"
#include "read/shared/signatures.h"
#include "records/call_order.h"
#include "records/device.h"
#include "records/groups.h"
#include "records/steps.h"

static bool lacks_core_type(const struct signature *signature)
{
	return signature->class == CLASS_COMPUTE && !signature->texts[SIGNATURE_CORE];
}

bool lacks_core_types(const struct records *kernels)
{
	EACH(signature, signatures_in(kernels))
		if (lacks_core_type(signature))
			return true;

	return false;
}

/* `core` is interned. */
static uint32_t add_signature_on_core(struct records *kernels, uint32_t number, const char *core)
{
	struct signature signature = writable_signatures(kernels)->items[number];
	signature.texts[SIGNATURE_CORE] = core;
	signature.category = category_of(signature.texts[SIGNATURE_TYPE], core);

	VECTOR_PUSH(*writable_signatures(kernels), signature);
	return (uint32_t)signatures_in(kernels).count - 1;
}

void take_core_types(struct records *kernels, const struct records *tasks, struct text_pool *pool)
{
	struct dictionary places = { 0 };
	VECTOR(const char *) cores = { 0 };
	EACH(task, tasks_in(tasks)) {
		int64_t place[] = { task->start, task->stream };
		const char *core = core_of_task_type(task->type);
		if (core && task->start != NONE && dictionary_add_new(&places, place, sizeof(place)))
			VECTOR_PUSH(cores, intern(pool, core));
	}

	struct dictionary variants = { 0 };
	VECTOR(uint32_t) numbers = { 0 };
	EACH(kernel, *writable_kernels(kernels)) {
		int64_t place[] = { kernel->start, wide_id(kernel->stream) };
		size_t task = dictionary_find(&places, place, sizeof(place));
		if (task >= cores.count || !lacks_core_type(kernel_signature(kernels, kernel)))
			continue;

		int64_t key[] = { kernel->signature, (intptr_t)cores.items[task] };
		size_t variant = NUMBER_FOR(&variants, key, sizeof(key), numbers,
					    add_signature_on_core(kernels, kernel->signature, cores.items[task]));
		kernel->signature = numbers.items[variant];
	}

	free(cores.items);
	free(numbers.items);
	dictionary_free(&places);
	dictionary_free(&variants);
}

static double compute_time_of(const struct records *records)
{
	double time = 0;
	EACH(kernel, kernels_in(records))
		if (kernel_signature(records, kernel)->class != CLASS_COMMUNICATION)
			time += (double)kernel->duration;
	EACH(group, call_groups_in(records))
		time += (double)group->tally.total;

	return time;
}

static bool is_same_call(const struct kernel *a, const struct kernel *b)
{
	return a->start == b->start && a->duration == b->duration && a->signature == b->signature &&
	       a->stream == b->stream && a->device == b->device;
}

/* This takes no memory, so that a sound table pays next to nothing. */
static bool repeats_first_call(kernels_vector calls)
{
	for (size_t i = 1; i < calls.count; i++)
		if (calls.items[0].start != NONE && is_same_call(&calls.items[0], &calls.items[i]))
			return true;

	return false;
}

void drop_repeated_calls(struct reading *reading)
{
	if (!repeats_first_call(kernels_in(reading->records)))
		return;

	kernels_vector *calls = writable_kernels(reading->records);
	struct dictionary seen = { 0 };
	size_t kept = 0;
	EACH(call, *calls) {
		int64_t key[] = { call->start, call->duration, call->signature, call->stream, call->device };
		if (call->start == NONE || dictionary_add_new(&seen, key, sizeof(key)))
			calls->items[kept++] = *call;
	}

	reading_note(reading, SEVERITY_WARNING,
		     _("%zu rows repeat earlier ones, start time and all; each is counted once"), calls->count - kept);
	calls->count = kept;
	dictionary_free(&seen);
}

void check_against_steps(struct reading *reading, const struct records *steps)
{
	/* Kernels add up to the computing, or to more where they overlap. */
	const double least_share = 0.9;

	double computing = 0;
	EACH(step, steps_in(steps))
		computing += (double)step->parts[PART_COMPUTING];

	/* A table that was grouped as it was read has no rows left to compare. */
	const double doubled_share = 1.9;
	double listed = compute_time_of(reading->records);
	if (!kernels_in(reading->records).count && computing > 0 && listed >= doubled_share * computing)
		reading_note(reading, SEVERITY_WARNING,
			     _("its kernels add up to %.0f%% of the computing in the step times, so its rows may be "
			       "repeated"),
			     100 * listed / computing);

	if (listed >= least_share * computing)
		return;

	reading->records->incomplete = true;
	reading_note(
		reading, SEVERITY_WARNING,
		_("its kernels add up to %.0f%% of the computing in the step times, so it is cut short or sampled"),
		100 * listed / computing);
}

/* The compute kernel that ends the longest gap, if that is longer than `*longest`; or NULL. */
static const struct kernel *after_longest_gap(const struct records *records, int64_t *longest)
{
	kernel_list calls = { 0 };
	EACH(kernel, kernels_in(records))
		if (kernel->start != NONE)
			VECTOR_PUSH(calls, kernel);
	sort_by_device_and_start(&calls);

	const struct kernel *found = NULL;
	int64_t end = 0;
	for (size_t i = 0; i < calls.count; i++) {
		const struct kernel *call = calls.items[i];
		if (i == 0 || call->device != calls.items[i - 1]->device)
			end = call->start;

		if (call->start - end > *longest && kernel_signature(records, call)->class == CLASS_COMPUTE) {
			*longest = call->start - end;
			found = call;
		}
		end = MAX(end, call->start + call->duration);
	}

	free(calls.items);
	return found;
}

static void keep_wait(void *wait, const char *name, const char *value)
{
	if (value && ends_with(name, "Wait Time(us)"))
		parse_fixed(value, US_AS_NS, wait);
}

void check_against_waits(struct reading *reading, const struct format_reader *reader)
{
	enum { LEAST_GAP_NS = 1000000, LEAST_FACTOR = 10 };

	int64_t gap = LEAST_GAP_NS;
	const struct kernel *kernel = after_longest_gap(reading->records, &gap);
	if (!kernel)
		return;

	/* The first kernel of a stream, or of a graph's iteration, has a wait of 0. */
	int64_t wait = 0;
	reading->path = reading->records->files.items[kernel->file];
	if (!reader->reread(reading, kernel, keep_wait, &wait) || wait <= 0 || wait > gap / LEAST_FACTOR)
		return;

	reading->records->incomplete = true;
	reading_note(
		reading, SEVERITY_WARNING,
		_("a kernel starts %.0f us after the one before, but has a wait time of %.0f us, so rows are missing"),
		(double)gap / 1e3, (double)wait / 1e3);
}
