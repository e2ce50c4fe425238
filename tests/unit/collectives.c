/* The matching of calls across ranks, and its sharing within a report. */
#include "action/report.h"
#include "analysis/communication/links.h"
#include "analysis/communication/stragglers.h"
#include "unit.h"

enum { RANKS = 4, CALLS_PER_RANK = 2 * 6, LATE_RANK = 2 };

static const char recipe[] = "{'ranks': 4, 'steps': 2, 'clock_skew_us': 1000000,"
			     "'late': [{'rank': 2, 'cause': 'compute', 'us': 800}],"
			     "'blocks': [{'repeat': 6, 'ops': [{'type': 'MatMul', 'us': 2000},"
			     "{'collective': 'allReduce', 'mb': 4, 'us': 200}]}]}";

static void check_calls_of_rank(const struct collectives *collectives, const struct rank *rank)
{
	const struct rank_call *calls = &collectives->calls.items[rank->first_call];
	assert_int_equal(rank->call_count, CALLS_PER_RANK);

	for (size_t i = 0; i < rank->call_count; i++) {
		assert_ptr_equal(rank_of(collectives, &calls[i]), rank);
		assert_true(i == 0 || calls[i - 1].call.start < calls[i].call.start);
	}
}

static void check_collective(const struct collectives *collectives, const struct collective *collective)
{
	assert_int_equal(collective->call_count, RANKS);
	assert_int_equal(collectives->ranks.items[collective->last_rank_index].number, LATE_RANK);
	assert_int_equal(collective->time_together, shortest_call(collectives, collective)->call.duration);

	bool seen[RANKS] = { false };
	for (size_t i = 0; i < collective->call_count; i++) {
		const struct rank_call *rank_call = call_in(collectives, collective, i);
		assert_ptr_equal(collective_of(collectives, rank_call), collective);
		assert_false(seen[rank_call->rank_index]);
		seen[rank_call->rank_index] = true;
	}
}

TEST(a_collective_has_one_call_of_each_rank_whatever_their_clocks)
{
	struct made *made = made_open(2, recipe);
	struct scope scope = { 0 };
	struct selection selection = {
		.dataset = made->context.dataset,
		.scope = &scope,
		.table = table_new(SHAPE_ROWS),
	};
	assert_true(selection_open(&selection));

	const struct collectives *collectives = collectives_of(&selection, plan_peer_waits(&selection));
	assert_non_null(collectives);
	assert_int_equal(collectives->ranks.count, RANKS);
	assert_int_equal(collectives->list.count, CALLS_PER_RANK);
	EACH(rank, collectives->ranks)
		check_calls_of_rank(collectives, rank);
	EACH(collective, collectives->list)
		check_collective(collectives, collective);

	analysis_release(collectives);
	table_release(selection.table);
	selection_close(&selection);
	made_close(made);
}

TEST(a_report_computes_the_collectives_stragglers_and_links_once)
{
	struct made *made = made_open(2, recipe);
	struct dataset *dataset = made->context.dataset;
	struct report report = { 0 };
	report_build(&report, &(struct report_request){ .context = &made->context, .analysis = "all" });

	assert_int_equal(report.outcome, OUTCOME_DONE);
	assert_int_equal(analysis_computations(dataset, &collectives_analysis), 1);
	assert_int_equal(analysis_computations(dataset, &stragglers_analysis), 1);
	assert_int_equal(analysis_computations(dataset, &links_analysis), 1);

	report_free(&report);
	made_close(made);
}
