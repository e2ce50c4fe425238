#include "analysis/steps/latency.h"

#include <math.h>

#include "base/number.h"
#include "base/sort.h"

struct run {
	struct laps *laps;
	const struct scope *scope;
	double factor;
};

/* What its length should be in proportion to. */
static double work_of(const struct lap *lap)
{
	return lap->iteration.phase == PHASE_PREFILL && lap->iteration.tokens > 0 ? (double)lap->iteration.tokens : 1;
}

static double pace_of(const struct lap *lap)
{
	return (double)step_length(&lap->iteration.split) / work_of(lap);
}

/* A slow one also lies five median deviations out, so that a phase whose lengths vary widely has none. */
static void judge_phase(const struct run *run, size_t first, enum phase phase)
{
	enum { LEAST_ALIKE = 5, DEVIATIONS = 5 };
	struct lap *laps = run->laps->list.items;
	struct keyed *order = allocate(run->laps->list.count - first, sizeof(*order));
	size_t count = 0;
	for (size_t i = first; i < run->laps->list.count; i++)
		if (laps[i].iteration.phase == phase)
			order[count++] = (struct keyed){ rounded(pace_of(&laps[i])), i };
	sort_keyed(order, count);
	size_t typical = count ? order[(count - 1) / 2].index : 0;
	double *deviations = allocate(count, sizeof(*deviations)), usual = count ? pace_of(&laps[typical]) : 0;
	for (size_t i = 0; i < count; i++)
		deviations[i] = fabs(pace_of(&laps[order[i].index]) - usual);
	double limit = fmax(run->factor * usual, usual + DEVIATIONS * lower_median(deviations, count));
	for (size_t i = 0; i < count; i++) {
		struct lap *lap = &laps[order[i].index];
		lap->typical = typical;
		lap->excess = (pace_of(lap) - usual) * work_of(lap);
		lap->slow = count >= LEAST_ALIKE && pace_of(lap) > limit &&
			    step_length(&lap->iteration.split) > step_length(&laps[typical].iteration.split);
	}
	free(order);
	free(deviations);
}

static void add_laps(void *context, const struct capture *capture, const struct records *records)
{
	const struct run *run = context;
	struct laps *laps = run->laps;
	size_t first = laps->list.count;
	laps->inferred |= records->inferred;
	EACH(iteration, iterations_in(records)) {
		struct lap lap = { *iteration, capture };
		int64_t device = iteration->split.device;
		lap.iteration.split.rank = capture_rank(capture, device);
		lap.iteration.start -= records_origin(records, small_id(device));
		if (scope_has_device(run->scope, lap.iteration.split.rank, device) &&
		    scope_has_phase(run->scope, iteration->phase))
			VECTOR_PUSH(laps->list, lap);
		if (iteration + 1 < iterations_in(records).items + iterations_in(records).count &&
		    iteration[1].split.device == device)
			continue;
		for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
			judge_phase(run, first, phase);
		laps->rank_count += laps->list.count > first;
		first = laps->list.count;
	}
}

bool laps_collect(struct laps *laps, struct selection *selection, double factor)
{
	selection_keep_newest(selection, RECORDS_GROUPS);
	if (!selection_visit(selection, RECORDS_GROUPS, add_laps, &(struct run){ laps, selection->scope, factor }))
		return false;
	if (!laps->list.count)
		table_fail(selection->table, OUTCOME_NO_DATA,
			   selection->scope->phase ? _("No iteration has that phase.") :
						     _("Found no iterations: the kernels do not clearly repeat, or "
						       "their steps are marked and show no prefill or decode. "
						       "--iteration-marker NAME names the kernel that starts one."));
	return laps->list.count > 0;
}
