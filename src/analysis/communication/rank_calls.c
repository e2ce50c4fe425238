#include "analysis/communication/rank_calls.h"

#include "analysis/communication/call_details.h"
#include "analysis/communication/lateness.h"
#include "base/ascii.h"
#include "base/sort.h"
#include "base/text.h"
#include "records/kernels.h"

/* What the reading of all captures shares. */
struct call_collector {
	struct collectives *collectives;
	struct selection *selection;
	const struct peer_plan *plan;
	struct dictionary peer_captures; /* the indexes of the captures whose sub-tasks may be read */
};

/* One capture's ranks and calls, whose indexes count from the capture's first until it is merged. */
struct capture_calls {
	const struct capture *capture;
	const struct scope *scope;
	const struct records *kernels; /* held only while reducing; may be NULL */

	struct dictionary rank_keys;
	VECTOR(struct rank) ranks;
	VECTOR(struct rank_call) calls;
	struct notes notes;
	bool has_peers;
};

/* A device tells ranks apart only where they have no number, so calls that name none stay with their rank. */
static uint32_t rank_index_for(struct capture_calls *found, int64_t number, int64_t device)
{
	int64_t key[] = { number, number == NONE ? device : NONE };
	size_t index = NUMBER_FOR(&found->rank_keys, key, sizeof(key), found->ranks,
				  (struct rank){ .capture = found->capture, .number = number, .device = device });
	return (uint32_t)index;
}

/* Returns the added call, which is valid until the next is added; or NULL if it is out of scope. */
static struct rank_call *add_call(struct capture_calls *found, struct collective_call call)
{
	int64_t rank = call.rank == NONE ? capture_rank(found->capture, call.device) : call.rank;
	int64_t marked_step = call.step;
	enum phase phase = PHASE_UNKNOWN;

	const struct iteration *iteration =
		found->kernels ? iteration_around(found->kernels, call.device, call.start) : NULL;
	if (iteration) {
		phase = iteration->phase;
		if (found->kernels->inferred)
			call.step = iteration->split.id;
	}

	const struct scope *scope = found->scope;
	if (!scope_has_device(scope, rank, call.device) || !scope_has_step(scope, call.step) ||
	    !scope_has_phase(scope, phase))
		return NULL;

	struct rank_call rank_call = {
		.call = call,
		.communicator = communicator_of(found->capture->settings.groups, call.communicator, call.name),
		.marked_step = marked_step,
		.phase = phase,
		.rank_index = rank_index_for(found, rank, call.device),
		.overlapped = NONE,
		.exposed = NONE,
		.local_rank = NONE,
		.peer = NONE,
		.peer_wait = NONE,
	};

	VECTOR_PUSH(found->calls, rank_call);
	found->ranks.items[rank_call.rank_index].call_count++;
	found->ranks.items[rank_call.rank_index].marks_steps |= marked_step != NONE;
	return &found->calls.items[found->calls.count - 1];
}

/* The kernel table names no communicator; matmuls are spread over the tensor group, and experts over theirs. */
static void mark_fused(struct rank_call *rank_call, const struct capture *capture)
{
	const char *names = ascii_casestr(rank_call->call.name, "matmul") ? "tp" : "ep exp";
	struct communicators listed = capture->settings.groups;

	/* count_repeats sets the true count, once all calls are known. */
	rank_call->fused_count = 1;
	rank_call->communicator = NULL;
	for (size_t i = 0; !rank_call->communicator && i < listed.count; i++)
		if (listed.items[i].name && list_has(names, listed.items[i].name))
			rank_call->communicator = &listed.items[i];
}

static void add_fused_kernels(struct capture_calls *found)
{
	const struct records *kernels = found->kernels;

	EACH(kernel, kernels_in(kernels)) {
		const struct signature *signature = kernel_signature(kernels, kernel);
		if (signature->category != CATEGORY_FUSED_COMMUNICATION || signature->class != CLASS_COMPUTE)
			continue;

		const char *type = signature->texts[SIGNATURE_TYPE];
		struct collective_call call = bare_collective_call(type, type);
		call.step = kernels->inferred ? NONE : wide_id(kernel->step);
		call.device = wide_id(kernel->device);
		call.start = kernel->start;
		call.duration = kernel->duration;

		struct rank_call *rank_call = add_call(found, call);
		if (rank_call)
			mark_fused(rank_call, found->capture);
	}
}

/* Adds the calls of a digest, which come with what the kernels and sub-tasks said of them. */
static void add_measured_calls(struct capture_calls *found, const struct records *records, bool with_peers)
{
	EACH(measured, measured_calls_in(records)) {
		struct rank_call *rank_call = add_call(found, measured->call);
		if (!rank_call)
			continue;

		if (measured->fused)
			mark_fused(rank_call, found->capture);
		rank_call->overlapped = measured->overlapped;
		rank_call->exposed = measured->exposed;

		if (with_peers && measured->peer_wait != NONE) {
			rank_call->local_rank = measured->local_rank;
			rank_call->peer = measured->peer;
			rank_call->peer_wait = measured->peer_wait;
			found->has_peers = true;
		}
	}
}

static void sort_by_rank_and_start(struct capture_calls *found)
{
	size_t count = found->calls.count;
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ .key = found->calls.items[i].call.start, .index = i };
	sort_keyed(order, count);

	/* The sort is stable, so the order by start survives within a rank. */
	for (size_t i = 0; i < count; i++)
		order[i].key = found->calls.items[order[i].index].rank_index;
	sort_keyed(order, count);
	VECTOR_REORDER(found->calls, order);
	free(order);

	size_t next = 0;
	EACH(rank, found->ranks) {
		rank->first_call = next;
		next += rank->call_count;
	}
}

/* Calls of one name, communicator, step and rank get the same number. */
static size_t number_name(struct dictionary *names, const struct rank_call *rank_call)
{
	int64_t key[] = { (intptr_t)rank_call->call.name, (int64_t)rank_call->call.communicator, rank_call->marked_step,
			  rank_call->rank_index };
	return dictionary_add(names, key, sizeof(key));
}

static void count_repeats(struct capture_calls *found)
{
	struct dictionary names = { 0 };
	uint32_t *counts = allocate(found->calls.count, sizeof(*counts));

	EACH(rank_call, found->calls) {
		size_t name = number_name(&names, rank_call);
		rank_call->repeat = counts[name];
		counts[name]++;
	}

	EACH(rank_call, found->calls)
		if (rank_call->fused_count)
			rank_call->fused_count = counts[number_name(&names, rank_call)];

	dictionary_free(&names);
	free(counts);
}

static void compare_with_kernels(struct capture_calls *found)
{
	enum serving_role role = serving_role_of(found->kernels);
	EACH(rank, found->ranks) {
		rank->role = role;
		rank->expands_on_ai_cpu = expands_on_ai_cpu(found->kernels);
		measure_work_before(&found->calls.items[rank->first_call], rank->call_count, found->kernels,
				    rank->device);
		measure_call_overlap(&found->calls.items[rank->first_call], rank->call_count, found->kernels,
				     rank->device);
	}
}

static void read_opening_waits(const struct call_collector *collector, struct capture_calls *found)
{
	struct records *host = selection_read(collector->selection, found->capture, RECORDS_SPANS);
	if (!host)
		return;

	EACH(rank, found->ranks)
		found->has_peers |=
			take_opening_waits(&found->calls.items[rank->first_call], rank, host, found->ranks.count == 1);
	records_release(host);
}

static void read_exchanges(const struct call_collector *collector, struct capture_calls *found, bool with_traffic)
{
	const struct capture *capture = found->capture;
	bool chosen = dictionary_find(&collector->peer_captures, &capture->index, sizeof(capture->index)) != NOT_FOUND;
	if (!chosen || !found->calls.count)
		return;

	struct records *exchanges = selection_read(collector->selection, capture, RECORDS_EXCHANGES);
	if (!exchanges)
		return;

	struct exchange_options options = { .by_device = found->ranks.count != 1, .with_traffic = with_traffic };
	notes_append(&found->notes, &exchanges->notes);
	if (take_exchanges(found->calls.items, found->calls.count, exchanges, options))
		found->has_peers = true;
	records_release(exchanges);

	if (!found->has_peers && collector->plan->lacks_ranks)
		read_opening_waits(collector, found);
}

static void reduce_capture(const void *context, const struct capture *capture, struct records *records, void *summary)
{
	const struct call_collector *collector = context;
	enum record_kind kernel_kind = capture->digest ? RECORDS_GROUPS : RECORDS_KERNELS;
	struct records *kernels = selection_borrow(collector->selection, capture, kernel_kind);

	struct capture_calls *found = summary;
	found->capture = capture;
	found->scope = collector->selection->scope;
	found->kernels = kernels;

	/* Sub-tasks add something only where the profiler gave no traffic, or where a peer may be uncaptured. */
	bool with_peers = collector->plan->wanted && (records->derived || collector->plan->lacks_ranks);

	EACH(call, collective_calls_in(records))
		add_call(found, *call);
	add_measured_calls(found, records, with_peers);
	if (kernels)
		add_fused_kernels(found);

	sort_by_rank_and_start(found);
	count_repeats(found);
	if (kernels)
		compare_with_kernels(found);
	found->kernels = NULL;
	records_release(kernels);

	if (with_peers)
		read_exchanges(collector, found, records->derived);
}

static void merge_capture(void *context, void *summary)
{
	struct call_collector *collector = context;
	struct collectives *collectives = collector->collectives;
	struct capture_calls *found = summary;
	uint32_t earlier_ranks = (uint32_t)collectives->ranks.count;
	size_t earlier_calls = collectives->calls.count;

	EACH(rank_call, found->calls) {
		rank_call->rank_index += earlier_ranks;
		VECTOR_PUSH(collectives->calls, *rank_call);
	}
	EACH(rank, found->ranks) {
		rank->first_call += earlier_calls;
		VECTOR_PUSH(collectives->ranks, *rank);
	}
	collectives->has_peers |= found->has_peers;
	notes_append(&collector->selection->table->notes, &found->notes);

	notes_free(&found->notes);
	dictionary_free(&found->rank_keys);
	free(found->ranks.items);
	free(found->calls.items);
}

/* Where no rank runs attention, the model is of another kind, and none of them is idle. */
static void drop_roles_if_all_idle(struct collectives *collectives)
{
	EACH(rank, collectives->ranks)
		if (rank->role != SERVING_IDLE)
			return;

	EACH(rank, collectives->ranks)
		rank->role = SERVING_ANY;
}

bool rank_calls_collect(struct collectives *collectives, struct selection *selection, const struct peer_plan *plan)
{
	static const struct reducer reducer = {
		.needs = RECORDS_COLLECTIVES,
		.summary_size = sizeof(struct capture_calls),
		.reduce = reduce_capture,
		.merge = merge_capture,
	};

	selection_keep_newest(selection, RECORDS_COLLECTIVES);
	struct call_collector collector = {
		.collectives = collectives,
		.selection = selection,
		.plan = plan,
		.peer_captures = peer_plan_captures(plan, selection),
	};
	bool done = selection_reduce(selection, &reducer, &collector);
	dictionary_free(&collector.peer_captures);

	drop_roles_if_all_idle(collectives);
	collectives->captured_count = collectives->ranks.count;
	collectives->lacks_ranks = plan->lacks_ranks;
	return done;
}
