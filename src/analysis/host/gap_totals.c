#include "analysis/host/gap_totals.h"

#include "base/dictionary.h"

/* A total while slices are still being added to it. */
struct running_total {
	struct gap_total total;
	const struct gap *latest_gap;
	int64_t time_in_latest;
	int64_t longest_merged; /* the most that its part of one gap may be, among those that a digest merged */
};

static struct gap_key key_of(struct gap_grouping grouping, const struct device_gaps *device,
			     const struct gap_slice *slice)
{
	const struct gap *gap = &device->gaps.items[slice->gap];
	struct gap_key key = { 0 };

	if (grouping.by_cause)
		key.cause = idle_cause_name(slice->cause);
	if (grouping.by_host)
		key.host = slice->host;
	if (grouping.by_code)
		key.code = slice->code;
	if (grouping.by_next)
		key.next = gap->next;
	if (grouping.by_rank)
		key.rank = device->rank;
	if (grouping.by_step)
		key.step = gap->step;
	if (grouping.by_place)
		key.place = gap_place_name(gap->leading);
	if (grouping.by_iteration_or_not)
		key.outside = gap->outside;

	return key;
}

/* The slices of a gap come one after another. `divisor` turns a time into one per step and rank. */
static void add_slice(struct running_total *running, const struct gap *gap, int64_t time, double divisor)
{
	struct gap_total *total = &running->total;
	if (gap != running->latest_gap) {
		total->gaps += gap->count;
		running->latest_gap = gap;
		running->time_in_latest = 0;
	}

	running->time_in_latest += time;
	total->time += time;
	if (!gap->outside)
		total->per_step += (double)time / divisor;

	int64_t part = MIN(running->time_in_latest, gap->longest);
	bool is_exact = gap->count == 1 || running->time_in_latest == gap->duration;
	if (is_exact)
		total->longest = MAX(total->longest, part);
	else
		running->longest_merged = MAX(running->longest_merged, part);
}

static struct gap_total finished_total(const struct running_total *running, double all_time)
{
	struct gap_total total = running->total;
	total.share_pct = 100 * (double)total.time / all_time;
	if (total.longest < running->longest_merged)
		total.longest = NONE;

	return total;
}

struct gap_totals add_up_gaps(const struct gaps *gaps, struct gap_grouping grouping)
{
	struct dictionary numbers = { 0 };
	VECTOR(struct running_total) running = { 0 };
	double ranks = grouping.by_rank ? 1 : (double)gaps->devices.count;
	double all_time = 0;

	EACH(device, gaps->devices) {
		double steps = grouping.by_step ? 1 : (double)device->total.steps;

		EACH(slice, device->slices) {
			const struct gap *gap = &device->gaps.items[slice->gap];
			if (gap->leading && !grouping.by_place)
				continue;

			struct gap_key key = key_of(grouping, device, slice);
			size_t number =
				NUMBER_FOR(&numbers, &key, sizeof(key), running,
					   (struct running_total){
						   .total = { .key = key, .first_gap = gap, .first_slice = slice } });
			add_slice(&running.items[number], gap, slice->time, steps * ranks);
			all_time += (double)slice->time;
		}
	}

	struct gap_totals totals = { 0 };
	EACH(total, running)
		VECTOR_PUSH(totals.list, finished_total(total, all_time));

	free(running.items);
	dictionary_free(&numbers);
	return totals;
}

struct sums gap_time_by_cause(const struct device_gaps *device, const struct gap *gap)
{
	size_t number = (size_t)(gap - device->gaps.items);
	struct sums times = { 0 };
	EACH(slice, device->slices)
		if (slice->gap == number)
			*sum_for(&times, idle_cause_name(slice->cause)) += (double)slice->time;

	return times;
}
