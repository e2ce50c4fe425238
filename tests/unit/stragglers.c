#include <math.h>

#include "base/random.h"
#include "base/text.h"
#include "unit.h"

enum { MOST_LATE = 3, WORK_US = 2000, TRANSIT_US = 200 };

struct plan {
	int64_t ranks, count, late[MOST_LATE];
	const char *causes[MOST_LATE];
};

static struct plan draw_plan(struct random *random)
{
	static const char *const causes[] = { "host", "compute", "link" };
	struct plan plan = { llround(exp2(1 + 7 * pow((double)random_between(random, 0, 100) / 100, 2))) };
	int64_t count = random_between(random, 0, MOST_LATE), first = random_between(random, 0, plan.ranks - 1);
	plan.count = MIN(count, plan.ranks / 2);
	for (int64_t i = 0; i < plan.count; i++) {
		plan.late[i] = (first + i * (plan.ranks / plan.count)) % plan.ranks;
		plan.causes[i] = causes[random_between(random, 0, 2)];
	}
	return plan;
}

/* Late ranks are about as late as each other, since one that is waited for less than a later one is not slow. */
static struct made *make_job(const struct plan *plan, struct random *random)
{
	double share = (double)random_between(random, 5, 30) / 100,
	       delay = (WORK_US + TRANSIT_US) * share / (1 - 2 * share);
	struct buffer late = { 0 };
	for (int64_t i = 0; i < plan->count; i++)
		buffer_format(&late, "%s{'rank': %d, 'cause': '%s', 'us': %.0f}", i ? "," : "", (int)plan->late[i],
			      plan->causes[i], delay * (double)random_between(random, 100, 110) / 100);
	int seed = (int)random_between(random, 1, 1000000), noise = (int)random_between(random, 0, 2);
	struct made *made = made_open(
		2,
		"{'seed': %d, 'ranks': %d, 'noise_pct': %d, 'clock_skew_us': 1000000, 'late': [%s],"
		"'outputs': 'steps communication', 'blocks': [{'repeat': 12, 'ops': [{'type': 'MatMul', 'us': %d},"
		"{'collective': 'allReduce', 'mb': 4, 'us': %d}]}]}",
		seed, (int)plan->ranks, noise, buffer_text(&late), WORK_US, TRANSIT_US);
	buffer_free(&late);
	return made;
}

static bool is_found(const struct plan *plan, const struct table *table)
{
	int64_t slow = 0, right = 0;
	for (size_t row = 0; row < table->row_count; row++) {
		slow += table_integer_at(table, row, "slow");
		for (int64_t i = 0; i < plan->count; i++)
			right += table_integer_at(table, row, "rank") == plan->late[i] &&
				 text_equal(table_text_at(table, row, "cause"), plan->causes[i]);
	}
	return slow == plan->count && right == plan->count;
}

TEST(planted_stragglers_are_found_with_their_causes)
{
	enum { RUNS = 200 };
	struct random random = { 5 };
	int found = 0;
	for (int run = 0; run < RUNS; run++) {
		struct plan plan = draw_plan(&random);
		struct made *made = make_job(&plan, &random);
		struct result result = made_run(made, (struct query){ &stragglers_view });
		assert_true(plan.count || is_found(&plan, result.table));
		found += is_found(&plan, result.table);
		result_free(&result);
		made_close(made);
	}
	print_message("# right in %d of %d runs\n", found, RUNS);
	assert_in_range(found, RUNS * 98 / 100, RUNS);
}
