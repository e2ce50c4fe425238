#include "analysis/replay/host_work.h"

#include <math.h>

static uint32_t site_number(struct host_work *work, struct host_site site)
{
	int64_t key[] = { (intptr_t)site.function, (intptr_t)site.code, site.cause * FUSABLE_LIMIT + site.fusable };
	return (uint32_t)NUMBER_FOR(&work->site_keys, key, sizeof(key), work->rank->draft.host_sites, site);
}

static uint32_t site_of_span(struct host_work *work, uint32_t span)
{
	const struct role *role = &work->roles[span];
	if (role->cause == IDLE_UNKNOWN)
		return NO_INDEX;

	struct host_site site = {
		.function = spans_in(work->host).items[role->cause_span].name,
		.code = role->code,
		.cause = role->cause,
		.fusable = role->fusable,
	};
	return site_number(work, site);
}

/* A span may outlast the one that it lies in, so times are kept from going back. */
static void change_site(struct thread_sites *sites, int64_t time, uint32_t site)
{
	struct site_change *last = sites->changes.count ? &sites->changes.items[sites->changes.count - 1] : NULL;
	if (last && time <= last->start)
		last->site = site;
	else if (!last || last->site != site)
		VECTOR_PUSH(sites->changes, (struct site_change){ .start = time, .site = site });
}

struct open_span {
	int64_t end;
	uint32_t site;
};

typedef VECTOR(struct open_span) span_stack;

static void close_spans(struct thread_sites *sites, span_stack *open, int64_t until)
{
	while (open->count && open->items[open->count - 1].end <= until) {
		int64_t end = open->items[--open->count].end;
		change_site(sites, end, open->count ? open->items[open->count - 1].site : NO_INDEX);
	}
}

static struct thread_sites flatten_thread(struct host_work *work, int64_t thread)
{
	struct thread_sites sites = { .thread = thread };
	span_stack open = { 0 };
	spans_vector spans = spans_in(work->host);

	for (uint32_t i = 0; i < spans.count; i++) {
		const struct span *span = &spans.items[i];
		if (span->thread != thread)
			continue;

		close_spans(&sites, &open, span->start);
		struct open_span opened = { .end = span->end, .site = site_of_span(work, i) };
		VECTOR_PUSH(open, opened);
		change_site(&sites, span->start, opened.site);
	}

	close_spans(&sites, &open, INT64_MAX);
	free(open.items);
	return sites;
}

/* The copy stays valid when other threads are added. */
static struct thread_sites sites_of_thread(struct host_work *work, int64_t thread)
{
	EACH(sites, work->threads)
		if (sites->thread == thread)
			return *sites;

	struct thread_sites added = flatten_thread(work, thread);
	VECTOR_PUSH(work->threads, added);
	return added;
}

/* The number of changes up to that time. */
static size_t changes_up_to(const struct thread_sites *sites, int64_t time)
{
	size_t low = 0;
	for (size_t high = sites->changes.count; low < high;) {
		size_t middle = (low + high) / 2;
		if (sites->changes.items[middle].start <= time)
			low = middle + 1;
		else
			high = middle;
	}

	return low;
}

static void list_slices(struct host_work *work, int64_t thread, int64_t from, int64_t to)
{
	struct thread_sites sites = sites_of_thread(work, thread);
	bool may_ask_main = work->main_thread != NONE && thread != work->main_thread;

	for (size_t next = changes_up_to(&sites, from); from < to; next++) {
		const struct site_change *changes = sites.changes.items;
		uint32_t site = changes && next ? changes[next - 1].site : NO_INDEX;
		int64_t until = changes && next < sites.changes.count ? MIN(changes[next].start, to) : to;

		if (site == NO_INDEX && may_ask_main) {
			list_slices(work, work->main_thread, from, until);
		} else {
			if (site == NO_INDEX)
				site = site_number(work, (struct host_site){ .cause = IDLE_UNKNOWN });
			VECTOR_PUSH(work->slices, (struct host_slice){ .site = site, .time = (float)(until - from) });
		}
		from = until;
	}
}

static uint32_t activity_of_site(struct host_work *work, const struct host_site *site)
{
	uint32_t *activity = &work->activities[site->cause][site->fusable];
	if (!*activity) {
		struct activity wanted = {
			.kind = ACTIVITY_HOST_WORK,
			.host = { .cause = site->cause, .fusable = site->fusable },
		};
		*activity = rank_activity(work->rank, wanted);
	}

	return *activity;
}

/* Moves the slices of the first one's activity to the draft, and returns their time. */
static double take_slices_of_activity(struct host_work *work, uint32_t activity)
{
	struct draft *draft = &work->rank->draft;
	double time = 0;
	size_t kept = 0;

	EACH(slice, work->slices) {
		if (activity_of_site(work, &draft->host_sites.items[slice->site]) == activity) {
			VECTOR_PUSH(draft->host_slices, *slice);
			time += slice->time;
		} else {
			work->slices.items[kept++] = *slice;
		}
	}

	work->slices.count = kept;
	return time;
}

void add_host_work(struct host_work *work, int64_t thread, uint32_t from, uint32_t to)
{
	struct draft *draft = &work->rank->draft;
	int64_t end = draft->nodes.items[to].measured;
	list_slices(work, thread, draft->nodes.items[from].measured, end);
	if (!work->slices.count)
		add_measured_edge(draft, from, to, PLAIN_ORDER);

	while (work->slices.count) {
		uint32_t activity = activity_of_site(work, &draft->host_sites.items[work->slices.items[0].site]);
		uint32_t first_slice = (uint32_t)draft->host_slices.count;
		int64_t time = llround(take_slices_of_activity(work, activity));

		uint32_t node = to;
		if (work->slices.count)
			node = add_node(draft, MIN(draft->nodes.items[from].measured + time, end));
		draft->nodes.items[node].detail = first_slice;
		draft->nodes.items[node].detail_count = (uint32_t)draft->host_slices.count - first_slice;

		add_measured_edge(draft, from, node, activity);
		from = node;
	}
}

void host_work_free(struct host_work *work)
{
	EACH(sites, work->threads)
		free(sites->changes.items);

	free(work->threads.items);
	free(work->slices.items);
	dictionary_free(&work->site_keys);
}
