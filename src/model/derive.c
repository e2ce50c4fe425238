#include "model/derive.h"

#include "attribution/attribute.h"
#include "base/dictionary.h"
#include "base/intervals.h"
#include "base/path.h"
#include "base/text.h"
#include "read/shared/signatures.h"
#include "records/call_order.h"
#include "records/communication.h"
#include "records/host.h"

enum split_unit {
	SPLIT_STEPS,
	SPLIT_DEVICES, /* each device's calls make one step, whatever their step numbers */
	SPLIT_ITERATIONS, /* these are steps too, but a server's wait for requests belongs to none */
};

/* The calls of one step of one device so far. */
struct step_work {
	int32_t device, step;
	struct intervals compute, communication, either;
	int64_t bubble, kernels;
};

static void add_call(struct step_work *work, const struct kernel *call, const struct signature *signature)
{
	int64_t end = call->start + call->duration;
	intervals_add(signature->class == CLASS_COMPUTE ? &work->compute : &work->communication, call->start, end);
	intervals_add(&work->either, call->start, end);
	work->kernels++;

	const char *name = signature->texts[SIGNATURE_NAME];
	if (name && starts_with(path_name(name), "hcom_receive"))
		work->bubble += call->duration;
}

static bool is_wait_for_requests(int64_t wait, int64_t iteration_length)
{
	enum { LEAST_WAIT_NS = 100000000, LEAST_LENGTHS = 10 };

	return wait > LEAST_WAIT_NS && wait / LEAST_LENGTHS > iteration_length;
}

/* As in torch_npu, the wait for the next step belongs to this one. `next` is the call that follows it, or NULL. */
static int64_t step_end(const struct step_work *work, const struct kernel *next, enum split_unit unit)
{
	int64_t start = work->either.list.items[0].start;
	int64_t end = intervals_end(&work->either);

	if (!next || next->device != work->device || work->step == NO_ID || next->step - 1 != work->step)
		return end;
	if (unit == SPLIT_ITERATIONS && is_wait_for_requests(next->start - end, end - start))
		return end;

	return MAX(end, next->start);
}

static struct iteration measure_step(const struct step_work *work, int64_t end)
{
	int64_t start = work->either.list.items[0].start;
	int64_t exposed = work->either.length - work->compute.length;

	struct step split = {
		.id = wide_id(work->step),
		.device = wide_id(work->device),
		.rank = NONE,
		.overlapped = work->communication.length - exposed,
		.bubble = work->bubble,
		.preparing = NONE,
	};
	split.parts[PART_COMPUTING] = work->compute.length;
	split.parts[PART_COMMUNICATION] = exposed;
	split.parts[PART_FREE] = end - start - work->either.length;

	return (struct iteration){ .split = split, .start = start, .kernels = work->kernels, .tokens = NONE };
}

static void keep_step(struct records *into, struct iteration step, enum split_unit unit)
{
	if (!records_admit_time(into, step_length(&step.split)))
		return;

	if (unit == SPLIT_ITERATIONS)
		VECTOR_PUSH(*writable_iterations(into), step);
	else
		VECTOR_PUSH(*writable_steps(into), step.split);
}

static void clear_step_work(struct step_work *work)
{
	intervals_clear(&work->compute);
	intervals_clear(&work->communication);
	intervals_clear(&work->either);
	work->bubble = 0;
	work->kernels = 0;
}

static int32_t step_of(const struct kernel *call, enum split_unit unit)
{
	return unit == SPLIT_DEVICES ? NO_ID : call->step;
}

/* `calls` are some of the kernels in `from`, and get sorted. */
static void split_steps(struct records *into, const struct records *from, kernel_list *calls, enum split_unit unit)
{
	if (unit == SPLIT_DEVICES)
		sort_by_device_and_start(calls);
	else
		sort_by_device_step_and_start(calls);

	struct step_work work = { 0 };
	for (size_t i = 0; i < calls->count; i++) {
		const struct kernel *call = calls->items[i];
		work.device = call->device;
		work.step = step_of(call, unit);
		add_call(&work, call, kernel_signature(from, call));

		bool is_last = i + 1 == calls->count;
		const struct kernel *next = is_last ? NULL : calls->items[i + 1];
		if (!is_last && next->device == work.device && step_of(next, unit) == work.step)
			continue;

		keep_step(into, measure_step(&work, step_end(&work, next, unit)), unit);
		clear_step_work(&work);
	}

	free(work.compute.list.items);
	free(work.communication.list.items);
	free(work.either.list.items);
}

void split_iterations(struct records *records)
{
	kernel_list calls = { 0 };
	EACH(call, kernels_in(records))
		if (call->start != NONE && call->step != NO_ID &&
		    kernel_signature(records, call)->class != CLASS_CARRIER)
			VECTOR_PUSH(calls, call);

	split_steps(records, records, &calls, SPLIT_ITERATIONS);
	free(calls.items);
}

/* The calls that a step split is made of, and how many it must leave out. */
struct timed_calls {
	kernel_list calls;
	size_t untimed, outside_steps;
};

static struct timed_calls list_timed_calls(const struct records *kernels)
{
	bool marked = !kernels->inferred && records_have_step_numbers(kernels);
	struct timed_calls timed = { 0 };

	EACH(call, kernels_in(kernels)) {
		if (kernel_signature(kernels, call)->class == CLASS_CARRIER)
			continue;

		if (call->start == NONE)
			timed.untimed++;
		else if (marked && call->step == NO_ID)
			timed.outside_steps++;
		else
			VECTOR_PUSH(timed.calls, call);
	}

	return timed;
}

static void note_split(struct reading *reading, const struct timed_calls *timed, bool done)
{
	if (timed->untimed && done)
		reading_note(reading, SEVERITY_WARNING, _("%zu calls have no start time, and count as free time"),
			     timed->untimed);
	else if (timed->untimed)
		reading_note(reading, SEVERITY_ERROR,
			     _("%zu calls have no start time, so the step split cannot be derived"), timed->untimed);
	else if (!done && timed->calls.count)
		reading_note(reading, SEVERITY_ERROR,
			     _("the start times lie impossibly far apart, so the step split cannot be derived"));
	else if (!done)
		reading_note(reading, SEVERITY_ERROR,
			     _("no device work was recorded; check that the job ran kernels on the device while it was "
			       "profiled"));

	if (timed->outside_steps)
		reading_note(reading, SEVERITY_INFO,
			     _("%zu calls lie outside every step, and are not in the step split"),
			     timed->outside_steps);
}

enum read_result derive_steps(struct reading *reading, const struct derivation *derivation)
{
	const struct records *kernels = derivation->from;
	enum { LEAST_TIMED_PER_UNTIMED = 100 };

	if (kernel_totals_in(kernels).count)
		return READ_ABSENT;

	/* Iterations that we inferred are not the job's steps. */
	enum split_unit unit = kernels->inferred ? SPLIT_DEVICES : SPLIT_STEPS;
	struct timed_calls timed = list_timed_calls(kernels);
	if (timed.untimed * LEAST_TIMED_PER_UNTIMED <= timed.calls.count)
		split_steps(reading->records, kernels, &timed.calls, unit);

	bool done = steps_in(reading->records).count > 0;
	note_split(reading, &timed, done);
	free(timed.calls.items);
	return done ? READ_DONE : READ_FAILED;
}

enum read_result derive_collectives(struct reading *reading, const struct derivation *derivation)
{
	const struct records *kernels = derivation->from;
	EACH(kernel, kernels_in(kernels)) {
		const struct signature *signature = kernel_signature(kernels, kernel);
		if (signature->class != CLASS_COMMUNICATION)
			continue;

		const char *name = signature_name(signature);
		struct collective_call call = bare_collective_call(name, collective_op(reading->pool, name));
		call.step = kernels->inferred ? NONE : wide_id(kernel->step);
		call.device = wide_id(kernel->device);
		call.start = kernel->start;
		call.duration = kernel->duration;
		VECTOR_PUSH(*writable_collective_calls(reading->records), call);
	}

	return kernel_totals_in(kernels).count ? READ_ABSENT : READ_DONE;
}

enum read_result derive_links(struct reading *reading, const struct derivation *derivation)
{
	const struct records *exchanges = derivation->from;
	EACH(exchange, exchanges_in(exchanges)) {
		if (exchange->transport == TRANSPORT_COUNT || exchange->local_rank == NONE)
			continue;

		struct link link = {
			.op = collective_op(reading->pool, exchange->call),
			.communicator = exchange->communicator,
			.step = NONE,
			.device = exchange->device,
			.source = exchange->local_rank,
			.target = exchange->peer,
			.transport = exchange->transport,
			.traffic = exchange->traffic,
		};
		VECTOR_PUSH(*writable_links(reading->records), link);
	}

	return links_in(reading->records).count ? READ_DONE : READ_ABSENT;
}

enum read_result derive_api_totals(struct reading *reading, const struct derivation *derivation)
{
	const struct records *spans = derivation->from;
	api_totals_vector *totals = writable_api_totals(reading->records);
	struct dictionary functions = { 0 };

	EACH(span, spans_in(spans)) {
		int64_t length = span->end - span->start;
		if (!level_is_cann(span->level) || !records_admit_time(reading->records, length))
			continue;

		int64_t key[] = { span->level, (intptr_t)span->name };
		size_t number = NUMBER_FOR(&functions, key, sizeof(key), *totals,
					   (struct api_total){ .level = intern(reading->pool, level_name(span->level)),
							       .name = span->name });

		struct api_total *total = &totals->items[number];
		total->calls++;
		total->total += length;
		total->longest = MAX(total->longest, length);
	}

	dictionary_free(&functions);
	return totals->count ? READ_DONE : READ_ABSENT;
}

enum read_result derive_attributions(struct reading *reading, const struct derivation *derivation)
{
	attribute_calls(reading->records, derivation->capture, derivation->from, derivation->help, reading->pool);
	return READ_DONE;
}
