/* The facts behind the rules on idle devices, which also keep a slice of a gap from being charged to two findings. */
#pragma once

#include "analysis/host/gaps.h"
#include "findings/rule.h"

/* Idle ns per step and rank, in the classes by which a replay knows the host's work and the gaps. */
struct idle_classes {
	double by_cause[IDLE_CAUSE_COUNT][FUSABLE_LIMIT]; /* of the devices that have host calls */
	double by_length[GAP_CLASS_COUNT];
};

struct idle_facts {
	const struct gaps *gaps; /* NULL if they could not be found */
	bool has_host_calls, has_known_waits;
	bool **claimed; /* by device, then slice */
	struct idle_classes claimable; /* all but the idle time of late hosts */
	struct host_counts counts; /* of all ranks */
	double steps; /* of all ranks that have host calls */
	double idle; /* the ns per step and rank that are claimable */
	double dispatching; /* the part of that in Python and in launching */
};

struct idle_facts *idle_facts(struct rule_context *context);

extern const struct need needs_gaps, needs_host_calls, needs_known_causes, needs_free_time;

/* Whether the device's own latency accounts for the slice, as it does for any gap of a few microseconds. */
bool is_latency(const struct gap *gap, const struct gap_slice *slice);

/* Which slices a rule is about. */
struct slice_filter {
	bool (*matches)(const struct slice_filter *filter, const struct gap *gap, const struct gap_slice *slice);

	/* These are for the functions that need them. */
	enum idle_cause cause;
	double short_gap_ns;
};

/* The filter for the slices that have one cause. */
struct slice_filter slices_caused_by(enum idle_cause cause);

/* What one rule has charged. The numbers are per step and rank. */
struct idle_claim {
	double stake; /* ns */
	double gaps;
	double unexplained; /* the ns of the stake that are in slices with no known cause */
	double leading; /* those before the first kernel */
	double at_start; /* those in the first step of a device that has several */
	struct thread_times thread; /* in the gaps that are mostly its own */
	int64_t all_gaps; /* over all steps and ranks */
	const char *host, *code; /* the function and the line with most of the stake; or NULL */
};

/*
 * Charges the slices that match and are still unclaimed, unless they are below `least_pct` of the step. The running
 * rule's remedy saves as much of each class of the host's work as they are of that class's idle time.
 */
struct idle_claim claim_idle_time(struct rule_context *context, struct slice_filter filter, double least_pct);

/* Adds up the slices that match and are still unclaimed, and leaves them so. */
struct idle_claim measure_idle_time(struct rule_context *context, struct slice_filter filter);

/* Raises a finding with the claim as its evidence. Returns NULL, and raises none, if the claim has no stake. */
struct finding *raise_idle(struct rule_context *context, const struct idle_claim *claim, const char *title);

/* The key of operator-compile's advice for compiling in that function, which may be NULL. */
const char *compile_advice_key(const char *function);
