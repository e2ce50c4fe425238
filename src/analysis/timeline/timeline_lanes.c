#include "analysis/timeline/timeline_lanes.h"

#include "base/sort.h"
#include "model/calls/tracks.h"
#include "records/device.h"
#include "records/host.h"

enum { RANK_LIMIT = 8, COUNTER_LIMIT = 16 };

struct run {
	struct timeline *timeline;
	struct selection *selection;
	struct dictionary calls; /* the first rank's communication, by name and step */
	VECTOR(int64_t) call_ends;
};

static struct text_pool *pool_of(const struct run *run)
{
	return run->selection->dataset->pool;
}

/* A shared call ends at one moment everywhere, which lines the clocks up. Without one, the first tasks do. */
static int64_t find_offset(struct run *run, const struct track *track)
{
	bool first = !run->timeline->owners.count;
	EACH(each, track->calls) {
		const struct signature *signature = track_signature(track, *each);
		int64_t key[] = { (intptr_t)signature_name(signature), (*each)->step },
			end = (*each)->start + (*each)->duration;
		if (signature->class != CLASS_COMMUNICATION)
			continue;
		size_t number = dictionary_find(&run->calls, key, sizeof(key));
		if (!first && number < run->call_ends.count)
			return end - run->call_ends.items[number];
		if (first && dictionary_add_new(&run->calls, key, sizeof(key)))
			VECTOR_PUSH(run->call_ends, end - track->origin);
	}
	return track->origin;
}

static void add_steps(const struct run *run, const struct track *track, int64_t offset)
{
	size_t group = timeline_open_group(run->timeline, LANE_STEPS, _("Steps"), NONE);
	for (size_t i = 0; i < track->calls.count;) {
		int32_t step = track->calls.items[i]->step;
		struct slice slice = { track->calls.items[i]->start - offset, NONE, .part = PART_COUNT };
		for (; i < track->calls.count && track->calls.items[i]->step == step; i++)
			slice.end =
				MAX(slice.end, track->calls.items[i]->start + track->calls.items[i]->duration - offset);
		if (step == NO_ID)
			continue;
		slice.name = intern_format(pool_of(run), "step %" PRId32, step);
		timeline_add(run->timeline, group, slice);
	}
}

static void add_band(const struct run *run, const struct track *track, int64_t offset)
{
	static const char *const names[PART_COUNT] = { "computing", "communication", "free" };
	struct intervals busy = { 0 }, computing = { 0 };
	EACH(each, track->calls) {
		int64_t start = (*each)->start - offset;
		intervals_add(&busy, start, start + (*each)->duration);
		if (track_signature(track, *each)->class == CLASS_COMPUTE)
			intervals_add(&computing, start, start + (*each)->duration);
	}
	size_t group = timeline_open_group(run->timeline, LANE_BAND, _("Device"), NONE), next = 0;
	int64_t at = track->calls.items[0]->start - offset;
	EACH(stretch, busy.list)
		while (at < stretch->end) {
			struct interval kernels = next < computing.list.count ? computing.list.items[next] :
										(struct interval){ INT64_MAX };
			enum part part = at < stretch->start ? PART_FREE :
					 at < kernels.start  ? PART_COMMUNICATION :
							       PART_COMPUTING;
			int64_t end = part == PART_FREE	     ? stretch->start :
				      part == PART_COMPUTING ? kernels.end :
							       MIN(kernels.start, stretch->end);
			next += part == PART_COMPUTING;
			if (end > at)
				timeline_add(run->timeline, group,
					     (struct slice){ at, end, .name = names[part], .part = part });
			at = MAX(at, end);
		}
	free(busy.list.items);
	free(computing.list.items);
}

static void add_streams(const struct run *run, const struct track *track, int64_t offset)
{
	struct keyed *order = allocate(track->calls.count, sizeof(*order));
	for (size_t i = 0; i < track->calls.count; i++)
		order[i] = (struct keyed){ track_signature(track, track->calls.items[i])->class == CLASS_COMPUTE ?
						   track->calls.items[i]->stream :
						   INT64_MAX,
					   i };
	sort_keyed(order, track->calls.count);
	for (size_t i = 0, group = 0; i < track->calls.count; i++) {
		const struct kernel *call = track->calls.items[order[i].index];
		const struct signature *signature = track_signature(track, call);
		bool computes = signature->class == CLASS_COMPUTE;
		if (!i || order[i].key != order[i - 1].key)
			group = timeline_open_group(
				run->timeline, computes ? LANE_STREAM : LANE_COMMUNICATION,
				!computes	      ? _("Comm") :
				call->stream == NO_ID ? _("Kernels") :
							intern_format(pool_of(run), _("Stream %" PRId32), call->stream),
				NONE);
		timeline_add(
			run->timeline, group,
			(struct slice){ call->start - offset, call->start + call->duration - offset,
					.name = computes ? signature->texts[SIGNATURE_TYPE] : signature_name(signature),
					.call = (uint32_t)(call - kernels_in(track->records).items),
					.part = computes ? PART_COMPUTING : PART_COMMUNICATION });
	}
	free(order);
}

static void add_host(const struct run *run, const struct records *host, enum lane_kind kind, const char *label,
		     int64_t offset)
{
	int64_t thread = NONE;
	size_t group = 0;
	EACH(span, spans_in(host)) {
		if (kind != (span->level == LEVEL_PYTHON ? LANE_PYTHON :
			     !level_is_cann(span->level) ? LANE_FRAMEWORK :
							   LANE_CANN))
			continue;
		if (thread != span->thread)
			group = timeline_open_group(run->timeline, kind,
						    intern_format(pool_of(run), "%s %" PRIu32, label, span->thread),
						    span->thread);
		thread = span->thread;
		timeline_add(run->timeline, group,
			     (struct slice){ span->start - offset, span->end - offset, .name = span->name,
					     .part = PART_COUNT });
	}
}

/* A sample holds until the next. */
static void add_counters(const struct run *run, const struct track *track, const struct records *samples,
			 int64_t offset)
{
	struct dictionary names = { 0 };
	struct keyed *order = allocate(samples_in(samples).count, sizeof(*order));
	size_t count = 0;
	EACH(sample, samples_in(samples))
		if (sample->time != NONE &&
		    (sample->device == NONE || track->device == NO_ID || sample->device == track->device))
			order[count++] = (struct keyed){ sample->time, (size_t)(sample - samples_in(samples).items) };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++)
		order[i].key = (int64_t)dictionary_add(&names, &samples_in(samples).items[order[i].index].name,
						       sizeof(const char *));
	sort_keyed(order, count);
	const struct kernel *last = track->calls.items[track->calls.count - 1];
	for (size_t i = 0, group = 0; i < count && order[i].key < COUNTER_LIMIT; i++) {
		const struct sample *sample = &samples_in(samples).items[order[i].index];
		bool more = i + 1 < count && order[i + 1].key == order[i].key;
		int64_t end = more ? samples_in(samples).items[order[i + 1].index].time : last->start + last->duration;
		if (!i || order[i].key != order[i - 1].key)
			group = timeline_open_group(run->timeline, LANE_COUNTER, sample->name, NONE);
		if (end > sample->time)
			timeline_add(run->timeline, group,
				     (struct slice){ sample->time - offset, end - offset,
						     .name = sample->unit ? sample->unit : "",
						     .value = (float)CLAMP(sample->value, -1e30, 1e30),
						     .part = PART_COUNT });
	}
	dictionary_free(&names);
	free(order);
}

static void merge(void *context, const struct track *track, void *summary)
{
	struct run *run = context;
	struct selection *selection = run->selection;
	(void)summary;
	int64_t offset = find_offset(run, track);
	/* Hosts would push stacked ranks' devices off the screen. */
	bool alone = selection->captures.count == 1;
	struct records *host = alone ? selection_read(selection, track->capture, RECORDS_SPANS) : NULL;
	struct records *samples = alone ? selection_read(selection, track->capture, RECORDS_SAMPLES) : NULL;
	VECTOR_PUSH(run->timeline->owners,
		    (struct timeline_owner){ track->capture->name, track->rank, wide_id(track->device),
					     track->origin - offset, offset, host });
	add_steps(run, track, offset);
	add_band(run, track, offset);
	add_streams(run, track, offset);
	if (host && run->timeline->owners.count == 1) {
		notes_append(&selection->table->notes, &host->notes);
		add_host(run, host, LANE_FRAMEWORK, _("Ops"), offset);
		add_host(run, host, LANE_CANN, "CANN", offset);
		add_host(run, host, LANE_PYTHON, "Python", offset);
	}
	if (samples)
		add_counters(run, track, samples, offset);
	records_release(samples);
}

bool timeline_gather(struct timeline *timeline, struct selection *selection)
{
	struct run run = { timeline, selection };
	selection_keep_newest(selection, RECORDS_KERNELS);
	if (selection->captures.count > RANK_LIMIT) {
		notes_add(&selection->table->notes, SEVERITY_INFO, NULL,
			  _("the timeline has the first %d ranks; choose others with --rank, or r"), RANK_LIMIT);
		selection->unusable += selection->captures.count - RANK_LIMIT;
		selection->captures.count = RANK_LIMIT;
	}
	bool done = tracks_reduce(selection, &(struct track_reducer){ 1, NULL, merge }, &run);
	timeline_settle(timeline);
	dictionary_free(&run.calls);
	free(run.call_ends.items);
	return done;
}
