#include "records/memory.h"

#include "base/sort.h"

void records_sort_levels(struct records *records)
{
	memory_levels_vector *levels = writable_memory_levels(records);
	struct keyed *order = allocate(levels->count, sizeof(*order));
	for (size_t i = 0; i < levels->count; i++)
		order[i] = (struct keyed){ .key = levels->items[i].time, .index = i };

	sort_keyed(order, levels->count);
	VECTOR_REORDER(*levels, order);
	free(order);
}
