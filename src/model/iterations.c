#include "model/iterations.h"

#include "attribution/call_causes.h"
#include "model/derive.h"
#include "model/phases.h"
#include "model/repeats.h"
#include "records/call_order.h"

static bool computes(const struct records *records, const struct kernel *call)
{
	return kernel_signature(records, call)->class == CLASS_COMPUTE;
}

/* Communication goes with the kernel before it, and calls outside the cuts get no step. */
static void number_calls(struct records *records, const struct kernel *const *calls, size_t count,
			 const struct cuts *cuts)
{
	struct kernel *kernels = kernels_in(records).items;
	size_t computed = 0;
	size_t cuts_passed = 0;

	for (size_t i = 0; i < count; i++) {
		if (computes(records, calls[i]))
			computed++;
		if (cuts_passed < cuts->list.count && cuts->list.items[cuts_passed] < computed)
			cuts_passed++;

		bool inside = cuts_passed && cuts_passed < cuts->list.count;
		kernels[calls[i] - kernels].step = inside ? (int32_t)cuts_passed - 1 : NO_ID;
	}
}

/* `calls` are one device's, in time order. */
static void infer_device_steps(struct records *records, const struct kernel *const *calls, size_t count,
			       const char *marker)
{
	kernel_list computing = { 0 };
	for (size_t i = 0; i < count; i++)
		if (computes(records, calls[i]))
			VECTOR_PUSH(computing, calls[i]);

	struct cuts cuts = find_cuts(records, computing.items, computing.count, marker);
	if (cuts.list.count > 1) {
		records->inferred = true;
		number_calls(records, calls, count, &cuts);
	}

	free(cuts.list.items);
	free(computing.items);
}

static void infer_steps(struct records *records, const char *marker)
{
	kernel_list calls = { 0 };
	EACH(call, kernels_in(records))
		if (call->start != NONE)
			VECTOR_PUSH(calls, call);
	sort_by_device_and_start(&calls);

	for (size_t first = 0, end; first < calls.count; first = end) {
		end = end_of_device(&calls, first);
		infer_device_steps(records, calls.items + first, end - first, marker);
	}

	free(calls.items);
}

/* The time after the iteration that is in no iteration, if the next of its device follows. */
static int64_t pause_after(iterations_vector iterations, size_t index)
{
	const struct iteration *iteration = &iterations.items[index];
	if (index + 1 == iterations.count || iteration[1].split.device != iteration->split.device ||
	    iteration[1].split.id - 1 != iteration->split.id)
		return 0;

	return MAX(iteration[1].start - iteration->start - step_length(&iteration->split), 0);
}

bool iterations_pause(const struct records *records)
{
	for (size_t i = 0; i < iterations_in(records).count; i++)
		if (pause_after(iterations_in(records), i))
			return true;

	return false;
}

void count_worked_pauses(struct records *records, const struct records *host)
{
	iterations_vector iterations = iterations_in(records);
	int64_t thread = main_thread_of(host);

	for (size_t i = 0; i < iterations.count; i++) {
		int64_t pause = pause_after(iterations, i);
		if (!pause)
			continue;

		int64_t end = iterations.items[i + 1].start;
		if (does_named_work(host, thread, end - pause, end) && records_admit_time(records, pause))
			iterations.items[i].split.parts[PART_FREE] += pause;
	}
}

void find_iterations(struct reading *reading, bool may_infer, const char *marker)
{
	struct records *records = reading->records;
	bool marked = records_have_step_numbers(records);
	if (!marked && (may_infer || marker))
		infer_steps(records, marker);

	if (marker && !records->inferred)
		reading_note(reading, SEVERITY_WARNING,
			     marked ? _("its steps are marked, so --iteration-marker %s is not used") :
				      _("no kernel has the name or type %s, so no iterations are marked"),
			     marker);

	bool has_iterations = records->inferred || (marked && looks_like_serving(records));
	if (!has_iterations)
		return;

	split_iterations(records);
	bool has_phases = label_phases(records);
	if (!has_phases && !records->inferred)
		writable_iterations(records)->count = 0;
}
