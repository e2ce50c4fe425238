#include "analysis/kernel/working_cores.h"

#include <math.h>

#include "analysis/kernel/names.h"
#include "base/text.h"

/* An idle core has at most these shares of the most that any core of its launch works, and runs. */
#define MOST_IDLE_WORK 0.02
#define MOST_IDLE_LENGTH 0.25

typedef VECTOR(struct core *) core_list;

/* What its transfer and compute pipes do: in cycles if it is simulated, and else in ns. */
static double useful_work(const struct core *core)
{
	double work = 0;
	EACH(pipe, core->pipes) {
		double amount = isnan(pipe->cycles) ? pipe->busy : pipe->cycles - pipe->wait_cycles;
		if (list_has(TRANSFER_PIPES " " COMPUTE_PIPES, pipe->name) && !isnan(amount))
			work += amount;
	}

	return work;
}

static double length_of(const struct core *core)
{
	return isnan(core->cycles) ? core->duration : core->cycles;
}

static void mark_idle_cores(core_list launch)
{
	double most_work = 0;
	double most_length = 0;
	EACH(core, launch) {
		most_work = fmax(most_work, useful_work(*core));
		most_length = fmax(most_length, length_of(*core));
	}

	EACH(core, launch)
		(*core)->idle = useful_work(*core) <= MOST_IDLE_WORK * most_work &&
				length_of(*core) < MOST_IDLE_LENGTH * most_length;
}

/* The mean is NAN until the first value that is known. */
static void add_share(double *mean, double value, double count)
{
	if (!isnan(value))
		*mean = (isnan(*mean) ? 0 : *mean) + value / count;
}

static void add_counts(struct core *mean, const struct core *core, double count)
{
	add_share(&mean->cycles, core->cycles, count);
	add_share(&mean->mean_load_bytes, core->mean_load_bytes, count);
	add_share(&mean->l2_hit_pct, core->l2_hit_pct, count);
	add_share(&mean->icache_miss_pct, core->icache_miss_pct, count);

	EACH(pipe, core->pipes) {
		struct pipe_use *mean_pipe = pipe_for(mean, pipe->name);
		add_share(&mean_pipe->cycles, pipe->cycles, count);
		add_share(&mean_pipe->wait_cycles, pipe->wait_cycles, count);
	}

	EACH(load, core->loads)
		VECTOR_PUSH(mean->loads, *load);
}

static void add_times(struct core *mean, const struct core *core, double count)
{
	add_share(&mean->duration, core->duration, count);
	add_share(&mean->overlap, core->overlap, count);
	add_share(&mean->conflict, core->conflict, count);
	add_share(&mean->fetch_wait, core->fetch_wait, count);

	EACH(pipe, core->pipes) {
		struct pipe_use *mean_pipe = pipe_for(mean, pipe->name);
		add_share(&mean_pipe->busy, pipe->busy, count);
		add_share(&mean_pipe->waiting, pipe->waiting, count);
	}
}

/* It has times only if the busiest core has, since those of the others would pass for the kernel's. */
static struct core mean_of_kind(core_list launch, const char *kind)
{
	struct core mean = unmeasured_core(launch.items[0]->launch, NULL);
	mean.kind = kind;

	core_list working = { 0 };
	const struct core *busiest = NULL;
	double timed = 0;
	EACH(each, launch) {
		struct core *core = *each;
		if (!text_equal(core->kind, kind))
			continue;

		mean.launched++;
		if (core->idle)
			continue;

		VECTOR_PUSH(working, core);
		timed += isnan(core->duration) ? 0 : 1;
		if (!busiest || length_of(core) > length_of(busiest))
			busiest = core;
	}

	mean.working = working.count;
	EACH(core, working) {
		add_counts(&mean, *core, (double)working.count);
		if (busiest && !isnan(busiest->duration) && !isnan((*core)->duration))
			add_times(&mean, *core, timed);
	}

	free(working.items);
	return mean;
}

void find_working_cores(struct cores *cores)
{
	struct dictionary names = { 0 };
	VECTOR(core_list) launches = { 0 };
	EACH(core, cores->list) {
		size_t number = NUMBER_FOR(&names, &core->launch, sizeof(core->launch), launches, (core_list){ 0 });
		VECTOR_PUSH(launches.items[number], core);
	}

	EACH(launch, launches) {
		mark_idle_cores(*launch);
		EACH(core, *launch)
			if (!mean_core(cores, (*core)->launch, (*core)->kind))
				VECTOR_PUSH(cores->means, mean_of_kind(*launch, (*core)->kind));

		free(launch->items);
	}

	free(launches.items);
	dictionary_free(&names);
}
