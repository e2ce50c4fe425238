/* What a sheet starts by itself, and what a cancel does to that. */
#include <sched.h>

#include "tests/unit/unit.h"
#include "ui/sheet.h"

#define RECIPE "{'blocks': [{'ops': [{'type': 'Add', 'us': 5}]}]}"

static atomic_int provisional_builds, full_builds;
static atomic_bool waits_for_cancel;

static void build_in_two_passes(const struct request *request)
{
	if (!request->query->accepts_provisional) {
		full_builds++;
		return;
	}

	provisional_builds++;
	request->table->provisional = true;
	while (waits_for_cancel && !job_cancelled(request->selection->job))
		sched_yield();
}

static const struct view two_pass_view = { .name = "two-pass", .title = "Two passes", .build = build_in_two_passes };

static struct sheet *start_sheet(const struct made *made, bool until_cancelled)
{
	provisional_builds = 0;
	full_builds = 0;
	waits_for_cancel = until_cancelled;

	struct sheet *sheet = sheet_new(&(struct query){ .view = &two_pass_view, .accepts_provisional = true }, NULL);
	sheet_advance(sheet, &made->context, made->pool);
	return sheet;
}

static void advance_until_idle(struct sheet *sheet, const struct made *made)
{
	while (sheet->work) {
		sched_yield();
		sheet_advance(sheet, &made->context, made->pool);
	}
}

TEST(a_provisional_table_is_followed_by_the_full_one)
{
	struct made *made = made_open(1, RECIPE);
	struct sheet *sheet = start_sheet(made, false);

	advance_until_idle(sheet, made);
	assert_int_equal(provisional_builds, 1);
	assert_int_equal(full_builds, 1);

	sheet_free(sheet);
	made_close(made);
}

TEST(nothing_follows_a_cancelled_table_and_a_second_cancel_finds_nothing_to_stop)
{
	struct made *made = made_open(1, RECIPE);
	struct sheet *sheet = start_sheet(made, true);

	assert_true(sheet_cancel(sheet));
	assert_false(sheet_cancel(sheet));

	advance_until_idle(sheet, made);
	assert_int_equal(full_builds, 0);
	assert_int_equal(result_outcome(&sheet->result), OUTCOME_CANCELLED);

	sheet_free(sheet);
	made_close(made);
}
