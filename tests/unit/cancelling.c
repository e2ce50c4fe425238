/* Work that stops early once its job is cancelled. */
#include "tests/unit/unit.h"

#include "analysis/timeline/timeline.h"

TEST(a_cancelled_search_of_a_timeline_finds_nothing)
{
	struct timeline timeline = { 0 };
	VECTOR_PUSH(timeline.owners, (struct timeline_owner){ .rank = NONE, .device = NONE });

	size_t group = timeline_open_group(&timeline, LANE_STREAM, NULL, NONE);
	timeline_add(&timeline, group, (struct slice){ .start = 0, .end = 1000, .name = "Add" });
	timeline_add(&timeline, group, (struct slice){ .start = 2000, .end = 3000, .name = "Cast" });
	timeline_settle(&timeline);

	struct job job = { 0 };
	assert_int_equal(timeline_search(&timeline, 0, 1, "Cast", &job), 1);
	job.cancelled = true;
	assert_int_equal(timeline_search(&timeline, 0, 1, "Cast", &job), NO_SLICE);

	timeline_free(&timeline);
}
