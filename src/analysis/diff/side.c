#include "analysis/diff/side.h"

#include <math.h>

#include "analysis/diff/runs.h"
#include "analysis/kernel/names.h"
#include "analysis/operators/pivot.h"
#include "model/splits.h"
#include "records/kernels.h"

/* Each rank's mean counts the same, and a step deviates from the mean of its rank. */
struct part_sums {
	double rank_count;
	double means[PART_COUNT];
	double squared_deviations[PART_COUNT];
};

static bool same_rank(const struct split *a, const struct split *b)
{
	return a->capture == b->capture && a->sum.rank == b->sum.rank && a->sum.device == b->sum.device;
}

static void add_rank(struct part_sums *sums, const struct split *steps, size_t count)
{
	for (enum part part = 0; part < PART_COUNT; part++) {
		double mean = 0;
		for (size_t i = 0; i < count; i++)
			mean += (double)steps[i].sum.parts[part] / (double)count;

		for (size_t i = 0; i < count; i++)
			sums->squared_deviations[part] += pow((double)steps[i].sum.parts[part] - mean, 2);
		sums->means[part] += mean;
	}

	sums->rank_count++;
}

static struct measure part_measure(const struct side_summary *side, const struct part_sums *sums, enum part part)
{
	struct measure measure = unknown_measure(part_name(part));
	measure.time = sums->means[part] / sums->rank_count;
	measure.share_pct = 100 * sums->means[part] / sums->rank_count / side->step_length;

	double degrees_of_freedom = side->step_count - sums->rank_count;
	if (degrees_of_freedom > 0)
		measure.deviation = sqrt(sums->squared_deviations[part] / degrees_of_freedom);

	return measure;
}

/* The steps of each rank lie together in the list. */
static void measure_parts(struct side_summary *side, const struct splits *splits)
{
	const struct split *steps = splits->list.items;
	struct part_sums sums = { 0 };

	for (size_t first = 0, end = 0; first < splits->list.count; first = end) {
		while (end < splits->list.count && same_rank(&steps[end], &steps[first]))
			end++;

		add_rank(&sums, &steps[first], end - first);
		side->has_marked_steps |= steps[first].sum.id != NONE;
	}

	double lengths = sums.means[PART_COMPUTING] + sums.means[PART_COMMUNICATION] + sums.means[PART_FREE];
	side->step_length = lengths / sums.rank_count;
	side->step_count = (double)splits->list.count;
	side->rank_count = (int64_t)sums.rank_count;

	for (enum part part = 0; part < PART_COUNT; part++)
		measures_add(&side->step_parts, part_measure(side, &sums, part));
}

static void examine_steps(struct side_summary *side, struct selection *selection)
{
	struct splits splits = { .by_iteration = true };

	selection_keep_newest(selection, RECORDS_STEPS);
	if (splits_collect(&splits, selection, GRAIN_STEP))
		measure_parts(side, &splits);

	free(splits.list.items);
}

static void examine_operators(struct side_summary *side, struct selection *selection)
{
	const struct pivot *pivot = pivot_of(selection, (struct pivot_request){ .keys = "type" });
	if (!pivot)
		return;

	EACH(group, pivot->groups) {
		const char *const *texts = group->example.texts;
		side->has_types |= texts[SIGNATURE_TYPE] != texts[SIGNATURE_NAME];
		side->has_shapes |= texts[SIGNATURE_SHAPES] != NULL;

		struct measure measure = unknown_measure(texts[SIGNATURE_TYPE] ? texts[SIGNATURE_TYPE] : "");
		measure.type = measure.key;
		measure.shapes = texts[SIGNATURE_SHAPES];
		measure.time = group->per_step;
		measure.calls = (double)group->tally.calls * group->per_step / (double)MAX(group->tally.total, 1);
		measures_add(&side->operators, measure);
	}

	side->chip = pivot->chip;

	analysis_release(pivot);
}

static void examine_job(struct side_summary *side, struct selection *selection)
{
	struct selection steps = selection_fork(selection);
	struct selection kernels = selection_fork(selection);

	examine_steps(side, &steps);
	examine_operators(side, &kernels);

	selection_join(selection, &steps);
	selection_join(selection, &kernels);
}

static void set_duration(struct side_summary *side, const char *name, double duration)
{
	side->step_length = duration;
	if (isnan(duration))
		return;

	struct measure measure = unknown_measure(name);
	measure.time = duration;
	measure.share_pct = 100;
	measures_add(&side->step_parts, measure);
}

static void examine_kernel(struct side_summary *side, struct selection *selection, const struct chip *chip)
{
	struct utilisations launches = utilisations_of(selection, chip);
	if (launches.cores->list.count) {
		const struct core *slowest = slowest_core(launches.cores);
		const struct utilisation *longest = longest_launch(&launches);
		set_duration(side, "duration", slowest->duration);
		side->is_simulated = working_cycles(slowest) > 0;
		side->task_duration = side->is_simulated ? NAN : longest->duration;
		side->chip = longest->chip;
		side->operator_name = longest->operator_name;
		side->longest_launch = launches.list.count > 1 ? path_of_launch(selection, longest->launch) : NULL;
	}

	EACH(launch, launches.list) {
		struct measure measure = unknown_measure(launch->launch);
		measure.time = launch->duration;
		if (launches.list.count > 1 && launch->launch && !isnan(measure.time))
			measures_add(&side->launches, measure);
	}

	utilisations_free(&launches);
}

static void examine_program(struct side_summary *side, struct selection *selection, const struct chip *chip)
{
	struct selection fork = selection_fork(selection);
	run_list runs = runs_of(&fork, chip);
	if (runs.count == 1)
		set_duration(side, "elapsed", runs.items[0].time);

	free(runs.items);
	selection_join(selection, &fork);
}

struct side_summary summarise_side(struct selection *selection, const struct chip *chip)
{
	const struct capture *first = selection->captures.items[0];
	struct side_summary side = {
		.family = first->family,
		.is_gpu = capture_is_gpu(first),
		.step_length = NAN,
		.task_duration = NAN,
		.step_count = NAN,
		.settings = &first->settings,
	};

	if (side.family == FAMILY_JOB)
		examine_job(&side, selection);
	else if (side.family == FAMILY_KERNEL)
		examine_kernel(&side, selection, chip);
	else
		examine_program(&side, selection, chip);

	return side;
}

void side_summary_free(struct side_summary *side)
{
	measures_free(&side->step_parts);
	measures_free(&side->operators);
	measures_free(&side->launches);
}

void measures_add_figures(struct measures *measures, const struct side_summary *side, const struct key_figures *figures)
{
	struct measure measure = figures->measure;
	if (figures->summed)
		measure.time /= side->step_count;
	if (isnan(measure.share_pct))
		measure.share_pct = 100 * measure.time / side->step_length;
	if (isnan(measure.time) && isnan(measure.value) && isnan(measure.share_pct))
		return;

	/* The calls shrink to one step and rank by the same factor as the time. */
	measure.calls = figures->calls;
	if (!isnan(figures->total))
		measure.calls *= measure.time / figures->total;

	const struct measure *of_type = measure.type ? measures_find(&side->operators, measure.type) : NULL;
	if (of_type && !measure.shapes)
		measure.shapes = of_type->shapes;

	measures_add(measures, measure);
}
