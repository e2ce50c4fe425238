#include "analysis/steps/latency.h"

#include <math.h>

#include "base/number.h"
#include "base/sort.h"
#include "records/kernels.h"

enum {
	LEAST_ALIKE = 5, /* among fewer iterations, none counts as slow */
	SLOW_DEVIATIONS = 5,
};

struct latency_walk {
	struct latency *latency;
	const struct scope *scope;
	double slow_factor;
};

int64_t latency_ns(const struct judged_iteration *judged)
{
	return step_length(&judged->iteration.split);
}

const struct judged_iteration *typical_iteration(const struct latency *latency, const struct judged_iteration *judged)
{
	return &latency->iterations.items[judged->typical];
}

/* What its length should be in proportion to: the tokens of a prefill, or else 1. */
static double work_of(const struct judged_iteration *judged)
{
	const struct iteration *iteration = &judged->iteration;
	if (iteration->phase != PHASE_PREFILL || iteration->tokens <= 0)
		return 1;

	return (double)iteration->tokens;
}

static double ns_per_work(const struct judged_iteration *judged)
{
	return (double)latency_ns(judged) / work_of(judged);
}

/* `alike` has their positions in the list, in order of ns_per_work, and is not empty. */
static void judge_alike(const struct latency_walk *walk, const struct keyed *alike, size_t count)
{
	struct judged_iteration *all = walk->latency->iterations.items;
	size_t typical = alike[(count - 1) / 2].index;
	double usual = ns_per_work(&all[typical]);

	/* A slow one also lies several median deviations out, so that a phase whose lengths vary widely has none. */
	double *deviations = allocate(count, sizeof(*deviations));
	for (size_t i = 0; i < count; i++)
		deviations[i] = fabs(ns_per_work(&all[alike[i].index]) - usual);
	double limit = fmax(walk->slow_factor * usual, usual + SLOW_DEVIATIONS * lower_median(deviations, count));
	free(deviations);

	for (size_t i = 0; i < count; i++) {
		struct judged_iteration *judged = &all[alike[i].index];
		bool is_longer = latency_ns(judged) > latency_ns(&all[typical]);

		judged->typical = typical;
		judged->excess = (ns_per_work(judged) - usual) * work_of(judged);
		judged->slow = count >= LEAST_ALIKE && ns_per_work(judged) > limit && is_longer;
	}
}

/* The rank's iterations are those from `first` to the end of the list. */
static void judge_rank(const struct latency_walk *walk, size_t first)
{
	struct latency *latency = walk->latency;
	const struct judged_iteration *all = latency->iterations.items;
	size_t end = latency->iterations.count;
	if (first == end)
		return;

	struct keyed *alike = allocate(end - first, sizeof(*alike));
	for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
		size_t count = 0;
		for (size_t i = first; i < end; i++)
			if (all[i].iteration.phase == phase)
				alike[count++] = (struct keyed){ .key = rounded(ns_per_work(&all[i])), .index = i };

		sort_keyed(alike, count);
		if (count)
			judge_alike(walk, alike, count);
	}

	free(alike);
	latency->rank_count++;
}

static void add_iteration(const struct latency_walk *walk, const struct capture *capture, const struct records *records,
			  const struct iteration *iteration)
{
	int64_t device = iteration->split.device;
	int64_t rank = capture_rank(capture, device);
	if (!scope_has_device(walk->scope, rank, device) || !scope_has_phase(walk->scope, iteration->phase))
		return;

	struct judged_iteration judged = { .iteration = *iteration, .capture = capture };
	judged.iteration.split.rank = rank;
	judged.iteration.start -= records_origin(records, small_id(device));
	VECTOR_PUSH(walk->latency->iterations, judged);
}

static void add_capture(void *context, const struct capture *capture, const struct records *records)
{
	const struct latency_walk *walk = context;
	iterations_vector iterations = iterations_in(records);
	walk->latency->inferred |= records->inferred;

	size_t next = 0;
	while (next < iterations.count) {
		int64_t device = iterations.items[next].split.device;
		size_t first_of_rank = walk->latency->iterations.count;

		for (; next < iterations.count && iterations.items[next].split.device == device; next++)
			add_iteration(walk, capture, records, &iterations.items[next]);
		judge_rank(walk, first_of_rank);
	}
}

static bool compute_latency(void *result, struct selection *selection, const void *options)
{
	const double *slow_factor = options;
	struct latency_walk walk = { .latency = result, .scope = selection->scope, .slow_factor = *slow_factor };

	selection_keep_newest(selection, RECORDS_GROUPS);
	return selection_visit(selection, RECORDS_GROUPS, add_capture, &walk);
}

static bool same_factor(const void *a, const void *b)
{
	return *(const double *)a == *(const double *)b;
}

static size_t latency_bytes(const void *result)
{
	const struct latency *latency = result;
	return VECTOR_BYTES(latency->iterations);
}

static void free_latency(void *result)
{
	struct latency *latency = result;
	free(latency->iterations.items);
}

const struct analysis latency_analysis = {
	.options_size = sizeof(double),
	.result_size = sizeof(struct latency),
	.compute = compute_latency,
	.same_options = same_factor,
	.owned_bytes = latency_bytes,
	.free_result = free_latency,
};

const struct latency *latency_of(struct selection *selection, double slow_factor)
{
	return analysis_result(&latency_analysis, selection, &slow_factor);
}

iterations_by_length iterations_in_scope(const struct latency *latency, const struct scope *scope)
{
	const struct judged_iteration *all = latency->iterations.items;
	struct keyed *order = allocate(latency->iterations.count, sizeof(*order));
	size_t count = 0;

	for (size_t i = 0; i < latency->iterations.count; i++)
		if (scope_has_step(scope, all[i].iteration.split.id))
			order[count++] = (struct keyed){ .key = latency_ns(&all[i]), .index = i };
	sort_keyed(order, count);

	iterations_by_length chosen = { 0 };
	for (size_t i = 0; i < count; i++)
		VECTOR_PUSH(chosen, &all[order[i].index]);

	free(order);
	return chosen;
}

/* It goes by nearest rank. */
static int64_t percentile(const iterations_by_length *iterations, size_t percent)
{
	return latency_ns(iterations->items[(iterations->count * percent - 1) / 100]);
}

struct latency_summary summarise_latency(const iterations_by_length *iterations, const struct limits *limits)
{
	struct latency_summary summary = {
		.count = (int64_t)iterations->count,
		.p50 = percentile(iterations, 50),
		.p99 = percentile(iterations, 99),
		.longest = percentile(iterations, 100),
	};

	struct split all = { .step_count = summary.count };
	EACH(judged, *iterations) {
		for (enum part part = 0; part < PART_COUNT; part++)
			all.sum.parts[part] += (*judged)->iteration.split.parts[part];
		if ((*judged)->slow)
			summary.slow_count++;
	}

	summary.total = split_length(&all);
	for (enum part part = 0; part < PART_COUNT; part++) {
		all.shares[part] = scale_rounded(all.sum.parts[part], WHOLE, MAX(summary.total, 1));
		summary.shares[part] = all.shares[part];
	}

	struct splits splits = { .list = { .items = &all, .count = 1 } };
	summary.verdict = verdict_reach(&splits, limits).part;
	return summary;
}
