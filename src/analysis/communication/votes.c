#include "analysis/communication/votes.h"

#include <math.h>

enum { DIXON_LEAST = 3, DIXON_MOST = 100, LEAST_DISTINCT = 4, OUTLIER_DEVIATIONS = 3 };

/* Dixon's critical values at 99.5%, in thousandths, from 3 values up. */
static const short critical[DIXON_MOST - DIXON_LEAST + 1] = {
	994, 920, 823, 744, 680, 723, 676, 638, 707, 675, 649, 672, 649, 629, 611, 595, 580, 568, 556, 545,
	536, 526, 519, 510, 503, 496, 489, 484, 478, 473, 468, 463, 458, 454, 450, 446, 442, 439, 435, 432,
	429, 425, 423, 420, 417, 414, 412, 409, 407, 405, 402, 400, 398, 396, 394, 392, 391, 388, 387, 385,
	383, 382, 380, 379, 377, 376, 374, 372, 371, 370, 368, 368, 366, 365, 364, 363, 361, 360, 359, 358,
	356, 356, 355, 353, 352, 352, 351, 350, 349, 348, 347, 346, 345, 344, 344, 343, 341, 341,
};

static double duration_at(const struct collectives *collectives, const struct collective *collective, size_t index)
{
	return (double)call_in(collectives, collective, index)->call.duration;
}

static size_t count_distinct_durations(const struct collectives *collectives, const struct collective *collective)
{
	size_t distinct = 1;
	for (size_t i = 1; i < collective->call_count; i++)
		if (duration_at(collectives, collective, i) != duration_at(collectives, collective, i - 1))
			distinct++;

	return distinct;
}

/* The positions of the sorted values at which the gap and the range of Dixon's ratio end. Both start at the least. */
struct dixon_ratio {
	size_t gap_end, range_end;
};

/* These are the ratios known as r10, r11, r21 and r22. */
static struct dixon_ratio dixon_ratio_for(size_t count)
{
	if (count <= 7)
		return (struct dixon_ratio){ .gap_end = 1, .range_end = count - 1 };
	if (count <= 10)
		return (struct dixon_ratio){ .gap_end = 1, .range_end = count - 2 };
	if (count <= 13)
		return (struct dixon_ratio){ .gap_end = 2, .range_end = count - 2 };

	return (struct dixon_ratio){ .gap_end = 2, .range_end = count - 3 };
}

/* Whether Dixon's Q test finds the shortest call an outlier. */
static bool passes_dixon(const struct collectives *collectives, const struct collective *collective)
{
	if (count_distinct_durations(collectives, collective) < LEAST_DISTINCT)
		return false;

	struct dixon_ratio ratio = dixon_ratio_for(collective->call_count);
	double least = duration_at(collectives, collective, 0);
	double gap = duration_at(collectives, collective, ratio.gap_end) - least;
	double range = duration_at(collectives, collective, ratio.range_end) - least;
	return 1000 * gap > critical[collective->call_count - DIXON_LEAST] * range;
}

/* Each call far below the mean gets a vote. So does the shortest, if the longest is far above the mean. */
static void vote_by_deviation(const struct collectives *collectives, const struct collective *collective,
			      int64_t *votes)
{
	uint32_t count = collective->call_count;
	double mean = 0;
	for (size_t i = 0; i < count; i++)
		mean += duration_at(collectives, collective, i) / count;

	double variance = 0;
	for (size_t i = 0; i < count; i++)
		variance += pow(duration_at(collectives, collective, i) - mean, 2) / count;

	double margin = OUTLIER_DEVIATIONS * sqrt(variance);
	size_t outliers = 0;
	while (duration_at(collectives, collective, outliers) < mean - margin - 1)
		outliers++;
	if (!outliers && duration_at(collectives, collective, count - 1) > mean + margin)
		outliers = 1;

	for (size_t i = 0; i < outliers; i++)
		votes[call_in(collectives, collective, i)->rank_index]++;
}

void count_votes(const struct collectives *collectives, int64_t *votes)
{
	EACH(collective, collectives->list) {
		const struct rank_call *shortest = shortest_call(collectives, collective);
		if (is_point_to_point(shortest->call.op))
			continue;

		if (collective->call_count > DIXON_MOST)
			vote_by_deviation(collectives, collective, votes);
		else if (passes_dixon(collectives, collective))
			votes[shortest->rank_index]++;
	}
}
