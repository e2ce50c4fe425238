#include "analysis/timeline/host_lanes.h"

#include "attribution/call_causes.h"
#include "base/text.h"
#include "records/host.h"

static enum lane_kind lane_kind_of(const struct span *span)
{
	if (span->level == LEVEL_PYTHON)
		return LANE_PYTHON;
	return level_is_cann(span->level) ? LANE_CANN : LANE_FRAMEWORK;
}

/* Goes by the spans of one thread. The main thread may run a backward pass too. */
static enum thread_role role_of_thread(const struct span *first, const struct span *end, int64_t main_thread)
{
	for (const struct span *span = first; span < end; span++) {
		if (span->level == LEVEL_QUEUE && starts_with(span->name, "Dequeue"))
			return THREAD_QUEUE;
		if (span->level != LEVEL_OPERATOR)
			continue;

		if (span->thread == main_thread)
			return THREAD_MAIN;
		if (starts_with(span->name, "autograd::engine::"))
			return THREAD_BACKWARD;
	}

	return THREAD_OTHER;
}

/* The spans of one thread. */
struct thread_spans {
	const struct span *first, *end;
	enum thread_role role;
};

static void add_thread(struct timeline *timeline, const struct thread_spans *thread, enum lane_kind kind,
		       int64_t offset, const struct job *job)
{
	size_t group = timeline_open_group(timeline, kind, NULL, thread->first->thread);
	timeline->lanes.items[group].role = thread->role;

	for (const struct span *span = thread->first; span < thread->end && !job_cancelled(job); span++) {
		if (lane_kind_of(span) != kind)
			continue;

		struct slice slice = {
			.start = span->start - offset, .end = span->end - offset, .name = span->name, .part = PART_COUNT
		};
		timeline_add(timeline, group, slice);
	}
}

void add_host_lanes(struct timeline *timeline, const struct records *host, int64_t offset, const struct job *job)
{
	static const enum lane_kind kinds[] = { LANE_FRAMEWORK, LANE_CANN, LANE_PYTHON };

	VECTOR(struct thread_spans) threads = { 0 };
	EACH(span, spans_in(host)) {
		if (!threads.count || span[-1].thread != span->thread)
			VECTOR_PUSH(threads, (struct thread_spans){ .first = span });
		threads.items[threads.count - 1].end = span + 1;
	}

	int64_t main_thread = main_thread_of(host);
	EACH(thread, threads)
		thread->role = role_of_thread(thread->first, thread->end, main_thread);

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		EACH(thread, threads)
			add_thread(timeline, thread, kinds[i], offset, job);
	free(threads.items);
}
