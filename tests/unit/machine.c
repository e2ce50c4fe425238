/* The made-up machine is the replay's oracle, so it is held to times that can be worked out by hand. */
#include "demo/generate.h"
#include "unit.h"

/* The host's small overheads and the latencies stay below this, in ms, in all these jobs. */
#define OVERHEADS_MS 0.9

/* `fields` completes a recipe of two steps, with apostrophes for quotes. */
static double step_ms(const char *fields, const char *changes)
{
	char *recipe = format_text("{'steps': 2, %s, 'changes': [%s]}", fields, changes);
	for (char *at = recipe; *at; at++)
		if (*at == '\'')
			*at = '"';

	int64_t step = true_step_time(recipe);
	free(recipe);
	return step == NONE ? -1 : (double)step / 1e6;
}

TEST(the_slower_of_host_and_device_sets_the_pace)
{
	const char *job =
		"'machine': {}, 'blocks': [{'repeat': 10, 'ops': [{'type': 'A', 'us': 10000, 'host_us': 4000}]},"
		"{'ops': [{'synchronize': 'device'}]}]";

	assert_near(step_ms(job, ""), 4 + 100, OVERHEADS_MS);
	assert_near(step_ms(job, "'host:inf'"), 100, OVERHEADS_MS);
	assert_near(step_ms(job, "'type=A:10'"), 40 + 1, OVERHEADS_MS);
	assert_near(step_ms(job, "'type=A:10', 'host:2'"), 20 + 1, OVERHEADS_MS);
}

TEST(a_full_queue_keeps_the_host_from_hiding_a_stall)
{
	const char *blocks =
		"'blocks': [{'repeat': 10, 'ops': [{'us': 10000}]}, {'ops': [{'stall': 'GC', 'gap_us': 50000}]},"
		"{'ops': [{'synchronize': 'stream'}]}]";
	char *unbounded = format_text("'machine': {}, %s", blocks);
	char *bounded = format_text("'machine': {'queue_depth': 1, 'launch_depth': 1}, %s", blocks);

	/* The last enqueue returns when the eighth kernel ends, and so two kernels run during the stall. */
	assert_near(step_ms(unbounded, ""), 100, OVERHEADS_MS);
	assert_near(step_ms(bounded, ""), 80 + 50, OVERHEADS_MS);
	free(unbounded);
	free(bounded);
}

TEST(a_collective_waits_for_a_late_rank_and_can_be_hidden)
{
	const char *job = "'machine': {}, 'ranks': 3, 'late': [{'rank': 1, 'cause': 'compute', 'slower_pct': 50}],"
			  "'blocks': [{'ops': [{'us': 20000}, {'collective': 'allReduce', 'us': 40000, 'hidden': true},"
			  "{'us': 10000}, {'join': true}, {'synchronize': 'stream'}]}]";

	assert_near(step_ms(job, ""), 30 + 40, OVERHEADS_MS);
	assert_near(step_ms(job, "'rank=0:2'"), 30 + 40, OVERHEADS_MS);
	assert_near(step_ms(job, "'on-time:1'"), 20 + 40, OVERHEADS_MS);
	assert_near(step_ms(job, "'on-time:1', 'network:inf'"), 20 + 10, OVERHEADS_MS);
}

TEST(a_pipeline_has_the_textbook_bubble)
{
	const char *job = "'machine': {'host_us': 1}, 'ranks': 4, 'pipeline': {'micro_batches': 6}, 'blocks': ["
			  "{'pass': 'forward', 'ops': [{'us': 10000}]}, {'pass': 'backward', 'ops': [{'us': 20000}]},"
			  "{'ops': [{'collective': 'allReduce'}]}]";

	assert_near(step_ms(job, ""), (6 + 4 - 1) * 30, OVERHEADS_MS);
}

TEST(a_rerun_draws_the_same_noise)
{
	const char *job = "'machine': {}, 'noise_pct': 50, 'blocks': [{'ops': [{'type': 'A', 'us': 900000}]}]";
	double before = step_ms(job, "");

	assert_true(before < 890 || before > 910);
	assert_near(step_ms(job, "'type=A:2', 'host:3'"), before / 2, OVERHEADS_MS);
}

TEST(a_wrong_change_or_a_deadlock_gives_no_step)
{
	const char *lonely =
		"'machine': {}, 'ranks': 2, 'blocks': [{'ops': [{'collective': 'allReduce', 'ranks': '0'}]}]";

	assert_near(step_ms("'machine': {}", "'weather:2'"), -1, 0);
	assert_near(step_ms(lonely, ""), -1, 0);
}
