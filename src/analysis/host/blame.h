/* Shares a gap out among the host calls that ran during it. */
#pragma once

#include "analysis/host/gaps.h"
#include "analysis/host/host_roles.h"
#include "analysis/host/known_waits.h"
#include "analysis/host/thread_join.h"
#include "base/dictionary.h"

/* What is needed to explain the gaps of one device. */
struct blame {
	struct device_gaps *device;
	const struct known_waits *waits;
	const struct records *host; /* NULL if the device has no host calls, and then so are the next two */
	const struct span *spans; /* those of the host */
	struct role *roles; /* one for each span */
	int64_t main_thread;
	struct thread_join join; /* the caller may set it */
	int64_t lag; /* ns from a launch to its kernel on an idle device, with any offset between their clocks */
	size_t first_slice; /* of the gap in hand */
	struct dictionary slice_numbers; /* of its later slices, if it has many */
};

/* This also fills in the device's host counts. The waits must outlast it. */
struct blame blame_start(struct device_gaps *device, const struct known_waits *waits, struct text_pool *pool);

/* Adds the slices of the device's last gap, and sets its cause, host and code. The times are by the device's clock. */
void blame_gap(struct blame *blame, int64_t start, int64_t end);

void blame_finish(struct blame *blame);
