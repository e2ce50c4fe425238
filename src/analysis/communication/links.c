#include "analysis/communication/links.h"

#include <math.h>

#include "analysis/communication/roster.h"
#include "base/sort.h"
#include "records/communication.h"

struct held {
	const struct capture *capture;
	const struct link *link;
};

struct run {
	const struct scope *scope;
	struct roster roster;
	VECTOR(struct records *) records;
	VECTOR(struct held) list;
};

static void hold(void *context, const struct capture *capture, const struct records *records)
{
	struct run *run = context;
	VECTOR_PUSH(run->records, records_retain((struct records *)records));
	EACH(link, links_in(records)) {
		int64_t rank = link->global ? link->source : capture_rank(capture, link->device);
		if (!link->global)
			roster_learn(&run->roster, link->communicator, link->source, rank);
		if (scope_has_device(run->scope, rank, link->device) && scope_has_step(run->scope, link->step) &&
		    link->traffic.bytes > 0)
			VECTOR_PUSH(run->list, (struct held){ capture, link });
	}
}

static size_t total_for(struct links *links, struct dictionary *known, const struct run *run, struct held held)
{
	const struct link *link = held.link;
	int64_t key[] = { link->source, link->target, link->transport };
	if (!link->global) {
		const struct communicator *group =
			communicator_of(held.capture->settings.groups, link->communicator, NULL);
		int64_t own = capture_rank(held.capture, link->device);
		key[0] =
			group || own == NONE ? roster_rank(&run->roster, group, link->communicator, link->source) : own;
		key[1] = roster_rank(&run->roster, group, link->communicator, link->target);
	}
	size_t number = NUMBER_FOR(known, key, sizeof(key), links->list,
				   (struct link_total){ key[0], key[1], link->transport });
	traffic_add(&links->list.items[number].traffic, link->traffic);
	return number;
}

/* Transfers are alike in transport, operation and size to a factor of two. Tiny ones measure only latency. */
static void judge(struct links *links, const struct run *run, const size_t *totals)
{
	enum { LEAST_ALIKE = 3, LEAST_BYTES = 100000 };
	struct dictionary kinds = { 0 };
	struct keyed *order = allocate(run->list.count, sizeof(*order));
	double *rates = allocate(run->list.count, sizeof(*rates));
	size_t count = 0;
	for (size_t i = 0; i < run->list.count; i++) {
		const struct link *link = run->list.items[i].link;
		int64_t key[] = { (intptr_t)link->op, link->transport, ilogb(link->traffic.bytes) };
		if (traffic_gbps(link->traffic) > 0 && link->traffic.bytes >= LEAST_BYTES)
			order[count++] = (struct keyed){ (int64_t)dictionary_add(&kinds, key, sizeof(key)), i };
	}
	sort_keyed(order, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		for (; end < count && order[end].key == order[first].key; end++)
			rates[end] = -traffic_gbps(run->list.items[order[end].index].link->traffic);
		double median = -lower_median(rates + first, end - first);
		for (size_t i = first; end - first >= LEAST_ALIKE && i < end; i++) {
			struct traffic traffic = run->list.items[order[i].index].link->traffic;
			links->list.items[totals[order[i].index]].judged += traffic.time;
			links->list.items[totals[order[i].index]].expected += traffic.bytes / median;
		}
	}
	dictionary_free(&kinds);
	free(order);
	free(rates);
}

bool links_collect(struct links *links, struct selection *selection)
{
	struct run run = { selection->scope };
	struct dictionary known = { 0 };
	selection_keep_newest(selection, RECORDS_LINKS);
	bool done = selection_visit(selection, RECORDS_LINKS, hold, &run), unknown = false;
	size_t *totals = allocate(run.list.count, sizeof(*totals));
	for (size_t i = 0; i < run.list.count; i++)
		totals[i] = total_for(links, &known, &run, run.list.items[i]);
	judge(links, &run, totals);
	EACH(link, links->list)
		unknown |= link->target == NONE;
	if (unknown)
		notes_add(&selection->table->notes, SEVERITY_WARNING, NULL,
			  _("some links lead to ranks that neither parallel_group_info nor a capture names, and have "
			    "no dst"));
	EACH(records, run.records)
		records_release(*records);
	roster_free(&run.roster);
	dictionary_free(&known);
	free(run.records.items);
	free(run.list.items);
	free(totals);
	return done;
}

double link_speed_pct(const struct link_total *link)
{
	return link->judged > 0 ? 100 * link->expected / link->judged : NAN;
}
