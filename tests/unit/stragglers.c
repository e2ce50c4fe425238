/* Ranks that are made late in a generated job are found, with the right causes. */
#include <math.h>

#include "base/random.h"
#include "base/text.h"
#include "unit.h"

enum { MOST_LATE = 3, WORK_US = 2000, TRANSIT_US = 200 };

struct late_rank {
	int64_t rank;
	const char *cause;
};

struct plan {
	int64_t ranks, late_count;
	struct late_rank late[MOST_LATE];
};

/* It gives from 2 to 256, and small jobs most often. */
static int64_t draw_rank_count(struct random *random)
{
	double fraction = (double)random_between(random, 0, 100) / 100;
	return llround(exp2(1 + 7 * pow(fraction, 2)));
}

static struct plan draw_plan(struct random *random)
{
	static const char *const causes[] = { "host", "compute", "link" };
	struct plan plan = { .ranks = draw_rank_count(random) };
	int64_t wanted = random_between(random, 0, MOST_LATE);
	int64_t first = random_between(random, 0, plan.ranks - 1);

	plan.late_count = MIN(wanted, plan.ranks / 2);
	for (int64_t i = 0; i < plan.late_count; i++) {
		plan.late[i].rank = (first + i * (plan.ranks / plan.late_count)) % plan.ranks;
		plan.late[i].cause = causes[random_between(random, 0, 2)];
	}

	return plan;
}

/* Late ranks are about as late as each other, since one that is waited for less than a later one is not slow. */
static struct made *make_job(const struct plan *plan, struct random *random)
{
	double share = (double)random_between(random, 5, 30) / 100;
	double least_delay = (WORK_US + TRANSIT_US) * share / (1 - 2 * share);

	struct buffer late = { 0 };
	for (int64_t i = 0; i < plan->late_count; i++) {
		double delay = least_delay * (double)random_between(random, 100, 110) / 100;
		buffer_separate(&late, ",");
		buffer_format(&late, "{'rank': %d, 'cause': '%s', 'us': %.0f}", (int)plan->late[i].rank,
			      plan->late[i].cause, delay);
	}

	int seed = (int)random_between(random, 1, 1000000);
	int noise = (int)random_between(random, 0, 2);
	struct made *made = made_open(
		2,
		"{'seed': %d, 'ranks': %d, 'noise_pct': %d, 'clock_skew_us': 1000000, 'late': [%s],"
		"'outputs': 'steps communication', 'blocks': [{'repeat': 12, 'ops': [{'type': 'MatMul', 'us': %d},"
		"{'collective': 'allReduce', 'mb': 4, 'us': %d}]}]}",
		seed, (int)plan->ranks, noise, buffer_text(&late), WORK_US, TRANSIT_US);

	buffer_free(&late);
	return made;
}

static bool row_names(const struct table *table, size_t row, const struct late_rank *late)
{
	return table_integer_at(table, row, "rank") == late->rank &&
	       text_equal(table_text_at(table, row, "cause"), late->cause);
}

/* Whether the planted ranks, and no others, are slow, each for its planted cause. */
static bool is_found(const struct plan *plan, const struct table *table)
{
	int64_t slow = 0;
	int64_t right = 0;

	for (size_t row = 0; row < table->row_count; row++) {
		if (table_integer_at(table, row, "slow"))
			slow++;
		for (int64_t i = 0; i < plan->late_count; i++)
			if (row_names(table, row, &plan->late[i]))
				right++;
	}

	return slow == plan->late_count && right == plan->late_count;
}

TEST(planted_stragglers_are_found_with_their_causes)
{
	enum { TRIALS = 200 };
	struct random random = { .state = 5 };
	int found_count = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		struct plan plan = draw_plan(&random);
		struct made *made = make_job(&plan, &random);
		struct result result = made_run(made, (struct query){ .view = &stragglers_view });

		/* A job without late ranks must never have a slow one. */
		bool found = is_found(&plan, result.table);
		assert_true(plan.late_count || found);
		if (found)
			found_count++;

		result_free(&result);
		made_close(made);
	}

	print_message("# right in %d of %d runs\n", found_count, TRIALS);
	assert_in_range(found_count, TRIALS * 98 / 100, TRIALS);
}

enum moving_cause { MOVING_NONE, MOVING_DATA, MOVING_EXPERTS, MOVING_CAUSE_COUNT };

/* Adds a kernel that takes longer on one rank, in one step. */
static void add_uneven_kernel(struct buffer *ops, enum moving_cause cause, int ranks, int step, int busiest,
			      int extra_us)
{
	const char *type = cause == MOVING_EXPERTS ? "GroupedMatmul" : "MatMul";

	for (int rank = 0; rank < ranks; rank++) {
		int time = WORK_US + (rank == busiest && cause != MOVING_NONE ? extra_us : 0);
		int rows = cause == MOVING_DATA ? time : WORK_US;
		buffer_format(ops,
			      "{'type': '%s', 'shapes': '%d,4096;4096,4096', 'us': %d, 'ranks': '%d', 'steps': '%d'},",
			      type, rows, time, rank, step);
	}
}

static struct made *make_moving_job(enum moving_cause cause, struct random *random)
{
	enum { STEPS = 8 };
	int ranks = (int)random_between(random, 4, 12);
	int extra_us = (int)random_between(random, WORK_US / 5, WORK_US);
	int busiest = (int)random_between(random, 0, ranks - 1);

	struct buffer ops = { 0 };
	for (int step = 1; step <= STEPS; step++) {
		busiest = (busiest + (int)random_between(random, 1, ranks - 1)) % ranks;
		add_uneven_kernel(&ops, cause, ranks, step, busiest, extra_us);
	}

	int seed = (int)random_between(random, 1, 1000000);
	int noise = (int)random_between(random, 0, 2);
	struct made *made =
		made_open(2,
			  "{'seed': %d, 'ranks': %d, 'steps': %d, 'noise_pct': %d, 'clock_skew_us': 1000000, "
			  "'outputs': 'steps kernels communication',"
			  "'blocks': [{'repeat': 4, 'ops': [%s {'collective': 'allReduce', 'mb': 32, 'us': %d}]}]}",
			  seed, ranks, STEPS, noise, buffer_text(&ops), TRANSIT_US);

	buffer_free(&ops);
	return made;
}

/* The first finding that blames the ranks for being uneven, or NULL. */
static const char *first_imbalance(const struct table *findings)
{
	for (size_t row = 0; row < findings->row_count; row++) {
		const char *id = table_text_at(findings, row, "id");
		if (list_has("data-imbalance expert-imbalance slow-rank slow-host slow-card uncaptured-wait", id))
			return id;
	}

	return NULL;
}

TEST(causes_that_move_from_rank_to_rank_are_found)
{
	enum { TRIALS = 90 };
	static const char *const ids[] = {
		[MOVING_NONE] = NULL, [MOVING_DATA] = "data-imbalance", [MOVING_EXPERTS] = "expert-imbalance"
	};
	struct random random = { .state = 11 };
	int planted_count = 0;
	int found_count = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		enum moving_cause cause = trial % MOVING_CAUSE_COUNT;
		struct made *made = make_moving_job(cause, &random);
		struct result result = made_run(made, (struct query){ .view = &findings_view });
		bool found = text_equal(first_imbalance(result.table), ids[cause]);

		/* An even job must never have such a finding. */
		assert_true(cause != MOVING_NONE || found);
		planted_count += cause != MOVING_NONE;
		found_count += cause != MOVING_NONE && found;

		result_free(&result);
		made_close(made);
	}

	print_message("# right in %d of %d runs\n", found_count, planted_count);
	assert_in_range(found_count, planted_count * 95 / 100, planted_count);
}
