#include "analysis/communication/votes.h"

#include <math.h>

#include "records/communication.h"

enum { DIXON_LEAST = 3, DIXON_MOST = 100, LEAST_DISTINCT = 4 };

/* Dixon's critical values at 99.5%, in thousandths, from 3 values up. */
static const short critical[DIXON_MOST - DIXON_LEAST + 1] = {
	994, 920, 823, 744, 680, 723, 676, 638, 707, 675, 649, 672, 649, 629, 611, 595, 580, 568, 556, 545,
	536, 526, 519, 510, 503, 496, 489, 484, 478, 473, 468, 463, 458, 454, 450, 446, 442, 439, 435, 432,
	429, 425, 423, 420, 417, 414, 412, 409, 407, 405, 402, 400, 398, 396, 394, 392, 391, 388, 387, 385,
	383, 382, 380, 379, 377, 376, 374, 372, 371, 370, 368, 368, 366, 365, 364, 363, 361, 360, 359, 358,
	356, 356, 355, 353, 352, 352, 351, 350, 349, 348, 347, 346, 345, 344, 344, 343, 341, 341,
};

static double duration_at(const struct meetings *meetings, const struct meeting *meeting, size_t index)
{
	return (double)meeting_attendance(meetings, meeting, index)->call.duration;
}

static bool passes_dixon(const struct meetings *meetings, const struct meeting *meeting)
{
	size_t count = meeting->count, distinct = 1;
	for (size_t i = 1; i < count; i++)
		distinct += duration_at(meetings, meeting, i) != duration_at(meetings, meeting, i - 1);
	if (count < LEAST_DISTINCT || distinct < LEAST_DISTINCT)
		return false;
	double least = duration_at(meetings, meeting, 0);
	double gap = duration_at(meetings, meeting, count <= 10 ? 1 : 2) - least;
	double range = duration_at(meetings, meeting, count - (count <= 7 ? 1 : count <= 13 ? 2 : 3)) - least;
	return 1000 * gap > critical[count - DIXON_LEAST] * range;
}

static void vote_by_deviation(const struct meetings *meetings, const struct meeting *meeting, int64_t *votes)
{
	double mean = 0, variance = 0;
	for (size_t i = 0; i < meeting->count; i++)
		mean += duration_at(meetings, meeting, i) / meeting->count;
	for (size_t i = 0; i < meeting->count; i++)
		variance += pow(duration_at(meetings, meeting, i) - mean, 2) / meeting->count;
	double margin = 3 * sqrt(variance);
	bool long_tail = duration_at(meetings, meeting, meeting->count - 1) > mean + margin;
	for (size_t i = 0; duration_at(meetings, meeting, i) < mean - margin - 1 || (!i && long_tail); i++)
		votes[meeting_attendance(meetings, meeting, i)->party]++;
}

void count_votes(const struct meetings *meetings, int64_t *votes)
{
	EACH(meeting, meetings->list) {
		const struct attendance *shortest = meeting_attendance(meetings, meeting, 0);
		if (is_point_to_point(shortest->call.op))
			continue;
		if (meeting->count > DIXON_MOST)
			vote_by_deviation(meetings, meeting, votes);
		else
			votes[shortest->party] += passes_dixon(meetings, meeting);
	}
}
