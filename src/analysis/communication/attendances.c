#include "analysis/communication/attendances.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/intervals.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/sources.h"
#include "records/communication.h"
#include "records/records.h"

/* Waits lie in the largest files, and a few ranks' are enough to name a missing one. */
enum { PEER_CAPTURE_LIMIT = 16 };

struct run {
	struct meetings *meetings;
	struct selection *selection;
	struct dictionary with_peers; /* the captures whose sub-tasks may be read */
	bool peers; /* waits are wanted */
	bool incomplete; /* some ranks may be missing */
};

struct summary {
	const struct records *kernels; /* while reducing; may be NULL */
	struct dictionary known;
	VECTOR(struct party) parties;
	VECTOR(struct attendance) list;
	struct notes notes;
	bool has_peers;
};

/* Rows that name no device belong with the capture's only one. */
static uint32_t party_for(struct summary *summary, const struct capture *capture, int64_t rank, int64_t device)
{
	int64_t key[] = { rank, rank == NONE ? device : NONE };
	size_t number = NUMBER_FOR(&summary->known, key, sizeof(key), summary->parties,
				   (struct party){ capture, rank, device });
	return (uint32_t)number;
}

/* The last to start by then. Where there are several devices, a call names its own. */
static const struct iteration *iteration_at(const struct records *kernels, int64_t device, int64_t time)
{
	size_t low = 0, high = kernels ? iterations_in(kernels).count : 0;
	const struct iteration *all = kernels ? iterations_in(kernels).items : NULL;
	device = high && all[0].split.device == all[high - 1].split.device ? all[0].split.device : device;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (all[middle].split.device != device ? all[middle].split.device < device : all[middle].start <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low && all[low - 1].split.device == device &&
			       time <= all[low - 1].start + step_length(&all[low - 1].split) ?
		       &all[low - 1] :
		       NULL;
}

static struct attendance *attend(const struct run *run, struct summary *summary, const struct capture *capture,
				 struct collective_call call)
{
	const struct scope *scope = run->selection->scope;
	const struct iteration *iteration = iteration_at(summary->kernels, call.device, call.start);
	int64_t rank = call.rank == NONE ? capture_rank(capture, call.device) : call.rank, marked_step = call.step;
	enum phase phase = iteration ? iteration->phase : PHASE_UNKNOWN;
	call.step = iteration && summary->kernels->inferred ? iteration->split.id : call.step;
	if (!scope_has_device(scope, rank, call.device) || !scope_has_step(scope, call.step) ||
	    !scope_has_phase(scope, phase))
		return NULL;
	VECTOR_PUSH(summary->list,
		    (struct attendance){ call, communicator_of(capture->settings.groups, call.communicator, call.name),
					 marked_step, phase, party_for(summary, capture, rank, call.device),
					 .overlapped = NONE, .exposed = NONE, .local_rank = NONE, .peer = NONE,
					 .peer_wait = NONE });
	return &summary->list.items[summary->list.count - 1];
}

static const char *role_of(const struct records *kernels)
{
	bool attends = false, seen[PHASE_COUNT] = { false };
	EACH(signature, signatures_in(kernels))
		attends |= signature->category == CATEGORY_ATTENTION;
	EACH(iteration, iterations_in(kernels))
		seen[iteration->phase] = true;
	if (!attends)
		return kernels->inferred && seen[PHASE_UNKNOWN] ? "idle" : NULL;
	return seen[PHASE_PREFILL] == seen[PHASE_DECODE] ?
		       NULL :
		       phase_name(seen[PHASE_PREFILL] ? PHASE_PREFILL : PHASE_DECODE);
}

/* The kernel table does not say; experts are spread over the expert group, and matmuls over the tensor group. */
static const struct communicator *group_of_fused(const struct capture *capture, const char *type)
{
	const char *names = ascii_casestr(type, "matmul") ? "tp" : "ep exp";
	struct communicators groups = capture->settings.groups;
	for (size_t i = 0; i < groups.count; i++)
		if (groups.items[i].name && list_has(names, groups.items[i].name))
			return &groups.items[i];
	return NULL;
}

static void attend_fused(const struct run *run, struct summary *summary, const struct capture *capture,
			 const struct records *kernels)
{
	EACH(kernel, kernels_in(kernels)) {
		const struct signature *signature = &signatures_in(kernels).items[kernel->signature];
		if (signature->category != CATEGORY_FUSED_COMMUNICATION || signature->class != CLASS_COMPUTE)
			continue;
		const char *type = signature->texts[SIGNATURE_TYPE];
		struct collective_call call = bare_collective_call(type, type);
		call.step = kernels->inferred ? NONE : wide_id(kernel->step);
		call.device = wide_id(kernel->device);
		call.start = kernel->start;
		call.duration = kernel->duration;
		struct attendance *attendance = attend(run, summary, capture, call);
		if (attendance) {
			attendance->group = group_of_fused(capture, type);
			attendance->fused_count = 1;
		}
	}
}

static void attend_measured(const struct run *run, struct summary *summary, const struct capture *capture,
			    const struct records *records)
{
	bool peers = run->peers && (records->derived || run->incomplete);
	EACH(measured, measured_calls_in(records)) {
		struct attendance *own = attend(run, summary, capture, measured->call);
		if (!own)
			continue;
		own->group = measured->fused ? group_of_fused(capture, measured->call.name) : own->group;
		own->fused_count = measured->fused;
		own->overlapped = measured->overlapped;
		own->exposed = measured->exposed;
		if (!peers || measured->peer_wait == NONE)
			continue;
		own->local_rank = measured->local_rank;
		own->peer = measured->peer;
		own->peer_wait = measured->peer_wait;
		summary->has_peers = true;
	}
}

static void put_in_order(struct summary *summary)
{
	size_t count = summary->list.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ summary->list.items[i].call.start, i };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++)
		order[i].key = summary->list.items[order[i].index].party;
	sort_keyed(order, count);
	VECTOR_REORDER(summary->list, order);
	free(order);
}

static size_t number_name(struct dictionary *names, const struct attendance *attendance)
{
	int64_t key[] = { (intptr_t)attendance->call.name, (int64_t)attendance->call.communicator,
			  attendance->marked_step, attendance->party };
	return dictionary_add(names, key, sizeof(key));
}

static void count_repeats(struct summary *summary)
{
	struct dictionary names = { 0 };
	uint32_t *counts = allocate(summary->list.count, sizeof(*counts));
	EACH(attendance, summary->list)
		attendance->repeat = counts[number_name(&names, attendance)]++;
	EACH(attendance, summary->list)
		if (attendance->fused_count)
			attendance->fused_count = counts[number_name(&names, attendance)];
	dictionary_free(&names);
	free(counts);
}

static struct intervals computing_of(const struct records *kernels, int64_t device)
{
	struct keyed *order = allocate(kernels_in(kernels).count, sizeof(*order));
	size_t count = 0;
	EACH(kernel, kernels_in(kernels))
		if (kernel->start != NONE && signatures_in(kernels).items[kernel->signature].class == CLASS_COMPUTE &&
		    (device == NONE || kernel->device == NO_ID || kernel->device == device))
			order[count++] = (struct keyed){ kernel->start, (size_t)kernel->duration };
	sort_keyed(order, count);
	struct intervals computing = { 0 };
	for (size_t i = 0; i < count; i++)
		intervals_add(&computing, order[i].key, order[i].key + (int64_t)order[i].index);
	free(order);
	return computing;
}

static void measure_overlap(struct summary *summary, const struct records *kernels)
{
	struct intervals computing = { 0 };
	int64_t covered = 0;
	EACH(own, summary->list) {
		if (own == summary->list.items || own->party != own[-1].party) {
			free(computing.list.items);
			computing = computing_of(kernels, summary->parties.items[own->party].device);
			covered = 0;
		}
		int64_t start = own->call.start;
		if (own->fused_count || start == NONE || !computing.list.count)
			continue;
		int64_t end = start + own->call.duration, from = CLAMP(covered, start, end);
		own->overlapped = intervals_overlap(&computing, start, end);
		own->exposed = end - from - intervals_overlap(&computing, from, end);
		covered = MAX(covered, end);
	}
	free(computing.list.items);
}

/* Links work side by side, so the busiest one's time is the transit. */
static void take_traffic(struct collective_call *call, const struct exchange *exchange)
{
	if (isnan(call->misaligned)) {
		call->traffic[ROUTE_SDMA] = call->traffic[ROUTE_RDMA] = (struct traffic){ 0 };
		call->misaligned = 0;
	}
	traffic_add(&call->traffic[route_of(exchange->transport)], exchange->traffic);
	call->misaligned += exchange->misaligned;
	if (isnan(collective_traffic(call).time))
		call->transit = NONE;
	else
		call->transit = MAX(call->transit, llround(fmin(exchange->traffic.time, (double)call->duration)));
}

static void take_exchanges(struct summary *summary, const struct records *records, bool with_traffic)
{
	struct dictionary names = { 0 };
	VECTOR(struct attendance *) named = { 0 };
	bool one_party = summary->parties.count == 1;
	EACH(own, summary->list) {
		int64_t key[] = { (intptr_t)own->call.name, one_party ? NONE : own->call.device };
		if (dictionary_add_new(&names, key, sizeof(key)))
			VECTOR_PUSH(named, own);
	}
	EACH(exchange, exchanges_in(records)) {
		int64_t key[] = { (intptr_t)exchange->call, one_party ? NONE : exchange->device };
		size_t number = dictionary_find(&names, key, sizeof(key));
		if (number >= named.count)
			continue;
		struct attendance *own = named.items[number];
		summary->has_peers = true;
		if (exchange->wait > own->peer_wait) {
			own->local_rank = exchange->local_rank;
			own->peer = exchange->peer;
			own->peer_wait = exchange->wait;
		}
		if (with_traffic && exchange->transport != TRANSPORT_COUNT)
			take_traffic(&own->call, exchange);
	}
	dictionary_free(&names);
	free(named.items);
}

static void consult_exchanges(const struct run *run, struct summary *summary, const struct capture *capture,
			      bool derived)
{
	bool allowed = dictionary_find(&run->with_peers, &capture->index, sizeof(capture->index)) != NOT_FOUND;
	if (!summary->list.count || !allowed || !(derived || run->incomplete))
		return;
	struct records *records = selection_read(run->selection, capture, RECORDS_EXCHANGES);
	if (records) {
		notes_append(&summary->notes, &records->notes);
		take_exchanges(summary, records, derived);
	}
	records_release(records);
}

static void reduce(const void *context, const struct capture *capture, struct records *records, void *own)
{
	const struct run *run = context;
	struct summary *summary = own;
	struct records *kernels =
		selection_borrow(run->selection, capture, capture->digest ? RECORDS_GROUPS : RECORDS_KERNELS);
	summary->kernels = kernels;
	EACH(call, collective_calls_in(records))
		attend(run, summary, capture, *call);
	attend_measured(run, summary, capture, records);
	if (kernels)
		attend_fused(run, summary, capture, kernels);
	put_in_order(summary);
	count_repeats(summary);
	if (kernels) {
		measure_overlap(summary, kernels);
		EACH(party, summary->parties)
			party->role = role_of(kernels);
	}
	records_release(kernels);
	consult_exchanges(run, summary, capture, records->derived);
}

static void merge(void *context, void *own)
{
	struct run *run = context;
	struct meetings *meetings = run->meetings;
	struct summary *summary = own;
	EACH(attendance, summary->list) {
		attendance->party += (uint32_t)meetings->parties.count;
		VECTOR_PUSH(meetings->attendances, *attendance);
	}
	EACH(party, summary->parties)
		VECTOR_PUSH(meetings->parties, *party);
	meetings->has_peers |= summary->has_peers;
	notes_append(&run->selection->table->notes, &summary->notes);
	notes_free(&summary->notes);
	dictionary_free(&summary->known);
	free(summary->parties.items);
	free(summary->list.items);
}

static void choose_peer_captures(struct run *run)
{
	const struct selection *selection = run->selection;
	int64_t spent = 0, world = NONE;
	size_t holders = 0;
	EACH(capture, selection->captures) {
		const struct settings *settings = &(*capture)->settings;
		world = MAX(world, settings->world_size);
		for (size_t i = 0; i < settings->groups.count; i++)
			world = text_equal(settings->groups.items[i].name, "default_group") ?
					MAX(world, (int64_t)settings->groups.items[i].size) :
					world;
		int64_t size = source_size(*capture, RECORDS_EXCHANGES);
		holders += size > 0;
		spent += size;
		if (size && run->with_peers.keys.count < PEER_CAPTURE_LIMIT &&
		    (!selection->byte_budget || spent <= selection->byte_budget))
			dictionary_add(&run->with_peers, &(*capture)->index, sizeof((*capture)->index));
	}
	run->incomplete = world != (int64_t)selection->captures.count;
	if (run->incomplete && holders > run->with_peers.keys.count)
		notes_add(&selection->table->notes, SEVERITY_INFO, NULL,
			  _("waits for uncaptured ranks are read from %zu of %zu captures; name others directly to "
			    "read theirs"),
			  run->with_peers.keys.count, holders);
}

bool attendances_collect(struct meetings *meetings, struct selection *selection, bool peers)
{
	struct run run = { meetings, selection, .peers = peers };
	selection_keep_newest(selection, RECORDS_COLLECTIVES);
	if (peers)
		choose_peer_captures(&run);
	bool done = selection_reduce(
		selection, &(struct reducer){ RECORDS_COLLECTIVES, sizeof(struct summary), reduce, merge }, &run);
	dictionary_free(&run.with_peers);
	/* Where no rank attends, it is another kind of model. */
	bool all_idle = true;
	EACH(party, meetings->parties)
		all_idle &= text_equal(party->role, "idle");
	EACH(party, meetings->parties)
		party->role = all_idle ? NULL : party->role;
	meetings->captured_count = meetings->parties.count;
	meetings->lacks_ranks = run.incomplete;
	return done;
}
