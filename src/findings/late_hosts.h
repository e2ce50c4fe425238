/* What the rule on slow ranks, the rule on the clock and the facts on idle time tell each other about late ranks. */
#pragma once

#include "analysis/operators/frequency.h"
#include "findings/rule.h"
#include "records/tracks.h"

/* The host call in which one device of a late rank idles longest. */
struct late_call {
	int64_t rank;
	const char *name;
	const char *code; /* may be NULL */
	enum idle_cause cause;
};

struct late_hosts {
	/* The rule on slow ranks adds these. All their idle time is charged to its findings. */
	struct dictionary ranks;

	/* The ranks of hosts that are slow as a whole, which get no finding of their own. */
	struct dictionary ranks_of_slow_hosts;

	/* These are added when the gaps are read, which is after that rule has run. */
	VECTOR(struct late_call) costliest_calls;

	/* The rule on the core clock runs before that rule, and adds every rank's if any clock drops. */
	VECTOR(struct rank_frequency_loss) frequency_losses;
};

struct late_hosts *late_hosts(struct rule_context *context);
