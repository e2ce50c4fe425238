#include "analysis/kernel/utilisation.h"

#include <math.h>

#include "analysis/kernel/board_metrics.h"
#include "base/number.h"
#include "base/text.h"

/* What a core does in a cycle. The vector unit takes 256 bytes. */
enum { CUBE_16_BITS = 8192, CUBE_8_BITS = 16384, VECTOR_32_BITS = 64, VECTOR_16_BITS = 128 };

static const char *const path_metrics[DATA_PATH_COUNT] = {
	[PATH_READ] = "read_main_memory_datas(KB)", [PATH_WRITTEN] = "write_main_memory_datas(KB)",
	[PATH_TO_UB] = "GM_to_UB_datas(KB)",	    [PATH_TO_L1] = "GM_to_L1_datas(KB)",
	[PATH_FROM_UB] = "UB_to_GM_datas(KB)",	    [PATH_FROM_L0C] = "L0C_to_GM_datas(KB)",
};

static struct utilisation *launch_for(struct utilisations *all, const char *name)
{
	EACH(launch, all->list)
		if (launch->launch == name)
			return launch;

	struct utilisation launch = {
		.launch = name,
		.duration = NAN,
		.cube_operations = NAN,
		.vector_operations = NAN,
	};
	for (enum data_path path = 0; path < DATA_PATH_COUNT; path++)
		launch.bytes[path] = NAN;

	VECTOR_PUSH(all->list, launch);
	return &all->list.items[all->list.count - 1];
}

/* The sum is NAN until the first value that is known. */
static void add_known(double *sum, double value)
{
	if (!isnan(value))
		*sum = (isnan(*sum) ? 0 : *sum) + value;
}

static double figure_of(const struct sub_block *core, const char *name)
{
	double value = NAN;
	EACH(metric, core->metrics)
		if (text_equal(bare_metric_name(*metric), name))
			value = (*metric)->value;

	return value;
}

static void add_core(struct utilisation *launch, const struct sub_block *core)
{
	for (enum data_path path = 0; path < DATA_PATH_COUNT; path++)
		if (path_metrics[path])
			add_known(&launch->bytes[path], figure_of(core, path_metrics[path]) * KIB);

	double miss_share = 1 - figure_of(core, "read_hit_rate(%)") / 100;
	add_known(&launch->bytes[PATH_MISSED], figure_of(core, path_metrics[PATH_READ]) * KIB * miss_share);

	add_known(&launch->cube_operations, figure_of(core, "cube_fops"));
	add_known(&launch->vector_operations, figure_of(core, "vec_fops"));
	add_known(&launch->cube_narrow_lead, figure_of(core, "cube_int8_ratio") - figure_of(core, "cube_fp16_ratio"));
	add_known(&launch->vector_narrow_lead, figure_of(core, "vec_fp16_ratio") - figure_of(core, "vec_fp32_ratio"));
}

static bool computes_on_cube(const struct utilisation *launch)
{
	return launch->cube_operations > 0 && !(launch->vector_operations > launch->cube_operations);
}

static double operations_per_cycle(const struct utilisation *launch)
{
	if (computes_on_cube(launch))
		return launch->cube_narrow_lead > 0 ? CUBE_8_BITS : CUBE_16_BITS;

	return launch->vector_narrow_lead > 0 ? VECTOR_16_BITS : VECTOR_32_BITS;
}

static void take_metrics(struct utilisations *all, const metrics_vector *metrics)
{
	EACH(metric, *metrics) {
		if (metric->block != NONE)
			continue;

		struct utilisation *launch = launch_for(all, metric->run);
		if (text_equal(metric->name, "Op Name"))
			launch->operator_name = metric->text;
		else if (text_equal(metric->name, "Task Duration(us)"))
			launch->duration = metric->value * 1e3;
	}

	sub_block_list cores = sub_blocks_of(metrics);
	EACH(core, cores)
		add_core(launch_for(all, core->launch), core);
	sub_blocks_free(&cores);
}

static bool has_advice(const struct utilisation *launch, const char *text)
{
	EACH(known, launch->advice)
		if (*known == text)
			return true;

	return false;
}

static void take_remarks(struct utilisations *all, const metrics_vector *remarks)
{
	EACH(remark, *remarks) {
		struct utilisation *launch = launch_for(all, remark->run);
		if (text_equal(remark->name, REMARK_CHIP))
			launch->chip_name = remark->text;
		else if (!has_advice(launch, remark->text))
			VECTOR_PUSH(launch->advice, remark->text);
	}
}

static void take_cores(struct utilisations *all)
{
	EACH(mean, all->cores->means)
		launch_for(all, mean->launch)->limiting = limiting_core(all->cores, mean->launch);

	EACH(launch, all->list) {
		if (!isnan(launch->duration) || !launch->limiting || isnan(launch->limiting->duration))
			continue;

		EACH(core, all->cores->list)
			if (core->launch == launch->launch)
				launch->duration = fmax(launch->duration, core->duration);
	}
}

static void settle_chip(struct utilisation *launch, const struct chip *given)
{
	if (given->source != CHIP_UNKNOWN) {
		launch->chip = *given;
		launch->chip_name = NULL;
	} else if (!launch->chip_name || !chip_parse(&launch->chip, launch->chip_name)) {
		launch->chip = (struct chip){ 0 };
	}

	if (!isnan(launch->bytes[PATH_MISSED]))
		chip_heed_measured_gbps(&launch->chip, memory_gbps_used(launch));
}

static metrics_vector metrics_if_present(struct selection *selection, enum record_kind kind)
{
	struct selection fork = selection_fork(selection);
	metrics_vector metrics = collect_metrics(&fork, kind);

	selection_join(selection, &fork);
	return metrics;
}

struct utilisations utilisations_of(struct selection *selection, const struct chip *chip)
{
	struct utilisations all = { .cores = cores_of(selection) };

	metrics_vector metrics = metrics_if_present(selection, RECORDS_METRICS);
	take_metrics(&all, &metrics);
	free(metrics.items);

	metrics_vector remarks = metrics_if_present(selection, RECORDS_REMARKS);
	take_remarks(&all, &remarks);
	free(remarks.items);

	take_cores(&all);
	EACH(launch, all.list)
		settle_chip(launch, chip);
	return all;
}

void utilisations_free(struct utilisations *all)
{
	EACH(launch, all->list)
		free(launch->advice.items);

	free(all->list.items);
	analysis_release(all->cores);
}

const struct utilisation *longest_launch(const struct utilisations *all)
{
	if (!all->cores->list.count)
		return all->list.items;

	const char *name = slowest_core(all->cores)->launch;
	EACH(launch, all->list)
		if (launch->launch == name)
			return launch;

	return all->list.items;
}

size_t available_cores(const struct utilisation *launch, const struct core *mean)
{
	bool is_vector = text_equal(mean->kind, "vector");
	size_t on_chip = (size_t)(is_vector ? launch->chip.vector_cores : launch->chip.cube_cores);
	return on_chip ? on_chip : mean->launched;
}

double total_gbps(const struct utilisation *launch)
{
	return (launch->bytes[PATH_READ] + launch->bytes[PATH_WRITTEN]) / launch->duration;
}

double memory_gbps_used(const struct utilisation *launch)
{
	return (launch->bytes[PATH_MISSED] + launch->bytes[PATH_WRITTEN]) / launch->duration;
}

double l2_hit_pct(const struct utilisation *launch)
{
	double by_bytes = 100 * (1 - launch->bytes[PATH_MISSED] / launch->bytes[PATH_READ]);
	return isnan(by_bytes) && launch->limiting ? launch->limiting->l2_hit_pct : by_bytes;
}

double operations_done(const struct utilisation *launch)
{
	return computes_on_cube(launch) ? launch->cube_operations : launch->vector_operations;
}

double tflops_used(const struct utilisation *launch)
{
	return operations_done(launch) / launch->duration / 1e3;
}

double peak_tflops(const struct utilisation *launch)
{
	int64_t cores = computes_on_cube(launch) ? launch->chip.cube_cores : launch->chip.vector_cores;
	double mflops = (double)(cores * launch->chip.mhz) * operations_per_cycle(launch);
	return mflops > 0 ? mflops / 1e6 : NAN;
}
