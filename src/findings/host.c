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

static struct idle_claim sweep(const struct inquiry *inquiry, struct host *facts, piece_test *test, bool taking)
{
	struct idle_claim claim = { 0 };
	struct sums hosts = { 0 }, codes = { 0 };
	for (size_t i = 0; i < facts->gaps.idlers.count; i++) {
		const struct idler *idler = &facts->gaps.idlers.items[i];
		double weight = 1 / (double)idler->total.steps / (double)facts->gaps.idlers.count;
		int64_t counted = -1;
		for (size_t j = 0; j < idler->pieces.count; j++) {
			const struct piece *piece = &idler->pieces.items[j];
			if (facts->claimed[i][j] || idler->gaps.items[piece->gap].outside ||
			    !test(inquiry, &idler->gaps.items[piece->gap], piece))
				continue;
			facts->claimed[i][j] = taking;
			claim.stake += (double)piece->time * weight;
			claim.unexplained += piece->cause == IDLE_UNKNOWN ? (double)piece->time * weight : 0;
			claim.gaps += piece->gap == counted ? 0 : weight * (double)idler->gaps.items[piece->gap].count;
			counted = piece->gap;
			if (taking && piece->host)
				*sum_for(&hosts, piece->host) += (double)piece->time;
			if (taking && piece->code)
				*sum_for(&codes, piece->code) += (double)piece->time;
		}
	}
	claim.host = largest(&hosts);
	claim.code = largest(&codes);
	return claim;
}

struct idle_claim claim_idle(const struct inquiry *inquiry, struct host *facts, piece_test *test, double least_pct)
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

static void name_late_function(const struct inquiry *inquiry, const struct idler *idler)
{
	struct sums hosts = { 0 };
	EACH(piece, idler->pieces)
		if (piece->host)
			*sum_for(&hosts, piece->host) += (double)piece->time;
	const char *host = largest(&hosts), *rank = table_format(inquiry->selection->table, "%" PRId64, idler->rank);
	EACH(finding, inquiry->findings->list)
		if (host && text_equal(finding->id, "slow-rank") && text_equal(finding->ranks, rank))
			finding->evidence =
				table_format(inquiry->selection->table, _("%s Its costliest call then is %s."),
					     finding->evidence, host);
}

static unsigned open_ledger(const struct inquiry *inquiry, struct host *facts)
{
	unsigned has = NEEDS_CALLS;
	facts->claimed = allocate(facts->gaps.idlers.count, sizeof(*facts->claimed));
	for (size_t i = 0; i < facts->gaps.idlers.count; i++) {
		const struct idler *idler = &facts->gaps.idlers.items[i];
		facts->claimed[i] = allocate(idler->pieces.count, sizeof(bool));
		if (dictionary_find(&inquiry->late_hosts, &idler->rank, sizeof(idler->rank)) != NOT_FOUND) {
			memset(facts->claimed[i], true, idler->pieces.count);
			name_late_function(inquiry, idler);
		}
		if (!idler->total.explained)
			continue;
		has |= NEEDS_HOST;
		facts->steps += (double)idler->total.steps;
		facts->counts.launches += idler->total.counts.launches;
		facts->counts.stream_syncs += idler->total.counts.stream_syncs;
		facts->counts.compiles += idler->total.counts.compiles;
		facts->counts.replays += idler->total.counts.replays;
		facts->counts.optimizer =
			idler->total.counts.optimizer ? idler->total.counts.optimizer : facts->counts.optimizer;
		for (size_t habit = 0; habit < HABIT_LIMIT; habit++)
			facts->counts.habits[habit] += idler->total.counts.habits[habit];
	}
	return has;
}

static void keep_threads(void *context, const struct capture *capture, const struct records *records)
{
	struct host *facts = context;
	(void)capture;
	EACH(thread, records->threads)
		VECTOR_PUSH(facts->threads, *thread);
	EACH(interrupt, records->interrupts)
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
	for (size_t i = 0; facts.claimed && i < facts.gaps.idlers.count; i++)
		free(facts.claimed[i]);
	free(facts.claimed);
	free(facts.threads.items);
	free(facts.interrupts.items);
	gaps_free(&facts.gaps);
}
