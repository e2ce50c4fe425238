#include "analysis/replay/extent.h"

#include "model/sources.h"

enum {
	BYTES_PER_CALL = 160, /* of a graph from kernel tables */
	HOST_FACTOR = 4, /* by which the host makes it larger */
	LIMIT_DIVISOR = 4, /* a graph may take this part of the memory limit, as any shared result may */
	MOST_CALLS = 6000000, /* whatever the limit, so that a question stays quick */
	LEAST_CALLS = 40000, /* so many are always replayed, with their hosts */
};

/* Of the traces and databases that are read for one graph. */
#define MOST_HOST_BYTES (2048 * MIB)

static size_t most_calls_of(const struct dataset *dataset)
{
	int64_t limit = dataset->options.memory_limit;
	if (!limit)
		return MOST_CALLS;

	return (size_t)CLAMP(limit / LIMIT_DIVISOR / BYTES_PER_CALL, LEAST_CALLS, MOST_CALLS);
}

static bool has_kernel_table(const struct capture *capture)
{
	return !capture->digest && source_size(capture, RECORDS_KERNELS);
}

/* Under a byte budget, the hosts wait for a later question. */
static bool hosts_fit(struct selection *selection)
{
	int64_t bytes = 0;
	EACH(capture, selection->captures)
		bytes += source_size(*capture, RECORDS_SPANS);

	if (selection->byte_budget && bytes > selection->byte_budget) {
		selection->table->deferred_bytes = MAX(selection->table->deferred_bytes, bytes);
		return false;
	}
	return bytes <= MOST_HOST_BYTES;
}

static void keep_first_ranks(struct selection *selection, size_t count)
{
	size_t kept = 0;
	EACH(capture, selection->captures)
		if (kept < count && has_kernel_table(*capture))
			selection->captures.items[kept++] = *capture;

	selection->unusable += selection->captures.count - kept;
	selection->captures.count = kept;
}

struct extent choose_extent(struct selection *selection)
{
	struct extent extent = { .most_calls = most_calls_of(selection->dataset) };
	const struct capture *first = NULL;
	EACH(capture, selection->captures) {
		if (!has_kernel_table(*capture))
			continue;

		first = first ? first : *capture;
		extent.sample.all_ranks++;
	}
	extent.sample.ranks = extent.sample.all_ranks;

	bool may_read =
		first && (!selection->byte_budget || source_size(first, RECORDS_KERNELS) <= selection->byte_budget);
	struct records *kernels = may_read ? selection_read(selection, first, RECORDS_KERNELS) : NULL;
	if (kernels) {
		extent.calls_per_rank = kernels_in(kernels).count;
		size_t devices = origins_in(kernels).count;
		extent.sample.all_steps = (int64_t)(step_marks_in(kernels).count / MAX(devices, 1));
		records_release(kernels);
	}

	size_t calls = extent.calls_per_rank * extent.sample.all_ranks;
	bool has_room_for_hosts = calls <= LEAST_CALLS || calls * HOST_FACTOR <= extent.most_calls;
	extent.with_host = hosts_fit(selection) && has_room_for_hosts;
	if (calls <= extent.most_calls)
		return extent;

	/* All ranks for a few steps say more than a few ranks for all steps. */
	size_t calls_per_step = MAX(extent.calls_per_rank / (size_t)MAX(extent.sample.all_steps, 1), 1);
	extent.sample.ranks = CLAMP(extent.most_calls / calls_per_step, 1, extent.sample.all_ranks);
	size_t sampled_calls = MAX(calls_per_step * extent.sample.ranks, 1);
	int64_t steps = (int64_t)MAX(extent.most_calls / sampled_calls, 1);
	extent.sample.steps = steps < extent.sample.all_steps ? steps : 0;

	if (extent.sample.ranks < extent.sample.all_ranks)
		keep_first_ranks(selection, extent.sample.ranks);
	return extent;
}
