#include "analysis/operators/efficiency.h"

#include <math.h>

struct efficiency efficiency_of(const struct group *group, const struct chip *chip)
{
	static const double counter_slack = 1.05;
	struct efficiency own = { workload_of(&group->example) };
	double mean_ns = group->tally.total ? (double)group->tally.total / (double)group->tally.calls : NAN;
	own.peak_tflops = chip_peak_tflops(chip, own.workload.operations);
	/* MFU cannot pass the share of time that the matrix unit was busy. */
	double busy = tally_ratio(&group->tally, PIPE_AIC_MAC);
	own.causal = isfinite(own.workload.causal_flops) &&
		     own.workload.flops / mean_ns / 1e3 / own.peak_tflops > (isfinite(busy) ? busy : 1) * counter_slack;
	own.flops = own.causal ? own.workload.causal_flops : own.workload.flops;
	own.tflops = own.flops / mean_ns / 1e3;
	own.gbps = own.workload.bytes / mean_ns;
	own.intensity = own.flops / own.workload.bytes;
	own.mfu = own.tflops / own.peak_tflops;
	return own;
}
