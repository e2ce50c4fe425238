#include "analysis/communication/call_details.h"

#include <math.h>

#include "analysis/communication/peer_arrivals.h"
#include "base/intervals.h"
#include "base/sort.h"
#include "base/text.h"
#include "records/kernels.h"

/* Iterations are in order of device, and then of start. */
static bool starts_by(const struct iteration *iteration, int64_t device, int64_t time)
{
	if (iteration->split.device != device)
		return iteration->split.device < device;

	return iteration->start <= time;
}

const struct iteration *iteration_around(const struct records *kernels, int64_t device, int64_t time)
{
	const struct iteration *iterations = iterations_in(kernels).items;
	size_t count = iterations_in(kernels).count;
	if (!iterations || !count)
		return NULL;

	/* A call names its device only where there are several. */
	if (iterations[0].split.device == iterations[count - 1].split.device)
		device = iterations[0].split.device;

	size_t after = 0;
	size_t limit = count;
	while (after < limit) {
		size_t middle = (after + limit) / 2;
		if (starts_by(&iterations[middle], device, time))
			after = middle + 1;
		else
			limit = middle;
	}
	if (after == 0)
		return NULL;

	const struct iteration *latest = &iterations[after - 1];
	if (latest->split.device != device || time > latest->start + step_length(&latest->split))
		return NULL;
	return latest;
}

static bool has_attention(const struct records *kernels)
{
	EACH(signature, signatures_in(kernels))
		if (signature->category == CATEGORY_ATTENTION)
			return true;

	return false;
}

enum serving_role serving_role_of(const struct records *kernels)
{
	bool seen[PHASE_COUNT] = { false };
	EACH(iteration, iterations_in(kernels))
		seen[iteration->phase] = true;

	if (!has_attention(kernels))
		return kernels->inferred && seen[PHASE_UNKNOWN] ? SERVING_IDLE : SERVING_ANY;
	if (seen[PHASE_PREFILL] == seen[PHASE_DECODE])
		return SERVING_ANY;

	return seen[PHASE_PREFILL] ? SERVING_PREFILL : SERVING_DECODE;
}

/* When the device ran compute kernels. The caller frees the list. */
static struct intervals computing_intervals(const struct records *records, int64_t device)
{
	kernels_vector kernels = kernels_in(records);
	struct keyed *by_start = allocate(kernels.count, sizeof(*by_start));
	size_t count = 0;

	for (size_t i = 0; i < kernels.count; i++) {
		const struct kernel *kernel = &kernels.items[i];
		const struct signature *signature = kernel_signature(records, kernel);
		bool on_device = device == NONE || kernel->device == NO_ID || kernel->device == device;
		if (on_device && kernel->start != NONE && signature->class == CLASS_COMPUTE)
			by_start[count++] = (struct keyed){ .key = kernel->start, .index = i };
	}
	sort_keyed(by_start, count);

	struct intervals computing = { 0 };
	for (size_t i = 0; i < count; i++) {
		const struct kernel *kernel = &kernels.items[by_start[i].index];
		intervals_add(&computing, kernel->start, kernel->start + kernel->duration);
	}

	free(by_start);
	return computing;
}

void measure_call_overlap(struct rank_call *calls, size_t count, const struct records *kernels, int64_t device)
{
	struct intervals computing = computing_intervals(kernels, device);
	int64_t earlier_calls_end = 0;

	for (size_t i = 0; computing.list.count && i < count; i++) {
		struct rank_call *rank_call = &calls[i];
		int64_t start = rank_call->call.start;
		if (rank_call->fused_count || start == NONE)
			continue;

		int64_t end = start + rank_call->call.duration;
		int64_t alone_from = CLAMP(earlier_calls_end, start, end);
		rank_call->overlapped = intervals_overlap(&computing, start, end);
		rank_call->exposed = end - alone_from - intervals_overlap(&computing, alone_from, end);
		earlier_calls_end = MAX(earlier_calls_end, end);
	}

	free(computing.list.items);
}

static void take_traffic(struct collective_call *call, const struct exchange *exchange)
{
	bool is_first = isnan(call->misaligned);
	if (is_first) {
		call->traffic[ROUTE_SDMA] = (struct traffic){ 0 };
		call->traffic[ROUTE_RDMA] = (struct traffic){ 0 };
		call->misaligned = 0;
	}

	traffic_add(&call->traffic[route_of(exchange->transport)], exchange->traffic);
	call->misaligned += exchange->misaligned;
	if (isnan(collective_traffic(call).time)) {
		call->transit = NONE;
		return;
	}

	/* Links work side by side, so the busiest one's time is the transit. */
	int64_t link_time = llround(fmin(exchange->traffic.time, (double)call->duration));
	call->transit = MAX(call->transit, link_time);
}

static void take_exchange(struct rank_call *rank_call, const struct exchange *exchange, bool with_traffic)
{
	if (exchange->wait > rank_call->peer_wait) {
		rank_call->local_rank = exchange->local_rank;
		rank_call->peer = exchange->peer;
		rank_call->peer_wait = exchange->wait;
	}

	if (with_traffic && exchange->transport != TRANSPORT_COUNT)
		take_traffic(&rank_call->call, exchange);
}

bool take_exchanges(struct rank_call *calls, size_t count, const struct records *exchanges,
		    struct exchange_options options)
{
	struct dictionary names = { 0 };
	VECTOR(struct rank_call *) named = { 0 };
	for (size_t i = 0; i < count; i++) {
		int64_t key[] = { (intptr_t)calls[i].call.name, options.by_device ? calls[i].call.device : NONE };
		if (dictionary_add_new(&names, key, sizeof(key)))
			VECTOR_PUSH(named, &calls[i]);
	}

	bool any_taken = false;
	EACH(exchange, exchanges_in(exchanges)) {
		int64_t key[] = { (intptr_t)exchange->call, options.by_device ? exchange->device : NONE };
		size_t number = dictionary_find(&names, key, sizeof(key));
		if (number >= named.count)
			continue;

		take_exchange(named.items[number], exchange, options.with_traffic);
		any_taken = true;
	}

	dictionary_free(&names);
	free(named.items);
	return any_taken;
}

bool take_opening_waits(struct rank_call *calls, const struct rank *rank, const struct records *host, bool only_device)
{
	struct interval *times = allocate(rank->call_count, sizeof(*times));
	for (size_t i = 0; i < rank->call_count; i++) {
		int64_t start = MAX(calls[i].call.start, 0);
		times[i] = (struct interval){ .start = start, .end = start + calls[i].call.duration };
	}

	peer_arrivals arrivals = find_peer_arrivals(times, rank->call_count, host, only_device ? NONE : rank->device);
	bool any_named = false;
	EACH(arrival, arrivals) {
		struct rank_call *rank_call = &calls[arrival->call];
		struct local_ranks local = local_ranks_of(arrival, rank_call->communicator, rank->number);
		int64_t wait = arrival->time - rank_call->call.start;
		if (local.peer == NONE || rank_call->fused_count || wait <= rank_call->peer_wait)
			continue;

		rank_call->local_rank = local.waiter;
		rank_call->peer = local.peer;
		rank_call->peer_wait = wait;
		any_named = true;
	}

	free(arrivals.items);
	free(times);
	return any_named;
}

bool expands_on_ai_cpu(const struct records *kernels)
{
	EACH(signature, signatures_in(kernels))
		if (signature->class == CLASS_CARRIER && ends_with(signature_name(signature), "AicpuKernel"))
			return true;

	return false;
}
