#include "wording/gaps.h"

#include "analysis/host/idlest_captures.h"

enum {
	LEAST_NOTED_LEAD_NS = 1000000,
	GAPS_PER_UNLINKED = 20, /* up to one unlinked gap in this many goes unremarked */
};

/* Narrows the selection to the captures whose gaps are sought. Returns whether their host calls may be read. */
static bool choose_captures(struct selection *selection)
{
	selection_keep_newest(selection, RECORDS_GROUPS);
	if (host_calls_fit(selection))
		return true;

	size_t count = selection->captures.count;
	struct selection fork = selection_fork(selection);
	size_t kept = keep_idlest_captures(selection, &fork);
	if (kept && kept < count)
		notes_add(&selection->table->notes, SEVERITY_WARNING, NULL,
			  _("host calls are large, and only the %zu ranks with the most free time are read; choose "
			    "others with --rank"),
			  kept);

	selection_join(selection, &fork);
	return kept > 0;
}

/* `option` is that of the tool which makes it use the capture's clock. */
static void note_join(struct notes *notes, enum join_outcome outcome, const char *tool, const char *option)
{
	if (outcome == JOIN_OTHER_RUN)
		notes_add(notes, SEVERITY_WARNING, NULL,
			  _("the %s file lacks the capture's main thread at that time, so it is of another run, or "
			    "from outside the container, and is not used for findings"),
			  tool);
	else if (outcome == JOIN_OTHER_CLOCK)
		notes_add(notes, SEVERITY_WARNING, NULL,
			  _("the clock of the %s file does not match the capture's, so gaps are not joined to it; "
			    "record with %s"),
			  tool, option);
}

void add_thread_shares(struct buffer *out, const struct thread_times *times)
{
	static const char *const formats[THREAD_STATE_COUNT] = {
		[THREAD_RUNS] = N_("ran %.0f%%"),
		[THREAD_QUEUES] = N_("queued for a CPU %.0f%%"),
		[THREAD_SLEEPS] = N_("slept %.0f%%"),
		[THREAD_IS_OFF] = N_("queued or slept %.0f%%"),
	};

	double all = 0;
	for (enum thread_state state = 0; state < THREAD_STATE_COUNT; state++)
		all += (double)times->in[state];

	for (enum thread_state state = 0; state < THREAD_STATE_COUNT; state++) {
		if (!times->in[state])
			continue;

		buffer_separate(out, _(", "));
		buffer_format(out, _(formats[state]), 100 * (double)times->in[state] / all);
	}
}

static void note_limits(const struct selection *selection, const struct gaps *gaps)
{
	struct notes *notes = &selection->table->notes;
	struct gap_limits limits = gap_limits_of(gaps);
	note_join(notes, limits.scheduler_join, "ftrace", "trace-cmd record -C mono_raw");
	note_join(notes, limits.sample_join, "perf", "perf record -k CLOCK_MONOTONIC_RAW");

	if (limits.misses_graph_work || limits.replays_graphs) {
		const char *sign = limits.misses_graph_work ? _("the kernels are largely attention") :
							      _("the host replays graphs");
		notes_add(
			notes, SEVERITY_WARNING, NULL,
			_("%s, so gaps may be graph work that was not recorded; compare with a capture in eager mode"),
			sign);
	}

	if (limits.longest_lead > LEAST_NOTED_LEAD_NS)
		notes_add(notes, SEVERITY_INFO, NULL,
			  _("the %.1f ms before the first kernel, where a first step loads its data, are no free time; "
			    "gap-causes has them with --group-by where,cause"),
			  (double)limits.longest_lead / 1e6);

	if (limits.unexplained_devices)
		notes_add(notes, SEVERITY_INFO, NULL,
			  _("the gaps of %" PRId64 " of %zu ranks have no causes, for lack of host calls. %s"),
			  limits.unexplained_devices, gaps->devices.count,
			  records_remedy(RECORDS_SPANS, selection_is_on_gpus(selection)));

	if (limits.unlinked_gaps * GAPS_PER_UNLINKED > limits.all_gaps)
		notes_add(notes, SEVERITY_WARNING, NULL,
			  _("%" PRId64 " of %" PRId64
			    " gaps end in a kernel with no link to its launch, and are charged to the main thread"),
			  limits.unlinked_gaps, limits.all_gaps);
}

static void remark_on_gaps(const struct selection *selection, const struct gaps *gaps, bool with_causes)
{
	if (gaps->digest_without_steps)
		refuse_digest(selection->table, gaps->digest_without_steps);
	if (with_causes)
		note_limits(selection, gaps);
}

const struct gaps *gaps_with_notes(struct selection *selection, struct gap_options wanted)
{
	bool with_causes = choose_captures(selection);

	/* Causes are costly to find, and their bytes are limited, so all callers share the single gaps that have them.
	 */
	if (with_causes && host_call_bytes(selection))
		wanted = (struct gap_options){ .detail = GAPS_ONE_BY_ONE };
	wanted.with_causes = with_causes;

	const struct gaps *gaps = gaps_of(selection, wanted);
	if (gaps)
		remark_on_gaps(selection, gaps, with_causes);

	return gaps;
}

bool find_gaps_with_notes(struct gaps *gaps, struct selection *selection, bool with_stacks)
{
	bool with_causes = choose_captures(selection);
	struct gap_options options = { .with_causes = with_causes, .with_stacks = with_stacks };
	bool done = gaps_find(gaps, selection, options);

	remark_on_gaps(selection, gaps, with_causes);
	return done && !gaps->digest_without_steps;
}
