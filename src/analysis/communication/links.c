#include "analysis/communication/links.h"

#include <math.h>

#include "analysis/communication/rank_map.h"
#include "base/sort.h"

enum {
	LEAST_ALIKE = 3, /* fewer like transfers have no median to speak of */
	LEAST_BYTES = 100000, /* smaller transfers measure only latency */
};

/* One link record that is in scope. */
struct transfer {
	const struct capture *capture;
	const struct link *link;
	size_t total_index; /* in links.list */
};

/* Transfers wait here until all captures are read, since any capture may tell a peer's global rank. */
struct transfers {
	const struct scope *scope;
	struct rank_map global_ranks;
	VECTOR(struct records *) records; /* retained, since the list points into them */
	VECTOR(struct transfer) list;
};

static void keep_transfers(void *context, const struct capture *capture, const struct records *records)
{
	struct transfers *transfers = context;
	const struct scope *scope = transfers->scope;
	VECTOR_PUSH(transfers->records, records_retain((struct records *)records));

	EACH(link, links_in(records)) {
		int64_t rank = link->source;
		if (!link->global) {
			rank = capture_rank(capture, link->device);
			rank_map_learn(&transfers->global_ranks, link->communicator, link->source, rank);
		}

		bool in_scope = scope_has_device(scope, rank, link->device) && scope_has_step(scope, link->step);
		if (in_scope && link->traffic.bytes > 0)
			VECTOR_PUSH(transfers->list, (struct transfer){ .capture = capture, .link = link });
	}
}

static void transfers_free(struct transfers *transfers)
{
	EACH(records, transfers->records)
		records_release(*records);

	rank_map_free(&transfers->global_ranks);
	free(transfers->records.items);
	free(transfers->list.items);
}

/* An empty total with the transfer's global ranks and transport. */
static struct link_total empty_total_for(const struct transfer *transfer, const struct rank_map *global_ranks)
{
	const struct link *link = transfer->link;
	struct link_total total = { .source = link->source, .target = link->target, .transport = link->transport };
	if (link->global)
		return total;

	const struct communicator *listed =
		communicator_of(transfer->capture->settings.groups, link->communicator, NULL);
	total.source = capture_rank(transfer->capture, link->device);
	if (listed || total.source == NONE)
		total.source = rank_map_find(global_ranks, listed, link->communicator, link->source);
	total.target = rank_map_find(global_ranks, listed, link->communicator, link->target);
	return total;
}

static void add_up_transfers(struct links *links, struct transfers *transfers)
{
	struct dictionary known = { 0 };

	EACH(transfer, transfers->list) {
		struct link_total empty = empty_total_for(transfer, &transfers->global_ranks);
		int64_t key[] = { empty.source, empty.target, empty.transport };
		transfer->total_index = NUMBER_FOR(&known, key, sizeof(key), links->list, empty);

		traffic_add(&links->list.items[transfer->total_index].traffic, transfer->link->traffic);
		if (empty.target == NONE)
			links->has_unknown_targets = true;
	}

	dictionary_free(&known);
}

/* Compares like transfers with their median speed, which of two middle ones is the faster. */
static void judge_like_transfers(struct links *links, const struct transfer *transfers, const struct keyed *alike,
				 size_t count)
{
	double *speeds = allocate(count, sizeof(*speeds));
	for (size_t i = 0; i < count; i++)
		speeds[i] = traffic_gbps(transfers[alike[i].index].link->traffic);
	sort_reals(speeds, count);
	double median = speeds[count / 2];
	free(speeds);

	for (size_t i = 0; i < count; i++) {
		const struct transfer *transfer = &transfers[alike[i].index];
		struct link_total *total = &links->list.items[transfer->total_index];
		total->judged += transfer->link->traffic.time;
		total->expected += transfer->link->traffic.bytes / median;
	}
}

/* Transfers are alike in transport, operation and size to a factor of two. */
static void judge_transfers(struct links *links, const struct transfers *transfers)
{
	struct dictionary kinds = { 0 };
	struct keyed *by_kind = allocate(transfers->list.count, sizeof(*by_kind));
	size_t count = 0;

	for (size_t i = 0; i < transfers->list.count; i++) {
		const struct link *link = transfers->list.items[i].link;
		bool measures_speed = traffic_gbps(link->traffic) > 0 && link->traffic.bytes >= LEAST_BYTES;
		if (!measures_speed)
			continue;

		int64_t key[] = { (intptr_t)link->op, link->transport, ilogb(link->traffic.bytes) };
		size_t kind = dictionary_add(&kinds, key, sizeof(key));
		by_kind[count++] = (struct keyed){ .key = (int64_t)kind, .index = i };
	}
	sort_keyed(by_kind, count);

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && by_kind[end].key == by_kind[first].key)
			end++;
		if (end - first >= LEAST_ALIKE)
			judge_like_transfers(links, transfers->list.items, by_kind + first, end - first);
	}

	dictionary_free(&kinds);
	free(by_kind);
}

static bool compute_links(void *result, struct selection *selection, const void *options)
{
	struct transfers transfers = { .scope = selection->scope };
	(void)options;

	selection_keep_newest(selection, RECORDS_LINKS);
	bool done = selection_visit(selection, RECORDS_LINKS, keep_transfers, &transfers);
	add_up_transfers(result, &transfers);
	judge_transfers(result, &transfers);

	transfers_free(&transfers);
	return done;
}

static size_t owned_bytes(const void *result)
{
	const struct links *links = result;
	return VECTOR_BYTES(links->list);
}

static void free_result(void *result)
{
	struct links *links = result;
	free(links->list.items);
}

const struct analysis links_analysis = {
	.result_size = sizeof(struct links),
	.compute = compute_links,
	.owned_bytes = owned_bytes,
	.free_result = free_result,
};

const struct links *links_of(struct selection *selection)
{
	return analysis_result(&links_analysis, selection, NULL);
}

double link_speed_pct(const struct link_total *link)
{
	return link->judged > 0 ? 100 * link->expected / link->judged : NAN;
}
