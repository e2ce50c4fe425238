#include "wording/timeline.h"

#include "analysis/timeline/timeline_lanes.h"
#include "records/kernels.h"

static const char *thread_label(struct text_pool *pool, const char *level, const struct timeline_lane *lane)
{
	return intern_format(pool, "%s %" PRId64, level, lane->thread);
}

static const char *label_of(const struct timeline_lane *lane, struct text_pool *pool)
{
	switch (lane->kind) {
	case LANE_STEPS:
		return _("Steps");
	case LANE_BAND:
		return _("Device");
	case LANE_STREAM:
		return lane->stream == NO_ID ? _("Kernels") : intern_format(pool, _("Stream %" PRId32), lane->stream);
	case LANE_COMMUNICATION:
		return _("Comm");

	case LANE_FRAMEWORK:
		return thread_label(pool, _("Ops"), lane);
	case LANE_CANN:
		return thread_label(pool, "CANN", lane);
	case LANE_PYTHON:
		return thread_label(pool, "Python", lane);

	case LANE_COUNTER:
	case LANE_PIPE:
		break;
	}

	return lane->label;
}

void label_lanes(struct timeline *timeline, struct text_pool *pool)
{
	EACH(lane, timeline->lanes)
		lane->label = label_of(lane, pool);
}

void note_timeline_rank_limit(struct table *table)
{
	notes_add(&table->notes, SEVERITY_INFO, NULL,
		  _("the timeline has the first %d ranks; choose others with --rank, or r"), TIMELINE_RANK_LIMIT);
}

void explain_pipeline(struct table *table, const struct core *shown, bool core_was_named)
{
	if (shown) {
		const char *name = shown->name ? shown->name : _("The core");
		table->caption = table_format(table, _("%s, from its first instruction."), name);
		return;
	}

	if (table->outcome != OUTCOME_DONE)
		return;

	if (core_was_named)
		table_fail(table, OUTCOME_NO_DATA,
			   _("There is no pipeline of that core; npuscope show cores lists them."));
	else
		refuse_for_lack(table, RECORDS_PIPELINE);
}
