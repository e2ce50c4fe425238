/* Shares a gap out among the host calls that ran during it. */
#pragma once

#include "analysis/host/gaps.h"
#include "base/intervals.h"

struct blame {
	struct device_gaps *device_gaps;
	struct role *roles;
	struct intervals copies; /* on the device */
	int64_t main_thread;
	int64_t lag; /* from a launch to its kernel on an idle device, with any offset between their clocks */
	struct dictionary known; /* the pieces */
};

/* For an idler that has host calls. */
struct blame blame_start(struct device_gaps *device_gaps, struct text_pool *pool);
/* Adds the pieces of the idler's last gap, which runs from `start` to `end`, and sets its cause and host. */
void blame_gap(struct blame *blame, int64_t start, int64_t end);
void blame_finish(struct blame *blame);
