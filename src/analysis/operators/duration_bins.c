#include "analysis/operators/duration_bins.h"

#include <math.h>

#include "records/kernels.h"

/* A range is wide if its end is more than this many times its start. */
enum { WIDE_RATIO = 4 };

/* Where that many bins end, of those that divide the range from `shortest` to `end`. */
static int64_t edge_after(int bins, int64_t shortest, int64_t end)
{
	if (bins == MOST_DURATION_BINS)
		return end;

	double low = (double)MAX(shortest, 1);
	double high = (double)end;
	double part = (double)bins / MOST_DURATION_BINS;
	if (high > WIDE_RATIO * low)
		return llround(low * pow(high / low, part));

	return llround(low + (high - low) * part);
}

/* A bin that would be less than 1 ns wide is left out. */
static struct duration_bins empty_bins(int64_t shortest, int64_t end)
{
	struct duration_bins bins = { 0 };
	int64_t from = shortest;

	for (int edge = 1; from < end; edge++) {
		int64_t below = edge_after(edge, shortest, end);
		if (below <= from)
			continue;

		bins.items[bins.count++] = (struct duration_bin){ .from = from, .below = below };
		from = below;
	}

	return bins;
}

struct duration_bins duration_bins_of(const struct calls *calls)
{
	int64_t shortest = INT64_MAX;
	int64_t longest = 0;
	double total = 0;
	EACH(call, calls->list) {
		int64_t duration = call_kernel(calls, *call)->duration;
		shortest = MIN(shortest, duration);
		longest = MAX(longest, duration);
		total += (double)duration;
	}

	struct duration_bins bins = empty_bins(shortest, longest + 1);
	EACH(call, calls->list) {
		int64_t duration = call_kernel(calls, *call)->duration;
		struct duration_bin *bin = bins.items;
		while (bin->below <= duration)
			bin++;

		bin->calls++;
		bin->total += duration;
	}

	for (size_t i = 0; i < bins.count; i++)
		bins.items[i].share_pct = 100 * (double)bins.items[i].total / total;
	return bins;
}
