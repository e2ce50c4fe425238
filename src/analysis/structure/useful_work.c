#include "analysis/structure/useful_work.h"

#include <math.h>

#include "analysis/operators/efficiency.h"

/* So much of the time in matrix kernels may have unknown arithmetic. */
#define MOST_UNKNOWN_SHARE 0.05

void add_useful_work(struct useful_work *work, const struct group *group, const struct chip *chip, enum pass pass)
{
	enum category category = group->example.category;
	if (!category_uses_cube(category) && category != CATEGORY_FUSED_COMMUNICATION)
		return;

	double mfu = has_workload(&group->example) ? efficiency_of(group, chip).mfu : NAN;
	if (!(mfu <= 1)) {
		work->unknown_time += group->per_step;
		return;
	}

	work->known_time += group->per_step;
	if (pass != PASS_RECOMPUTE)
		work->at_peak += mfu * group->per_step;
}

void merge_useful_work(struct useful_work *into, const struct useful_work *from)
{
	into->at_peak += from->at_peak;
	into->known_time += from->known_time;
	into->unknown_time += from->unknown_time;
}

double useful_work_pct(const struct useful_work *work, double time)
{
	bool is_known = work->known_time > 0 && work->unknown_time <= MOST_UNKNOWN_SHARE * work->known_time;

	return is_known && time > 0 ? 100 * work->at_peak / time : NAN;
}
