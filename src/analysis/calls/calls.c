#include "analysis/calls/calls.h"

#include "analysis/calls/call_filter.h"
#include "analysis/calls/ranges.h"
#include "analysis/calls/step_count.h"
#include "base/sort.h"

struct run {
	struct calls *calls;
	const struct selection *selection;
	struct call_filter filter;
};

struct summary {
	const struct capture *capture;
	struct records *records;

	VECTOR(uint32_t) picked;
	struct notes notes;
};

static void reduce(const void *context, const struct capture *capture, struct records *records, void *own)
{
	enum { UNSEEN, REFUSED, PASSED };
	const struct run *run = context;
	const struct call_filter *filter = &run->filter;
	struct call_source source = { capture, records };
	if (call_filter_tests(filter, KEY_RANGE))
		source.ranges = ranges_of_calls(run->selection, capture, records);
	struct summary *summary = own;
	*summary = (struct summary){ capture, records_retain(records) };
	check_kernels(run->selection, &source, &summary->notes);
	unsigned char *memo = allocate(signatures_in(records).count, 1);
	EACH(kernel, kernels_in(records)) {
		if (memo[kernel->signature] == UNSEEN)
			memo[kernel->signature] =
				call_filter_passes_signature(filter, &source, kernel) ? PASSED : REFUSED;
		if (memo[kernel->signature] == PASSED && call_filter_passes_place(filter, &source, kernel) &&
		    call_filter_passes_rest(filter, &source, kernel))
			VECTOR_PUSH(summary->picked, (uint32_t)(kernel - kernels_in(records).items));
	}
	free(memo);
	free(source.ranges);
}

static void merge(void *context, void *own)
{
	struct calls *calls = ((struct run *)context)->calls;
	struct summary *summary = own;
	const struct capture *capture = summary->capture;
	struct call_owner owner = { { .index = capture->index,
				      .name = capture->name,
				      .kind = capture->kind,
				      .settings = capture->settings },
				    summary->records };
	EACH(device, capture->devices)
		VECTOR_PUSH(owner.capture.devices, *device);
	EACH(index, summary->picked)
		VECTOR_PUSH(calls->list, (struct call){ (uint32_t)calls->owners.count, *index });
	VECTOR_PUSH(calls->owners, owner);
	calls->totals_only |= kernel_totals_in(summary->records).count > 0;
	notes_append(&((struct run *)context)->selection->table->notes, &summary->notes);
	notes_free(&summary->notes);
	free(summary->picked.items);
}

bool calls_collect(struct calls *calls, struct selection *selection, const struct conditions *conditions)
{
	static const struct reducer reducer = { RECORDS_KERNELS, sizeof(struct summary), reduce, merge };
	struct run run = { calls, selection };
	if (!call_filter_prepare(&run.filter, selection, conditions))
		return false;
	call_filter_choose_captures(&run.filter, selection, false);
	if ((call_filter_tests(&run.filter, KEY_RANGE) && !ranges_load(selection)) ||
	    !selection_reduce(selection, &reducer, &run))
		return false;
	if (calls->totals_only && !calls->list.count) {
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("op_statistic has totals only. Single calls need kernel_details.csv, op_summary*.csv, the "
			     "profiler database or the trace."));
		return false;
	}
	return true;
}

const struct kernel *call_kernel(const struct calls *calls, struct call call)
{
	return &kernels_in(calls->owners.items[call.owner].records).items[call.index];
}

struct call_source call_source_of(const struct calls *calls, struct call call)
{
	return (struct call_source){ &calls->owners.items[call.owner].capture,
				     calls->owners.items[call.owner].records };
}

int64_t call_start(const struct calls *calls, struct call call)
{
	const struct kernel *kernel = call_kernel(calls, call);
	return kernel->start == NONE ?
		       NONE :
		       kernel->start - records_origin(calls->owners.items[call.owner].records, kernel->device);
}

void calls_sort_by_start(struct calls *calls)
{
	struct keyed *order = allocate(calls->list.count, sizeof(*order));
	for (size_t i = 0; i < calls->list.count; i++) {
		struct call call = calls->list.items[i];
		int64_t start = call_start(calls, call);
		order[i] = (struct keyed){ start == NONE ? INT64_MAX : start, (size_t)call.owner << 32 | call.index };
	}
	sort_keyed(order, calls->list.count);
	for (size_t i = 0; i < calls->list.count; i++)
		calls->list.items[i] = (struct call){ (uint32_t)(order[i].index >> 32), (uint32_t)order[i].index };
	free(order);
}

void calls_free(struct calls *calls)
{
	EACH(owner, calls->owners) {
		records_release(owner->records);

		free(owner->capture.devices.items);
	}
	free(calls->owners.items);
	free(calls->list.items);
}
