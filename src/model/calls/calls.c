#include "model/calls/calls.h"

#include "base/sort.h"
#include "model/calls/call_filter.h"
#include "model/calls/ranges.h"
#include "model/calls/step_count.h"

struct call_search {
	struct calls *calls;
	const struct selection *selection;
	struct call_filter filter;
	unsigned needs;
};

/* The calls of one capture that pass the filter. */
struct picked_calls {
	const struct capture *capture;
	struct records *records, *attributions;
	VECTOR(uint32_t) indexes;
	struct notes notes;
};

static void pick_calls(const void *context, const struct capture *capture, struct records *records, void *summary)
{
	const struct call_search *search = context;
	const struct call_filter *filter = &search->filter;
	struct picked_calls *picked = summary;
	*picked = (struct picked_calls){ .capture = capture, .records = records_retain(records) };

	struct call_source source = call_source_open(search->selection, capture, records, search->needs);
	if (source.attributions)
		picked->attributions = records_retain(source.attributions);
	check_kernels(search->selection, &source, &picked->notes);

	size_t signature_count = signatures_in(records).count;
	bool *signature_passes = allocate(signature_count, sizeof(*signature_passes));
	for (uint32_t i = 0; i < signature_count; i++)
		signature_passes[i] = call_filter_passes_signature(filter, &source, &(struct kernel){ .signature = i });

	kernels_vector kernels = kernels_in(records);
	EACH(call, kernels)
		if (signature_passes[call->signature] && call_filter_passes_place(filter, &source, call) &&
		    call_filter_passes_rest(filter, &source, call))
			VECTOR_PUSH(picked->indexes, (uint32_t)(call - kernels.items));

	free(signature_passes);
	call_source_close(&source);
}

static struct capture copy_identity(const struct capture *capture)
{
	struct capture copy = {
		.index = capture->index,
		.name = capture->name,
		.kind = capture->kind,
		.settings = capture->settings,
	};

	EACH(device, capture->devices)
		VECTOR_PUSH(copy.devices, *device);
	return copy;
}

static void add_picked_calls(void *context, void *summary)
{
	const struct call_search *search = context;
	struct calls *calls = search->calls;
	struct picked_calls *picked = summary;

	uint32_t owner = (uint32_t)calls->owners.count;
	struct call_owner added = {
		.capture = copy_identity(picked->capture),
		.records = picked->records,
		.attributions = picked->attributions,
	};
	VECTOR_PUSH(calls->owners, added);
	EACH(index, picked->indexes)
		VECTOR_PUSH(calls->list, (struct call){ .owner = owner, .index = *index });
	calls->totals_only |= kernel_totals_in(picked->records).count > 0;

	notes_append(&search->selection->table->notes, &picked->notes);
	notes_free(&picked->notes);
	free(picked->indexes.items);
}

bool calls_collect(struct calls *calls, struct selection *selection, const struct conditions *conditions)
{
	static const struct reducer reducer = {
		.needs = RECORDS_KERNELS,
		.summary_size = sizeof(struct picked_calls),
		.reduce = pick_calls,
		.merge = add_picked_calls,
	};

	struct call_search search = {
		.calls = calls,
		.selection = selection,
		.needs = calls->needs | conditions_need(conditions),
	};
	if (!call_filter_prepare(&search.filter, selection, conditions))
		return false;

	call_filter_choose_captures(&search.filter, selection, false);
	if ((search.needs & NEEDS_RANGES) && !ranges_load(selection))
		return false;
	if (!selection_reduce(selection, &reducer, &search))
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
	const struct call_owner *owner = &calls->owners.items[call.owner];
	return (struct call_source){
		.capture = &owner->capture,
		.records = owner->records,
		.attributions = owner->attributions,
	};
}

int64_t call_start(const struct calls *calls, struct call call)
{
	const struct kernel *kernel = call_kernel(calls, call);
	if (kernel->start == NONE)
		return NONE;

	return kernel->start - records_origin(calls->owners.items[call.owner].records, kernel->device);
}

void calls_sort_by_start(struct calls *calls)
{
	struct keyed *order = allocate(calls->list.count, sizeof(*order));
	for (size_t i = 0; i < calls->list.count; i++) {
		int64_t start = call_start(calls, calls->list.items[i]);
		order[i] = (struct keyed){ .key = start == NONE ? INT64_MAX : start, .index = i };
	}

	sort_keyed(order, calls->list.count);
	VECTOR_REORDER(calls->list, order);
	free(order);
}

void calls_free(struct calls *calls)
{
	EACH(owner, calls->owners) {
		records_release(owner->records);
		records_release(owner->attributions);
		free(owner->capture.devices.items);
	}

	free(calls->owners.items);
	free(calls->list.items);
}
