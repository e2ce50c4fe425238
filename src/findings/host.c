#include "findings/host.h"

#include <string.h>

#include "base/sums.h"
#include "base/text.h"

static const struct rule rules[] = {
	{ "unrecorded-graph", NEEDS_CALLS, find_unrecorded_graph },
	{ "slow-dataloader", NEEDS_HOST, find_slow_dataloader },
	{ "garbage-collection", NEEDS_HOST, find_garbage_collection },
	{ "operator-compile", NEEDS_HOST, find_operator_compile },
	{ "allocator-calls", NEEDS_HOST, find_allocator_calls },
	{ "host-copies", NEEDS_HOST, find_host_copies },
	{ "launch-blocking", NEEDS_CALLS, find_launch_blocking },
	{ "host-sync", NEEDS_HOST, find_host_sync },
	{ "sync-batch-norm", NEEDS_HOST, find_sync_batch_norm },
	{ "fused-optimizer", NEEDS_HOST, find_plain_optimizer },
	{ "affinity-api", NEEDS_HOST, find_affinity_apis },
	{ "launch-bound-decode", NEEDS_CALLS | NEEDS_ITERATIONS, find_launch_bound_decode },
	{ "tiny-launches", NEEDS_CALLS, find_tiny_launches },
	{ "python-code", NEEDS_HOST, find_python_code },
	{ "unexplained-idle", NEEDS_CALLS, find_unexplained_idle },
	{ "environment", NEEDS_ENVIRONMENT, find_harmful_environment },
	{ "profiler-overhead", NEEDS_CALLS, find_profiler_overhead },
	{ "thread-switches", NEEDS_THREADS, find_thread_strain },
	{ "thread-migrations", NEEDS_THREADS, find_thread_strain },
	{ "thread-interrupts", NEEDS_THREADS, find_thread_strain },
};

static const char *largest(struct sums *sums)
{
	struct keyed *order = sums_in_order(sums);
	const char *text = sums->totals.count ? sums_text(sums, order[0].index) : NULL;
	free(order);
	sums_free(sums);
	return text;
}

static struct idle_claim sweep(const struct inquiry *inquiry, struct host *facts, slice_test *test, bool taking)
{
	struct idle_claim claim = { 0 };
	struct sums hosts = { 0 }, codes = { 0 };
	for (size_t i = 0; i < facts->gaps.devices.count; i++) {
		const struct device_gaps *device_gaps = &facts->gaps.devices.items[i];
		double weight = 1 / (double)device_gaps->total.steps / (double)facts->gaps.devices.count;
		int64_t counted = -1;
		for (size_t j = 0; j < device_gaps->slices.count; j++) {
			const struct gap_slice *slice = &device_gaps->slices.items[j];
			if (facts->claimed[i][j] || device_gaps->gaps.items[slice->gap].outside ||
			    !test(inquiry, &device_gaps->gaps.items[slice->gap], slice))
				continue;
			facts->claimed[i][j] = taking;
			claim.stake += (double)slice->time * weight;
			claim.unexplained += slice->cause == IDLE_UNKNOWN ? (double)slice->time * weight : 0;
			claim.gaps +=
				slice->gap == counted ? 0 : weight * (double)device_gaps->gaps.items[slice->gap].count;
			counted = slice->gap;
			if (taking && slice->host)
				*sum_for(&hosts, slice->host) += (double)slice->time;
			if (taking && slice->code)
				*sum_for(&codes, slice->code) += (double)slice->time;
		}
	}
	claim.host = largest(&hosts);
	claim.code = largest(&codes);
	return claim;
}

struct idle_claim claim_idle(const struct inquiry *inquiry, struct host *facts, slice_test *test, double least_pct)
{
	double stake = sweep(inquiry, facts, test, false).stake;
	return stake > 0 && 100 * stake >= least_pct * inquiry->findings->step ? sweep(inquiry, facts, test, true) :
										 (struct idle_claim){ 0 };
}

const char *environment_value(const struct inquiry *inquiry, const char *name)
{
	struct table *table = inquiry->selection->table;
	const char *key = table_format(table, "\n%s=", name);
	EACH(capture, inquiry->selection->captures) {
		const char *at =
			(*capture)->settings.environment ? strstr((*capture)->settings.environment, key) : NULL;
		if (at)
			return table_format(table, "%.*s", (int)strcspn(at + strlen(key), "\n"), at + strlen(key));
	}
	return NULL;
}

static void name_late_function(const struct inquiry *inquiry, const struct device_gaps *device_gaps)
{
	struct sums hosts = { 0 };
	EACH(slice, device_gaps->slices)
		if (slice->host)
			*sum_for(&hosts, slice->host) += (double)slice->time;
	const char *host = largest(&hosts),
		   *rank = table_format(inquiry->selection->table, "%" PRId64, device_gaps->rank);
	EACH(finding, inquiry->findings->list)
		if (host && text_equal(finding->id, "slow-rank") && text_equal(finding->ranks, rank))
			finding->evidence =
				table_format(inquiry->selection->table, _("%s Its costliest call then is %s."),
					     finding->evidence, host);
}

static unsigned open_ledger(const struct inquiry *inquiry, struct host *facts)
{
	unsigned has = NEEDS_CALLS;
	facts->claimed = allocate(facts->gaps.devices.count, sizeof(*facts->claimed));
	for (size_t i = 0; i < facts->gaps.devices.count; i++) {
		const struct device_gaps *device_gaps = &facts->gaps.devices.items[i];
		facts->claimed[i] = allocate(device_gaps->slices.count, sizeof(bool));
		if (dictionary_find(&inquiry->late_hosts, &device_gaps->rank, sizeof(device_gaps->rank)) != NOT_FOUND) {
			memset(facts->claimed[i], true, device_gaps->slices.count);
			name_late_function(inquiry, device_gaps);
		}
		if (!device_gaps->total.explained)
			continue;
		has |= NEEDS_HOST;
		facts->steps += (double)device_gaps->total.steps;
		facts->counts.launches += device_gaps->total.counts.launches;
		facts->counts.stream_syncs += device_gaps->total.counts.stream_syncs;
		facts->counts.compiles += device_gaps->total.counts.compiles;
		facts->counts.replays += device_gaps->total.counts.replays;
		facts->counts.optimizer = device_gaps->total.counts.optimizer ? device_gaps->total.counts.optimizer :
										facts->counts.optimizer;
		for (size_t fusable = 0; fusable < FUSABLE_LIMIT; fusable++)
			facts->counts.fusable[fusable] += device_gaps->total.counts.fusable[fusable];
	}
	return has;
}

static void keep_threads(void *context, const struct capture *capture, const struct records *records)
{
	struct host *facts = context;
	(void)capture;
	EACH(thread, thread_totals_in(records))
		VECTOR_PUSH(facts->threads, *thread);
	EACH(interrupt, interrupt_totals_in(records))
		VECTOR_PUSH(facts->interrupts, *interrupt);
}

static unsigned gather(struct inquiry *inquiry, struct host *facts)
{
	struct selection devices = selection_fork(inquiry->selection), traces = selection_fork(inquiry->selection);
	unsigned has = 0;
	/* Without the causes, the rules that need none would say what the others are about to take back. */
	if (inquiry->has & NEEDS_KERNELS && inquiry_may_read(inquiry, RECORDS_SPANS) &&
	    gaps_find(&facts->gaps, &devices))
		has |= open_ledger(inquiry, facts);
	selection_take_holders(&traces, RECORDS_THREADS);
	if (selection_visit(&traces, RECORDS_THREADS, keep_threads, facts))
		has |= NEEDS_THREADS;
	EACH(capture, inquiry->selection->captures)
		has |= (*capture)->settings.environment ? NEEDS_ENVIRONMENT : 0;
	selection_join(inquiry->selection, &devices);
	selection_join(inquiry->selection, &traces);
	return has;
}

void find_host_faults(struct inquiry *inquiry)
{
	struct host facts = { 0 };
	inquiry_run(inquiry, PART_FREE, rules, COUNT_OF(rules), gather(inquiry, &facts), &facts);
	for (size_t i = 0; facts.claimed && i < facts.gaps.devices.count; i++)
		free(facts.claimed[i]);
	free(facts.claimed);
	free(facts.threads.items);
	free(facts.interrupts.items);
	gaps_free(&facts.gaps);
}
