/* What makes gaps, or their causes, less than certain. */
#include "analysis/host/gaps.h"

bool device_misses_graph_work(const struct device_gaps *device)
{
	enum { LEAST_KERNELS = 20 };
	bool over_a_third = device->total.attention_kernels * 3 > device->total.kernels;
	return device->total.kernels >= LEAST_KERNELS && over_a_third;
}

struct gap_limits gap_limits_of(const struct gaps *gaps)
{
	struct gap_limits limits = { 0 };

	EACH(device, gaps->devices) {
		if (device_misses_graph_work(device))
			limits.misses_graph_work = true;
		if (device->total.counts.replays > 0)
			limits.replays_graphs = true;
		if (!device->total.explained)
			limits.unexplained_devices++;

		limits.scheduler_join = MAX(limits.scheduler_join, device->scheduler_join);
		limits.sample_join = MAX(limits.sample_join, device->sample_join);
		limits.longest_lead = MAX(limits.longest_lead, device->total.lead);
		limits.unlinked_gaps += device->total.unlinked;
		limits.all_gaps += device->gap_count;
	}

	return limits;
}
