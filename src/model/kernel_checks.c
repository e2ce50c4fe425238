#include "model/kernel_checks.h"

#include <math.h>

#include "base/dictionary.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "read/shared/decimals.h"
#include "read/shared/signatures.h"
#include "records/call_order.h"
#include "records/device.h"
#include "records/groups.h"
#include "records/steps.h"

/* A table with less than this share of what another file gives has lost rows. */
#define LEAST_SHARE 0.9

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

	const struct signature *signatures = signatures_in(records).items;
	EACH(total, kernel_totals_in(records))
		if (signatures && signatures[total->signature].class == CLASS_COMPUTE)
			time += (double)total->total;

	return time;
}

/* This takes no memory, so that a sound table pays next to nothing. */
static bool repeats_first_call(kernels_vector calls)
{
	for (size_t i = 1; i < calls.count; i++)
		if (kernel_repeats(&calls.items[0], &calls.items[i]))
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

static bool has_step(const struct records *steps, int64_t id)
{
	EACH(step, steps_in(steps))
		if (step->id == id || step->id == NONE)
			return true;

	return false;
}

/* The last step of the calls, or NONE. */
static int64_t last_step_of(const struct records *records)
{
	int64_t last = NONE;
	EACH(kernel, kernels_in(records))
		last = MAX(last, wide_id(kernel->step));
	EACH(mark, step_marks_in(records))
		last = MAX(last, wide_id(mark->step));

	return last;
}

void check_against_steps(struct reading *reading, const struct records *steps)
{
	int64_t last_step = last_step_of(reading->records);
	if (last_step != NONE && steps_in(steps).count && !has_step(steps, last_step))
		notes_add(reading->notes, SEVERITY_WARNING, steps->files.items[0],
			  _("it lacks step %" PRId64 ", which %s has, so it is cut short or of another run"), last_step,
			  path_name(reading->path));

	double computing = 0;
	EACH(step, steps_in(steps))
		computing += (double)step->parts[PART_COMPUTING];

	/* Kernels add up to the computing, or to more where they overlap. */
	double listed = compute_time_of(reading->records);
	if (listed >= LEAST_SHARE * computing)
		return;

	reading->records->incomplete = true;
	reading_note(
		reading, SEVERITY_WARNING,
		_("its kernels add up to %.0f%% of the computing in the step times, so it is cut short or sampled"),
		100 * listed / computing);
}

void check_against_kernels(struct reading *reading, const struct records *other)
{
	double listed = compute_time_of(reading->records);
	double expected = compute_time_of(other);
	if (listed >= LEAST_SHARE * expected)
		return;

	reading->records->incomplete = true;
	reading_note(reading, SEVERITY_WARNING,
		     _("its kernels add up to %.0f%% of those in %s, so it is cut short or sampled"),
		     100 * listed / expected, path_name(other->files.items[0]));
}

static double total_length(const struct records *steps)
{
	double length = 0;
	EACH(step, steps_in(steps))
		length += (double)step_length(step);

	return length;
}

void check_steps_against_steps(struct reading *reading, const struct records *other)
{
	const double tolerance = 0.02;

	double length = total_length(reading->records);
	double expected = total_length(other);
	if (length > 0 && expected > 0 && fabs(length - expected) > tolerance * expected)
		reading_note(
			reading, SEVERITY_WARNING,
			_("its steps add up to %.0f%% of those in %s, so one of the two is damaged or of another run"),
			100 * length / expected, path_name(other->files.items[0]));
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
