/* What the rule on slow ranks and the facts on idle time tell each other about ranks whose host is late. */
#pragma once

#include "findings/rule.h"

/* The host call in which one device of a late rank idles longest. */
struct late_call {
	int64_t rank;
	const char *name;
};

struct late_hosts {
	/* The rule on slow ranks adds these. All their idle time is charged to its findings. */
	struct dictionary ranks;

	/* These are added when the gaps are read, which is after that rule has run. */
	VECTOR(struct late_call) costliest_calls;
};

struct late_hosts *late_hosts(struct rule_context *context);
