#include "model/iterations.h"

#include "attribution/call_causes.h"
#include "base/text.h"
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

/* The walk over one iteration's kernels. */
struct draft_walk {
	struct iteration *iteration; /* NULL for calls that are in none */
	bool has_attended;
	bool picked; /* a token has been picked, and no attention has run since */
	int64_t pass_start; /* of the first kernel after the pick, or NONE */
	int64_t drafts_start; /* once a draft is seen */
};

static void take_draft_call(struct draft_walk *walk, const struct kernel *call, const struct signature *signature)
{
	if (walk->picked && walk->pass_start == NONE)
		walk->pass_start = call->start;

	if (signature->category == CATEGORY_SAMPLING && contains_any(signature->texts[SIGNATURE_TYPE], "ArgMax")) {
		walk->picked = walk->has_attended;
		walk->pass_start = NONE;
	} else if (signature->category == CATEGORY_ATTENTION) {
		if (walk->picked && walk->iteration->drafts++ == 0)
			walk->drafts_start = walk->pass_start;
		walk->picked = false;
		walk->has_attended = true;
	}

	if (walk->iteration->drafts)
		walk->iteration->draft_time = call->start + call->duration - walk->drafts_start;
}

static void find_drafts(struct records *records)
{
	kernel_list calls = { 0 };
	EACH(call, kernels_in(records))
		if (call->start != NONE && call->step != NO_ID && computes(records, call))
			VECTOR_PUSH(calls, call);
	sort_by_device_step_and_start(&calls);

	struct iteration *iterations = iterations_in(records).items;
	struct draft_walk walk = { 0 };
	for (size_t i = 0; i < calls.count; i++) {
		const struct kernel *call = calls.items[i];
		if (i == 0 || call->step != calls.items[i - 1]->step || call->device != calls.items[i - 1]->device) {
			const struct iteration *found =
				records_iteration(records, wide_id(call->device), wide_id(call->step));
			walk = (struct draft_walk){ .iteration = found ? &iterations[found - iterations] : NULL };
		}

		if (walk.iteration)
			take_draft_call(&walk, call, kernel_signature(records, call));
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
	iterations_vector iterations = iterations_in(records);
	for (size_t i = 0; i < iterations.count; i++)
		if (pause_after(iterations, i))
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

	bool has_iterations =
		records->inferred || engine_steps_in(records).count || (marked && looks_like_serving(records));
	if (!has_iterations)
		return;

	split_iterations(records);
	find_drafts(records);
	bool has_phases = label_phases(records);
	if (!has_phases && !records->inferred)
		writable_iterations(records)->count = 0;
}
