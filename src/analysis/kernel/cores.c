#include "analysis/kernel/cores.h"

#include <math.h>

#include "analysis/kernel/core_measuring.h"
#include "analysis/kernel/names.h"
#include "analysis/kernel/working_cores.h"
#include "base/path.h"
#include "base/text.h"

struct core unmeasured_core(const char *launch, const char *name)
{
	return (struct core){
		.launch = launch,
		.name = name,
		.kind = core_kind(name),
		.duration = NAN,
		.cycles = NAN,
		.overlap = NAN,
		.mean_load_bytes = NAN,
		.conflict = NAN,
		.l2_hit_pct = NAN,
		.icache_miss_pct = NAN,
		.fetch_wait = NAN,
	};
}

struct pipe_use *pipe_for(struct core *core, const char *name)
{
	EACH(pipe, core->pipes)
		if (text_equal(pipe->name, name))
			return pipe;

	struct pipe_use unmeasured = { .name = name, .cycles = NAN, .wait_cycles = NAN, .busy = NAN, .waiting = NAN };
	VECTOR_PUSH(core->pipes, unmeasured);
	return &core->pipes.items[core->pipes.count - 1];
}

static bool compute_cores(void *result, struct selection *selection, const void *options)
{
	(void)options;
	measure_cores(result, selection);
	find_working_cores(result);
	return true;
}

static size_t cores_bytes(const void *result)
{
	const struct cores *cores = result;
	size_t bytes = VECTOR_BYTES(cores->list);

	EACH(core, cores->list)
		bytes += VECTOR_BYTES(core->pipes) + VECTOR_BYTES(core->loads);
	return bytes;
}

static void free_cores(void *result)
{
	struct cores *cores = result;

	EACH(core, cores->list) {
		free(core->pipes.items);
		free(core->loads.items);
	}
	EACH(mean, cores->means) {
		free(mean->pipes.items);
		free(mean->loads.items);
	}

	free(cores->list.items);
	free(cores->means.items);
}

const struct analysis cores_analysis = {
	.result_size = sizeof(struct cores),
	.compute = compute_cores,
	.owned_bytes = cores_bytes,
	.free_result = free_cores,
};

const struct cores *cores_of(struct selection *selection)
{
	/* The fork gets a result even if the selection's table has failed. */
	struct selection fork = selection_fork(selection);
	const struct cores *cores = analysis_result(&cores_analysis, &fork, NULL);

	selection_join(selection, &fork);
	return cores;
}

const struct core *core_named(const struct cores *cores, const char *launch, const char *name)
{
	EACH(core, cores->list) {
		bool of_launch = !launch || (core->launch && path_within(launch, core->launch));
		if (of_launch && text_equal(core->name, name))
			return core;
	}

	return NULL;
}

const struct core *longest_core(const struct cores *cores)
{
	const struct core *longest = cores->list.items;
	EACH(core, cores->list)
		if (core->duration > longest->duration || isnan(longest->duration))
			longest = core;

	return longest;
}

const struct core *slowest_core(const struct cores *cores)
{
	const struct core *most_cycles = cores->list.items;
	EACH(core, cores->list)
		if (core->cycles > most_cycles->cycles || isnan(most_cycles->cycles))
			most_cycles = core;

	const struct core *longest = longest_core(cores);
	if (isnan(longest->duration))
		return most_cycles;

	bool busiest_is_untimed = !isnan(most_cycles->cycles) && isnan(most_cycles->duration);
	return busiest_is_untimed ? most_cycles : longest;
}

const struct core *mean_core(const struct cores *cores, const char *launch, const char *kind)
{
	EACH(mean, cores->means)
		if (mean->launch == launch && text_equal(mean->kind, kind))
			return mean;

	return NULL;
}

/* How long the busiest pipe works: in cycles if the core has them, since only some cores may have a trace. */
static double longest_work(const struct core *core)
{
	const struct pipe_use *pipe = busiest_pipe(core, NULL, NULL);
	if (!pipe)
		return 0;

	return isnan(pipe->cycles) ? pipe->busy : pipe->cycles - pipe->wait_cycles;
}

const struct core *limiting_core(const struct cores *cores, const char *launch)
{
	const struct core *limiting = NULL;
	EACH(mean, cores->means)
		if (mean->launch == launch && (!limiting || longest_work(mean) > longest_work(limiting)))
			limiting = mean;

	return limiting;
}

struct kernel_limit kernel_limit(const struct cores *cores, const char *launch, double bound_pct)
{
	const struct core *core = limiting_core(cores, launch);
	struct kernel_limit limit = { .kind = LIMIT_UNKNOWN, .core = core, .pipe = busiest_pipe(core, NULL, NULL) };
	if (!limit.pipe)
		return limit;

	/* visualize_data.bin alone has no scalar or transfer times, so idle compute units do not prove latency. */
	bool has_all_pipes = busiest_pipe(core, "SCALAR", NULL) != NULL;

	limit.busy_pct = 100 * pipe_share(core, limit.pipe);
	if (limit.busy_pct >= bound_pct)
		limit.kind = LIMITED_BY_PIPE;
	else if (has_all_pipes)
		limit.kind = isnan(core->duration) ? LIMIT_UNPROVEN : LIMITED_BY_LATENCY;
	return limit;
}

double core_work(const struct core *core, bool timed)
{
	return timed ? core->duration : core->cycles;
}

double mean_core_work(const struct cores *cores, const struct core *core, bool timed)
{
	double sum = 0;
	double count = 0;

	EACH(other, cores->list) {
		if (other->launch != core->launch || !text_equal(other->kind, core->kind) || other->idle)
			continue;
		if (timed && isnan(other->duration))
			continue;

		sum += core_work(other, timed);
		count++;
	}

	return sum / count;
}

double small_load_share(const struct core *core, double small_bytes)
{
	double small = 0;
	double all = 0;

	EACH(load, core->loads) {
		all += load->weight;
		if (load->bytes < small_bytes)
			small += load->weight;
	}

	return all ? small / all : NAN;
}

double working_cycles(const struct core *core)
{
	double working = 0;
	EACH(pipe, core->pipes)
		if (!isnan(pipe->cycles))
			working += pipe->cycles - pipe->wait_cycles;

	return working;
}

double pipe_share(const struct core *core, const struct pipe_use *pipe)
{
	if (!isnan(core->duration))
		return pipe->busy / core->duration;

	return (pipe->cycles - pipe->wait_cycles) / working_cycles(core);
}

const struct pipe_use *busiest_pipe(const struct core *core, const char *names, const struct pipe_use *except)
{
	const struct pipe_use *busiest = NULL;

	EACH(pipe, core->pipes) {
		if (pipe == except || (names && !list_has(names, pipe->name)))
			continue;

		double share = pipe_share(core, pipe);
		if (share >= 0 && (!busiest || share > pipe_share(core, busiest)))
			busiest = pipe;
	}

	return busiest;
}
