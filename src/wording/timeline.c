#include "wording/timeline.h"

#include <math.h>

#include "analysis/timeline/timeline_lanes.h"
#include "base/text.h"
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

static const char *core_title(const struct core *core)
{
	return core->name ? core->name : _("The core");
}

void refuse_untraced_core(struct table *table, const struct core *core)
{
	table_fail(table, OUTCOME_NO_DATA,
		   _("%s has no trace. Copy its trace.json, or the simulator's visualize_data.bin, from the host."),
		   core_title(core));
}

void explain_pipeline(struct table *table, const struct cores *cores, const struct shown_cores *shown)
{
	const struct core *first = shown->list.items[0];
	struct buffer text = { 0 };
	if (shown->lane_for_each_core)
		buffer_format(&text, _("All %zu cores that have a trace."), shown->list.count);
	else if (shown->list.count > 1)
		buffer_format(&text, _("%s, from its first instruction, and the rest of its AI core."),
			      core_title(first));
	else
		buffer_format(&text, _("%s, from its first instruction."), core_title(first));

	const struct core *slowest = slowest_core(cores);
	start_sentence(&text);
	if (isnan(slowest->duration))
		buffer_format(&text, _("The busiest core, %s, has no trace."), core_title(slowest));
	table->caption = table_take_text(table, &text);
}
