#include "records/call_order.h"

#include "base/sort.h"

/* The sort is stable, so sorting by the start first leaves each key's calls in time order. */
static void sort_by_key_and_start(kernel_list *calls, int64_t (*key_of)(const struct kernel *))
{
	struct keyed *order = allocate(calls->count, sizeof(*order));
	for (size_t i = 0; i < calls->count; i++)
		order[i] = (struct keyed){ .key = calls->items[i]->start, .index = i };
	sort_keyed(order, calls->count);

	for (size_t i = 0; i < calls->count; i++)
		order[i].key = key_of(calls->items[order[i].index]);
	sort_keyed(order, calls->count);

	VECTOR_REORDER(*calls, order);
	free(order);
}

static int64_t device_key(const struct kernel *call)
{
	return call->device;
}

static int64_t device_and_step_key(const struct kernel *call)
{
	const int64_t steps_per_device = (int64_t)UINT32_MAX + 1;

	return call->device * steps_per_device + call->step;
}

void sort_by_device_and_start(kernel_list *calls)
{
	sort_by_key_and_start(calls, device_key);
}

void sort_by_device_step_and_start(kernel_list *calls)
{
	sort_by_key_and_start(calls, device_and_step_key);
}

size_t end_of_device(const kernel_list *calls, size_t first)
{
	size_t end = first;
	while (end < calls->count && calls->items[end]->device == calls->items[first]->device)
		end++;

	return end;
}
