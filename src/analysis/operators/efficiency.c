#include "analysis/operators/efficiency.h"

#include <math.h>

static double tflops_of(double flops, double ns)
{
	return flops / ns / 1e3;
}

/* MFU cannot pass the share of time that the matrix unit was busy, give or take the counters' error. */
static double highest_possible_mfu(const struct tally *tally)
{
	static const double counter_slack = 1.05;

	double busy = tally_ratio(tally, PIPE_AIC_MAC);
	return isfinite(busy) ? busy * counter_slack : counter_slack;
}

struct efficiency efficiency_of(const struct group *group, const struct chip *chip)
{
	const struct tally *tally = &group->tally;
	struct workload workload = workload_of(&group->example);
	double mean_ns = tally->total ? (double)tally->total / (double)tally->calls : NAN;
	double peak_tflops = chip_peak_tflops(chip, workload.operations);

	bool may_be_causal = isfinite(workload.causal_flops);
	bool causal = may_be_causal && tflops_of(workload.flops, mean_ns) / peak_tflops > highest_possible_mfu(tally);
	double flops = causal ? workload.causal_flops : workload.flops;
	double tflops = tflops_of(flops, mean_ns);
	double mfu = tflops / peak_tflops;

	return (struct efficiency){
		.workload = workload,
		.causal = causal,
		.flops = flops,
		.tflops = tflops,
		.gbps = workload.bytes / mean_ns,
		.intensity = flops / workload.bytes,
		.peak_tflops = peak_tflops,
		.mfu = mfu,
		.unmasked_mfu_pct = may_be_causal ? 100 * mfu * workload.flops / flops : NAN,
		.causal_mfu_pct = 100 * mfu * workload.causal_flops / flops,
	};
}
