/* Shares a gap out among the host calls that ran during it. */
#pragma once

#include "analysis/host/gaps.h"
#include "analysis/host/host_roles.h"
#include "base/dictionary.h"
#include "base/intervals.h"

/* What is needed to explain the gaps of one device. */
struct blame {
	struct device_gaps *device;
	const struct records *host;
	const struct span *spans; /* those of the host */
	struct role *roles; /* one for each span */
	struct intervals copies; /* when the device was copying, by the host's clock */
	int64_t main_thread;
	int64_t lag; /* ns from a launch to its kernel on an idle device, with any offset between their clocks */
	struct dictionary slice_numbers;
};

/* The device must have host calls. This also fills in its host counts. */
struct blame blame_start(struct device_gaps *device, struct text_pool *pool);

/* Adds the slices of the device's last gap, and sets its cause, host and code. The times are by the device's clock. */
void blame_gap(struct blame *blame, int64_t start, int64_t end);

/* It takes a zeroed one too. */
void blame_finish(struct blame *blame);
