#include "model/derive.h"

#include "base/dictionary.h"
#include "base/intervals.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/text.h"
#include "read/shared/signatures.h"
#include "records/communication.h"
#include "records/host.h"

struct split {
	int32_t device, step;
	struct intervals compute, communication, either;
	int64_t bubble, kernels;
};

static void add_call(struct split *split, const struct kernel *kernel, const struct signature *signature)
{
	int64_t end = kernel->start + kernel->duration;
	const char *name = signature->texts[SIGNATURE_NAME];
	intervals_add(signature->class == CLASS_COMPUTE ? &split->compute : &split->communication, kernel->start, end);
	intervals_add(&split->either, kernel->start, end);
	split->kernels++;
	if (name && starts_with(path_name(name), "hcom_receive"))
		split->bubble += kernel->duration;
}

/* `next` is the call that follows the step, or NULL. */
static struct iteration finish_step(struct split *split, const struct kernel *next, bool serving)
{
	enum { LEAST_IDLE = 100000000, IDLE_FACTOR = 10 };
	const struct intervals *either = &split->either;
	int64_t start = either->list.items[0].start, end = intervals_end(either);
	/* As torch_npu does, the wait for the next step belongs to this one; but not a server's wait for requests. */
	if (next && next->device == split->device && split->step != NO_ID && next->step - 1 == split->step &&
	    !(serving && next->start - end > LEAST_IDLE && (next->start - end) / IDLE_FACTOR > end - start))
		end = MAX(end, next->start);
	int64_t exposed = either->length - split->compute.length;
	struct iteration iteration = { { wide_id(split->step),
					 wide_id(split->device),
					 NONE,
					 { split->compute.length, exposed, end - start - either->length },
					 split->communication.length - exposed,
					 split->bubble,
					 NONE },
				       start,
				       split->kernels,
				       NONE };
	intervals_clear(&split->compute);
	intervals_clear(&split->communication);
	intervals_clear(&split->either);
	split->bubble = split->kernels = 0;
	return iteration;
}

/* Into the records' iterations if they are `from` itself; else into their steps, which inferred ones are not. */
static void split_steps(struct records *records, const struct records *from, struct keyed *order, size_t count)
{
	const struct kernel *kernels = kernels_in(from).items;
	bool serving = records == from, whole = from->inferred && !serving;
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++)
		order[i].key = kernels[order[i].index].device * ((int64_t)1 << 32) +
			       (whole ? NO_ID : kernels[order[i].index].step);
	sort_keyed(order, count);
	struct split split = { 0 };
	for (size_t i = 0; i < count; i++) {
		const struct kernel *kernel = &kernels[order[i].index];
		split.device = kernel->device;
		split.step = whole ? NO_ID : kernel->step;
		add_call(&split, kernel, &signatures_in(from).items[kernel->signature]);
		if (i + 1 < count && order[i + 1].key == order[i].key)
			continue;
		struct iteration step =
			finish_step(&split, i + 1 < count ? &kernels[order[i + 1].index] : NULL, serving);
		if (!records_admit_time(records, step_length(&step.split)))
			continue;
		if (serving)
			VECTOR_PUSH(*writable_iterations(records), step);
		else
			VECTOR_PUSH(*writable_steps(records), step.split);
	}
	free(split.compute.list.items);
	free(split.communication.list.items);
	free(split.either.list.items);
}

void split_iterations(struct records *records)
{
	struct keyed *order = allocate(kernels_in(records).count, sizeof(*order));
	size_t count = 0;
	EACH(kernel, kernels_in(records))
		if (kernel->start != NONE && kernel->step != NO_ID &&
		    signatures_in(records).items[kernel->signature].class != CLASS_CARRIER)
			order[count++] = (struct keyed){ kernel->start, (size_t)(kernel - kernels_in(records).items) };
	split_steps(records, records, order, count);
	free(order);
}

enum read_result derive_steps(struct reading *reading, const struct records *kernels)
{
	enum { TOLERATED_PART = 100 };
	if (kernel_totals_in(kernels).count)
		return READ_ABSENT;
	bool marked = false;
	EACH(kernel, kernels_in(kernels))
		marked |= kernel->step != NO_ID && !kernels->inferred;
	struct keyed *order = allocate(kernels_in(kernels).count, sizeof(*order));
	size_t count = 0, untimed = 0, outside = 0;
	EACH(kernel, kernels_in(kernels)) {
		if (signatures_in(kernels).items[kernel->signature].class == CLASS_CARRIER)
			continue;
		if (kernel->start == NONE)
			untimed++;
		else if (marked && kernel->step == NO_ID)
			outside++;
		else
			order[count++] = (struct keyed){ kernel->start, (size_t)(kernel - kernels_in(kernels).items) };
	}
	if (untimed * TOLERATED_PART <= count)
		split_steps(reading->records, kernels, order, count);
	free(order);
	bool done = steps_in(reading->records).count > 0;
	if (untimed)
		reading_note(reading, done ? SEVERITY_WARNING : SEVERITY_ERROR,
			     done ? _("%zu calls have no start time, and count as free time") :
				    _("%zu calls have no start time, so the step split cannot be derived"),
			     untimed);
	else if (!done)
		reading_note(
			reading, SEVERITY_ERROR,
			count ? _("the start times lie impossibly far apart, so the step split cannot be derived") :
				_("no device work was recorded; check that the job ran kernels on the device while it "
				  "was "
				  "profiled"));
	if (outside)
		reading_note(reading, SEVERITY_INFO,
			     _("%zu calls lie outside every step, and are not in the step split"), outside);
	return done ? READ_DONE : READ_FAILED;
}

enum read_result derive_collectives(struct reading *reading, const struct records *kernels)
{
	EACH(kernel, kernels_in(kernels)) {
		const struct signature *signature = &signatures_in(kernels).items[kernel->signature];
		const char *name = signature_name(signature);
		if (signature->class != CLASS_COMMUNICATION)
			continue;
		struct collective_call call = bare_collective_call(name, collective_op(reading->pool, name));
		call.step = kernels->inferred ? NONE : wide_id(kernel->step);
		call.device = wide_id(kernel->device);
		call.start = kernel->start;
		call.duration = kernel->duration;
		VECTOR_PUSH(*writable_collective_calls(reading->records), call);
	}
	return kernel_totals_in(kernels).count ? READ_ABSENT : READ_DONE;
}

enum read_result derive_links(struct reading *reading, const struct records *from)
{
	EACH(exchange, exchanges_in(from))
		if (exchange->transport != TRANSPORT_COUNT && exchange->local_rank != NONE)
			VECTOR_PUSH(*writable_links(reading->records),
				    (struct link){ collective_op(reading->pool, exchange->call), exchange->communicator,
						   NONE, exchange->device, exchange->local_rank, exchange->peer, false,
						   exchange->transport, exchange->traffic });
	return links_in(reading->records).count ? READ_DONE : READ_ABSENT;
}

enum read_result derive_api_totals(struct reading *reading, const struct records *from)
{
	struct records *records = reading->records;
	struct dictionary known = { 0 };
	EACH(span, spans_in(from)) {
		int64_t key[] = { span->level, (intptr_t)span->name }, length = span->end - span->start;
		if (!level_is_cann(span->level) || !records_admit_time(records, length))
			continue;
		size_t number =
			NUMBER_FOR(&known, key, sizeof(key), *writable_api_totals(records),
				   (struct api_total){ intern(reading->pool, level_name(span->level)), span->name });
		struct api_total *total = &api_totals_in(records).items[number];
		total->calls++;
		total->total += length;
		total->longest = MAX(total->longest, length);
	}
	dictionary_free(&known);
	return api_totals_in(records).count ? READ_DONE : READ_ABSENT;
}
