#include "analysis/device_totals.h"

#include <math.h>

#include "base/dictionary.h"
#include "records/device.h"
#include "records/host.h"

static void add_range(struct range_total *total, const struct range *range)
{
	int64_t length = range->end - range->start;
	total->count++;
	total->host_time += length;
	total->longest = MAX(total->longest, length);
	if (range->device_start == NONE)
		return;

	if (total->device_time == NONE)
		total->device_time = 0;
	total->device_time += range->device_end - range->device_start;
}

struct range_totals total_ranges(const struct records *records)
{
	struct range_totals totals = { 0 };
	struct dictionary names = { 0 };

	EACH(range, ranges_in(records)) {
		struct range_total blank = { .name = range->name, .device_time = NONE };
		size_t number = NUMBER_FOR(&names, &range->name, sizeof(range->name), totals.list, blank);
		add_range(&totals.list.items[number], range);
	}

	dictionary_free(&names);
	return totals;
}

static void add_sample(struct counter_total *total, const struct sample *sample)
{
	total->count++;
	total->unit = sample->unit;
	total->least = fmin(total->least, sample->value);
	total->most = fmax(total->most, sample->value);

	if (total->count == 1)
		total->mean = sample->value;
	else
		total->mean += (sample->value - total->mean) / (double)total->count;
}

struct counter_totals total_counters(const struct records *records)
{
	struct counter_totals totals = { 0 };
	struct dictionary counters = { 0 };

	EACH(sample, samples_in(records)) {
		int64_t key[] = { (intptr_t)sample->name, sample->device };
		struct counter_total blank = {
			.name = sample->name, .device = sample->device, .least = NAN, .most = NAN
		};
		size_t number = NUMBER_FOR(&counters, key, sizeof(key), totals.list, blank);
		add_sample(&totals.list.items[number], sample);
	}

	dictionary_free(&counters);
	return totals;
}
