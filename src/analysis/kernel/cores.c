#include "analysis/kernel/cores.h"

#include <math.h>

#include "analysis/kernel/core_measuring.h"
#include "base/path.h"
#include "base/sums.h"
#include "base/text.h"

/* A core is slow if it takes this share of the slowest one's time. */
static const double slow_core_share = 0.75;

static bool compute_cores(void *result, struct selection *selection, const void *options)
{
	(void)options;
	measure_cores(result, selection);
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
	free(cores->list.items);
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

/* NULL unless the core is a slow one of the slowest core's launch. */
static const struct pipe_use *busiest_pipe_if_slow(const struct core *core, const struct core *slowest)
{
	bool slow = core->launch == slowest->launch && core->duration >= slow_core_share * slowest->duration;
	return slow ? busiest_pipe(core, NULL, NULL) : NULL;
}

/* Of the slow cores, the slowest whose busiest pipe is the one that most of them have. */
static const struct core *typical_slow_core(const struct cores *cores)
{
	const struct core *slowest = slowest_core(cores);
	if (!busiest_pipe(slowest, NULL, NULL))
		return slowest;

	struct sums cores_by_pipe = { 0 };
	EACH(core, cores->list) {
		const struct pipe_use *pipe = busiest_pipe_if_slow(core, slowest);
		if (pipe)
			*sum_for(&cores_by_pipe, pipe->name) += 1;
	}

	const struct core *typical = slowest;
	EACH(core, cores->list) {
		const struct pipe_use *pipe = busiest_pipe_if_slow(core, slowest);
		if (!pipe)
			continue;

		double alike = *sum_for(&cores_by_pipe, pipe->name);
		double most_alike = *sum_for(&cores_by_pipe, busiest_pipe(typical, NULL, NULL)->name);
		if (alike > most_alike || (alike == most_alike && core->duration > typical->duration))
			typical = core;
	}

	sums_free(&cores_by_pipe);
	return typical;
}

struct kernel_limit kernel_limit(const struct cores *cores, double bound_pct)
{
	const struct core *core = typical_slow_core(cores);
	struct kernel_limit limit = { .kind = LIMIT_UNKNOWN, .core = core, .pipe = busiest_pipe(core, NULL, NULL) };
	if (!limit.pipe)
		return limit;

	/* visualize_data.bin alone has no scalar or transfer times, so idle compute units do not prove latency. */
	bool has_all_pipes = busiest_pipe(core, "SCALAR", NULL) != NULL;

	limit.busy_pct = 100 * pipe_share(core, limit.pipe);
	if (limit.busy_pct >= bound_pct)
		limit.kind = LIMITED_BY_PIPE;
	else if (has_all_pipes)
		limit.kind = isnan(core->duration) ? LIMITED_BY_PIPE : LIMITED_BY_LATENCY;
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
		if (other->launch != core->launch || other->kind != core->kind)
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

double pipe_share(const struct core *core, const struct pipe_use *pipe)
{
	if (!isnan(core->duration))
		return pipe->busy / core->duration;

	double working = 0;
	EACH(each, core->pipes)
		if (!isnan(each->cycles))
			working += each->cycles - each->wait_cycles;

	return (pipe->cycles - pipe->wait_cycles) / working;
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

void pipe_total_add(struct pipe_total *total, const struct core *core, const struct pipe_use *pipe, bool with_times)
{
	total->cycles += pipe->cycles;
	total->wait_cycles += pipe->wait_cycles;
	if (!with_times || isnan(core->duration))
		return;

	total->busy += pipe->busy;
	total->waiting += pipe->waiting;
	total->duration += core->duration;
}
