#include "analysis/host/idlest_captures.h"

#include "base/sort.h"
#include "model/sources.h"
#include "model/splits.h"

/* This much of traces and databases is read for one question, unless a single one is larger. */
#define HOST_BYTES (2048 * MIB)

static int64_t byte_limit(const struct selection *selection)
{
	return selection->byte_budget ? selection->byte_budget : HOST_BYTES;
}

int64_t host_call_bytes(const struct selection *selection)
{
	int64_t bytes = 0;
	EACH(capture, selection->captures)
		bytes += source_size(*capture, RECORDS_SPANS);

	return bytes;
}

bool host_calls_fit(const struct selection *selection)
{
	return host_call_bytes(selection) <= byte_limit(selection);
}

/* The first `count` captures by their share of free time, the largest first. The caller frees the order. */
static struct keyed *idlest_first(struct selection *selection, size_t count)
{
	struct splits splits = { 0 };
	splits_collect(&splits, selection, GRAIN_DEVICE);

	int64_t *free_shares = allocate(selection->dataset->survey.captures.count, sizeof(*free_shares));
	EACH(split, splits.list)
		free_shares[split->capture->index] = split->shares[PART_FREE];

	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ .key = -free_shares[selection->captures.items[i]->index], .index = i };
	sort_keyed(order, count);

	free(free_shares);
	free(splits.list.items);
	return order;
}

size_t keep_idlest_captures(struct selection *selection, struct selection *fork)
{
	size_t count = selection->captures.count;
	struct keyed *order = idlest_first(fork, count);
	int64_t bytes = 0;
	size_t kept = 0;

	while (kept < count) {
		const struct capture *capture = fork->captures.items[order[kept].index];
		bool at_any_size = kept == 0 && !selection->byte_budget;
		bytes += source_size(capture, RECORDS_SPANS);
		if (bytes > byte_limit(selection) && !at_any_size)
			break;

		selection->captures.items[kept++] = capture;
	}
	free(order);

	if (kept) {
		selection->captures.count = kept;
		selection->unusable += count - kept;
	}
	if (selection->byte_budget)
		selection->table->deferred_bytes = MAX(selection->table->deferred_bytes, bytes);

	return kept;
}
