#include "wording/timeline.h"

#include <math.h>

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
	case LANE_COLLECTIVES_ALONE:
		return _("Comm");
	case LANE_SUBTASKS:
		return _("Sub-tasks");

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

/* NULL for a thread whose role is not known. */
static const char *title_of(const struct timeline_lane *lane, struct text_pool *pool)
{
	static const struct {
		const char *alone, *after_level;
	} names[THREAD_ROLE_COUNT] = {
		[THREAD_MAIN] = { .alone = NC_("thread", "main"), .after_level = NC_("thread", "main") },
		[THREAD_BACKWARD] = { .alone = NC_("thread", "backward"), .after_level = NC_("thread", "backward") },
		[THREAD_QUEUE] = { .alone = NC_("thread", "launch queue"), .after_level = NC_("thread", "queue") },
	};

	if (lane->role == THREAD_OTHER)
		return NULL;
	if (lane->kind == LANE_FRAMEWORK)
		return _(names[lane->role].alone);
	return intern_format(pool, "%s %s", lane->kind == LANE_CANN ? "CANN" : "Python",
			     _(names[lane->role].after_level));
}

void label_lanes(struct timeline *timeline, struct text_pool *pool)
{
	EACH(lane, timeline->lanes) {
		lane->label = label_of(lane, pool);
		lane->title = title_of(lane, pool);
	}
}

void note_omissions(struct table *table, struct timeline_omissions omitted)
{
	if (omitted.ranks)
		notes_add(&table->notes, SEVERITY_INFO, NULL,
			  _("the timeline has the first %d ranks; choose others with --rank, or r"),
			  TIMELINE_RANK_LIMIT);
	if (omitted.hosts)
		notes_add(&table->notes, SEVERITY_INFO, NULL,
			  _("the later ranks' hosts are too large to stack; choose fewer with --rank, or r"));
}

static void add_wait(struct buffer *text, struct table *table, int64_t rank, const struct awaited *awaited)
{
	const char *name = awaited->waiting->call.name;
	const char *wait = duration_text(table, awaited->wait);

	switch (awaited->answer) {
	case WAIT_NO_CALL:
	case WAIT_NO_PEER:
		buffer_format(text, _("No other captured rank is in %s, so whom it waited for is not known."), name);
		break;
	case WAIT_FOR_NO_ONE:
		buffer_format(text, _("Rank %" PRId64 " came last to %s, of the ranks that are known."), rank, name);
		break;
	case WAIT_PROBABLY_FOR_UNCAPTURED:
		buffer_format(text, _("Rank %" PRId64 " probably waited %s in %s for a rank that was not captured."),
			      rank, wait, name);
		break;

	case WAIT_FOR_CAPTURED:
	case WAIT_FOR_UNCAPTURED:
		buffer_format(text, _("Rank %" PRId64 " waited %s in %s for rank %" PRId64 "."), rank, wait, name,
			      awaited->last_rank);
		break;
	}

	if (awaited->answer == WAIT_FOR_UNCAPTURED) {
		start_sentence(text);
		buffer_add(text, _("That rank was not captured."));
	}
}

void caption_job_timeline(struct table *table, const struct timeline *timeline, int64_t rank,
			  const struct awaited *awaited)
{
	struct buffer text = { 0 };
	if (awaited->waiting)
		add_wait(&text, table, rank, awaited);

	struct buffer ranks = { 0 };
	EACH(lane, timeline->lanes) {
		int64_t number = timeline->owners.items[lane->owner].rank;
		if (lane->kind == LANE_COLLECTIVES_ALONE && !lane->depth && number != NONE) {
			buffer_separate(&ranks, ", ");
			buffer_format(&ranks, "%" PRId64, number);
		}
	}

	if (ranks.length) {
		start_sentence(&text);
		buffer_format(&text,
			      _("Ranks without a kernel table show only their communication, and steps that span only "
				"that: %s."),
			      ranks.bytes);
	}
	buffer_free(&ranks);
	table->caption = table_take_text(table, &text);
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
