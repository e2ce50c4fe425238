#include "analysis/steps/verdict.h"

#include "base/number.h"
#include "base/sort.h"

const struct limits default_limits = {
	.of = { [PART_COMPUTING] = 8500, [PART_COMMUNICATION] = 1000, [PART_FREE] = 2000 },
};

const enum part verdict_rule_order[PART_COUNT] = { PART_FREE, PART_COMPUTING, PART_COMMUNICATION };

const char *verdict_name(enum part part)
{
	static const char *const names[PART_COUNT + 1] = {
		[PART_COMPUTING] = "computing",
		[PART_COMMUNICATION] = "communication",
		[PART_FREE] = N_("hostbound"),
		[PART_COUNT] = N_("none"),
	};

	return names[part];
}

bool verdict_rule_matches(const struct verdict *verdict, enum part part)
{
	return verdict->shares[part] > verdict->limits.of[part];
}

static enum part first_match(const struct verdict *verdict)
{
	for (size_t i = 0; i < PART_COUNT; i++)
		if (verdict_rule_matches(verdict, verdict_rule_order[i]))
			return verdict_rule_order[i];

	return PART_COUNT;
}

static void average_share(struct verdict *verdict, const struct splits *splits, enum part part)
{
	const struct split *highest = NULL;
	int64_t sum = 0;

	EACH(split, splits->list) {
		sum += split->shares[part];
		if (!highest || split->shares[part] > highest->shares[part])
			highest = split;
	}

	verdict->shares[part] = scale_rounded(sum, 1, (int64_t)splits->list.count);
	verdict->highest[part] = highest;
}

static int64_t mean_step_length(const struct splits *splits)
{
	double sum = 0;
	EACH(split, splits->list)
		sum += (double)split_length(split) / (double)split->step_count;

	return (int64_t)(sum / (double)splits->list.count + 0.5);
}

static bool repeats_ranks(const struct splits *splits)
{
	int64_t *ranks = allocate(splits->list.count, sizeof(*ranks));
	size_t count = 0;
	EACH(split, splits->list)
		if (split->sum.rank != NONE)
			ranks[count++] = split->sum.rank;

	size_t distinct = sort_distinct(ranks, count);
	free(ranks);
	return distinct < count;
}

static void count_file(struct verdict *verdict, const struct split *split)
{
	verdict->file_count++;
	if (split->derived)
		verdict->derived_count++;

	if (split->first_step != NONE && (verdict->first_step == NONE || split->first_step < verdict->first_step))
		verdict->first_step = split->first_step;
	verdict->last_step = MAX(verdict->last_step, split->last_step);
}

struct verdict verdict_reach(const struct splits *splits, const struct limits *limits)
{
	struct verdict verdict = {
		.limits = *limits,
		.step_length = mean_step_length(splits),
		.first_step = NONE,
		.last_step = NONE,
		.repeats_ranks = repeats_ranks(splits),
	};

	EACH(split, splits->list)
		count_file(&verdict, split);
	for (enum part part = 0; part < PART_COUNT; part++)
		average_share(&verdict, splits, part);

	verdict.part = first_match(&verdict);
	return verdict;
}
