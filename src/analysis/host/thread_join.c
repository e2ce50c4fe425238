#include "analysis/host/thread_join.h"

#include "attribution/call_causes.h"

static void read_holders(struct host_traces *traces, struct selection *selection, enum record_kind kind)
{
	struct selection fork = selection_fork(selection);
	selection_take_holders(&fork, kind);

	EACH(capture, fork.captures) {
		struct records *records = selection_read(&fork, *capture, kind);
		if (records && thread_spells_in(records).count)
			VECTOR_PUSH(traces->list, records);
		else
			records_release(records);
	}

	selection_join(selection, &fork);
}

struct host_traces host_traces_read(struct selection *selection)
{
	struct host_traces traces = { 0 };
	read_holders(&traces, selection, RECORDS_THREADS);
	traces.scheduler_count = traces.list.count;
	read_holders(&traces, selection, RECORDS_FRAMES);
	return traces;
}

void host_traces_free(struct host_traces *traces)
{
	EACH(records, traces->list)
		records_release(*records);

	free(traces->list.items);
}

/* The number of the thread's first spell that ends after that time, or of the first spell of a later thread. */
static size_t first_spell_after(thread_spells_vector spells, int64_t thread, int64_t time)
{
	size_t low = 0;
	for (size_t high = spells.count; low < high;) {
		size_t middle = (low + high) / 2;
		const struct thread_spell *spell = &spells.items[middle];
		bool is_before = spell->thread == thread ? spell->end <= time : spell->thread < thread;

		if (is_before)
			low = middle + 1;
		else
			high = middle;
	}

	return low;
}

void add_thread_times(int64_t times[THREAD_STATE_COUNT], const struct thread_join *join, int64_t thread, int64_t from,
		      int64_t to)
{
	thread_spells_vector spells = thread_spells_in(join->trace);
	from += join->shift;
	to += join->shift;

	for (size_t i = first_spell_after(spells, thread, from); i < spells.count; i++) {
		const struct thread_spell *spell = &spells.items[i];
		if (spell->thread != thread || spell->start >= to)
			break;

		times[spell->state] += MIN(spell->end, to) - MAX(spell->start, from);
	}
}

/* A thread is on a CPU whenever it starts a call, which shows whether the two clocks agree. */
static enum join_outcome try_join(const struct thread_join *join, const struct records *host, int64_t thread)
{
	double least_running = join->sampled ? 0.5 : 0.9;

	int64_t calls[THREAD_STATE_COUNT] = { 0 };
	EACH(span, spans_in(host))
		if (span->thread == thread)
			add_thread_times(calls, join, thread, span->start, span->start + 1);

	int64_t covered = 0;
	for (enum thread_state state = 0; state < THREAD_STATE_COUNT; state++)
		covered += calls[state];
	if (!covered)
		return JOIN_OTHER_RUN;

	return (double)calls[THREAD_RUNS] >= least_running * (double)covered ? JOIN_DONE : JOIN_OTHER_CLOCK;
}

struct thread_join join_threads(struct records *const *traces, size_t count, const struct records *host,
				int64_t boot_time)
{
	/* Tracers count from the boot, unless they were told to use the capture's clock. */
	const int64_t shifts[] = { boot_time == NONE ? 0 : -boot_time, 0 };
	int64_t thread = main_thread_of(host);
	enum join_outcome best = JOIN_NO_TRACE;

	for (size_t i = 0; i < count * COUNT_OF(shifts); i++) {
		const struct records *trace = traces[i / COUNT_OF(shifts)];
		struct thread_join join = {
			.trace = trace,
			.sampled = thread_totals_in(trace).count == 0,
			.shift = shifts[i % COUNT_OF(shifts)],
		};

		join.outcome = try_join(&join, host, thread);
		if (join.outcome == JOIN_DONE)
			return join;
		best = MAX(best, join.outcome);
	}

	return (struct thread_join){ .outcome = best };
}
