#include "analysis/kernel/cores.h"

#include <math.h>
#include <string.h>

#include "base/intervals.h"
#include "base/sort.h"
#include "base/text.h"
#include "records/opprof.h"

struct run {
	struct cores *cores;
	const struct selection *selection;
};

bool is_wait_instruction(const char *name)
{
	return list_has("SET_FLAG WAIT_FLAG BAR set_event wait_event SET_CROSS_CORE WAIT_FLAG_DEVI", name);
}

const char *run_name(const struct selection *selection, const struct capture *capture, const char *run)
{
	size_t count = 0;
	EACH(each, selection->dataset->survey.captures)
		count += (*each)->family == FAMILY_KERNEL;
	return count > 1 ? intern_format(selection->dataset->pool, "%s%s%s", capture->name, *run ? "/" : "", run) :
	       *run	 ? run :
			   NULL;
}

static struct core *core_for(struct cores *cores, const char *run, const char *name)
{
	size_t number = NUMBER_FOR(&cores->known, ((const char *[]){ run, name }), 2 * sizeof(name), cores->list,
				   (struct core){ run, name,
						  !name		       ? NULL :
						  strstr(name, "cube") ? "cube" :
						  strstr(name, "vec")  ? "vector" :
									 NULL,
						  NAN, NAN, NAN, NAN, NAN, NAN, NAN });
	return &cores->list.items[number];
}

static struct pipe_use *pipe_for(struct core *core, const char *name)
{
	EACH(pipe, core->pipes)
		if (text_equal(pipe->name, name))
			return pipe;
	VECTOR_PUSH(core->pipes, (struct pipe_use){ name, NAN, NAN, NAN, NAN });
	return &core->pipes.items[core->pipes.count - 1];
}

static void add_to(double *sum, double value)
{
	*sum = (isnan(*sum) ? 0 : *sum) + value;
}

/* The XM register has the number of bursts in bits 4 to 15, and their length in 32-byte blocks in bits 16 to 31. */
static double bytes_of_transfer(const struct cost *cost)
{
	const char *xm = cost->detail && list_has("MOV_OUT_TO_UB MOV_OUT_TO_L1", cost->name) ?
				 strstr(cost->detail, "XM:") :
				 NULL;
	uint64_t bits = xm && strchr(xm, '=') ? strtoull(strchr(xm, '=') + 1, NULL, 0) : 0;
	double bytes = (double)((bits >> 4 & 0xfff) * (bits >> 16 & 0xffff) * 32);
	return bytes ? bytes : NAN;
}

static void take_instructions(void *context, const struct capture *capture, const struct records *records)
{
	const struct run *run = context;
	const struct cost *end = costs_in(records).items + costs_in(records).count;
	for (const struct cost *first = costs_in(records).items, *cost = first; first && first < end; first = cost) {
		struct core *core = core_for(run->cores, run_name(run->selection, capture, first->run), first->core);
		double bytes = 0, transfers = 0, cycles = 0, small = 0;
		for (; cost < end && cost->run == first->run && cost->core == first->core; cost++) {
			struct pipe_use *pipe = pipe_for(core, cost->pipe);
			double size = bytes_of_transfer(cost);
			add_to(&core->cycles, (double)cost->cycles);
			add_to(&pipe->cycles, (double)cost->cycles);
			add_to(&pipe->wait_cycles, is_wait_instruction(cost->name) ? (double)cost->cycles : 0);
			if (isnan(size))
				continue;
			bytes += size * (double)cost->calls;
			transfers += (double)cost->calls;
			cycles += (double)cost->cycles;
			small += size < run->cores->small_bytes ? (double)cost->cycles : 0;
		}
		core->transfer_bytes = transfers ? bytes / transfers : core->transfer_bytes;
		core->small_share = cycles ? small / cycles : core->small_share;
	}
}

static const char transfer_pipes[] = "MTE1 MTE2 MTE3 FIXP", compute_pipes[] = "CUBE VECTOR";

/* `order` has one core's events in time order. Those of a pipe overlap, so its time is their union. */
static void measure_core(struct core *core, const struct records *records, const struct keyed *order, size_t count)
{
	enum { PIPE_LIMIT = 32 };
	struct intervals times[PIPE_LIMIT][2] = { 0 }, moving = { 0 }, computing = { 0 }, either = { 0 };
	int64_t end = 0;
	for (size_t i = 0; i < count; i++) {
		const struct pipe_event *event = &pipe_events_in(records).items[order[i].index];
		bool waits = is_wait_instruction(event->name), moves = list_has(transfer_pipes, event->pipe);
		end = MAX(end, event->end);
		if (list_has("CACHEMISS USERMARK", event->pipe) || core->pipes.count == PIPE_LIMIT)
			continue;
		const struct pipe_use *pipe =
			pipe_for(core, starts_with(event->pipe, "SCALAR") ? "SCALAR" : event->pipe);
		intervals_add(&times[MIN(pipe - core->pipes.items, PIPE_LIMIT - 1)][waits], event->start, event->end);
		if (!waits && (moves || list_has(compute_pipes, event->pipe))) {
			intervals_add(moves ? &moving : &computing, event->start, event->end);
			intervals_add(&either, event->start, event->end);
		}
	}
	core->duration = (double)(end - pipe_events_in(records).items[order[0].index].start);
	core->overlap = (double)(moving.length + computing.length - either.length);
	for (size_t i = 0; i < MIN(core->pipes.count, PIPE_LIMIT); i++) {
		core->pipes.items[i].busy = (double)times[i][0].length;
		core->pipes.items[i].waiting = (double)times[i][1].length;
		free(times[i][0].list.items);
		free(times[i][1].list.items);
	}
	free(moving.list.items);
	free(computing.list.items);
	free(either.list.items);
}

static void take_events(void *context, const struct capture *capture, const struct records *records)
{
	const struct run *run = context;
	const struct pipe_event *events = pipe_events_in(records).items;
	size_t count = pipe_events_in(records).count;
	struct keyed *order = allocate(count, sizeof(*order));
	struct dictionary places = { 0 };
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ events[i].start, i };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++)
		order[i].key = (int64_t)dictionary_add(
			&places, (const char *[]){ events[order[i].index].run, events[order[i].index].core },
			2 * sizeof(char *));
	sort_keyed(order, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		const struct pipe_event *event = &events[order[first].index];
		measure_core(core_for(run->cores, run_name(run->selection, capture, event->run), event->core), records,
			     order + first, end - first);
	}
	dictionary_free(&places);
	free(order);
}

/* Without the aic_ or aiv_. A pipe's ratio may be of the whole task, so its time is taken where there is one. */
static void take_metric(struct core *core, const char *name, double value)
{
	static const char *const pipes[][2] = { { "cube", "CUBE" },   { "vec", "VECTOR" }, { "scalar", "SCALAR" },
						{ "mte1", "MTE1" },   { "mte2", "MTE2" },  { "mte3", "MTE3" },
						{ "fixpipe", "FIXP" } };
	size_t length = strcspn(name, "_");
	for (size_t i = 0; i < COUNT_OF(pipes); i++) {
		bool timed = text_equal(name + length, "_time(us)");
		struct pipe_use *pipe =
			item_is(name, length, pipes[i][0]) && (timed || text_equal(name + length, "_ratio")) ?
				pipe_for(core, pipes[i][1]) :
				NULL;
		if (pipe && (timed || isnan(pipe->busy)))
			pipe->busy = value * (timed ? 1e3 : core->duration);
	}
	core->duration = text_equal(name, "time(us)") && isnan(core->duration) ? value * 1e3 : core->duration;
	core->cycles = text_equal(name, "total_cycles") ? value : core->cycles;
	core->l2_hit_pct = text_equal(name, "total_hit_rate(%)") ? value : core->l2_hit_pct;
}

struct loads {
	double bytes, instructions, conflict_ratio, vector_ratio;
};

static void take_metrics(void *context, const struct capture *capture, const struct records *records)
{
	const struct run *run = context;
	struct loads *loads = allocate(run->cores->list.count + metrics_in(records).count, sizeof(*loads));
	size_t first = run->cores->list.count;
	EACH(metric, metrics_in(records)) {
		if (!metric->sub_block)
			continue;
		struct core *core = core_for(run->cores, run_name(run->selection, capture, metric->run),
					     intern_format(run->selection->dataset->pool, "block%" PRId64 ".%s",
							   metric->block, metric->sub_block));
		struct loads *own = &loads[core - run->cores->list.items];
		const char *name = starts_with(metric->name, "aic_") || starts_with(metric->name, "aiv_") ?
					   metric->name + strlen("aic_") :
					   metric->name;
		take_metric(core, name, metric->value);
		own->bytes += list_has("GM_to_UB_datas(KB) GM_to_L1_datas(KB)", name) ? metric->value * KIB : 0;
		own->instructions = text_equal(name, "mte2_instructions") ? metric->value : own->instructions;
		own->conflict_ratio = text_equal(name, "vec_total_cflt_ratio") ? metric->value : own->conflict_ratio;
		own->vector_ratio = text_equal(name, "vec_ratio") ? metric->value : own->vector_ratio;
		core->conflict = text_equal(name, "vec_total_cflt_ratio") ? 0 : core->conflict;
	}
	for (size_t i = first; i < run->cores->list.count; i++) {
		struct core *core = &run->cores->list.items[i];
		const struct pipe_use *vector = busiest_pipe(core, "VECTOR", NULL);
		core->transfer_bytes = loads[i].bytes ? loads[i].bytes / loads[i].instructions : NAN;
		core->small_share =
			isfinite(core->transfer_bytes) ? (double)(core->transfer_bytes < run->cores->small_bytes) : NAN;
		core->conflict +=
			loads[i].conflict_ratio *
			(vector && loads[i].vector_ratio > 0 ? vector->busy / loads[i].vector_ratio : core->duration);
	}
	free(loads);
}

bool cores_collect(struct cores *cores, struct selection *selection)
{
	static const struct {
		enum record_kind kind;
		records_visitor *take;
	} parts[] = { { RECORDS_INSTRUCTIONS, take_instructions },
		      { RECORDS_PIPELINE, take_events },
		      { RECORDS_METRICS, take_metrics } };
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		struct selection fork = selection_fork(selection);
		selection_visit(&fork, parts[i].kind, parts[i].take, &(struct run){ cores, selection });
		selection_join(selection, &fork);
	}
	size_t untimed = 0;
	EACH(core, cores->list)
		untimed += isnan(core->duration) != 0;
	if (untimed && untimed < cores->list.count)
		notes_add(&selection->table->notes, SEVERITY_WARNING, NULL,
			  _("%zu of %zu cores have no trace, and so no duration"), untimed, cores->list.count);
	if (!cores->list.count)
		table_fail(selection->table, job_unwanted(selection->job) ? OUTCOME_CANCELLED : OUTCOME_NO_DATA,
			   _("Found neither instructions nor metrics of a single kernel. They come from msprof op, on "
			     "an NPU or with simulator."));
	return cores->list.count > 0;
}

void cores_free(struct cores *cores)
{
	EACH(core, cores->list)
		free(core->pipes.items);
	free(cores->list.items);
	dictionary_free(&cores->known);
}

const struct core *slowest_core(const struct cores *cores)
{
	const struct core *slowest = cores->list.items, *fullest = slowest;
	EACH(core, cores->list) {
		slowest = core->duration > slowest->duration || isnan(slowest->duration) ? core : slowest;
		fullest = core->cycles > fullest->cycles || isnan(fullest->cycles) ? core : fullest;
	}
	return isnan(fullest->duration) && (!isnan(fullest->cycles) || isnan(slowest->duration)) ? fullest : slowest;
}

double mean_of_like(const struct cores *cores, const struct core *core, bool timed)
{
	double sum = 0, count = 0;
	EACH(other, cores->list)
		if (other->run == core->run && other->kind == core->kind && (!timed || !isnan(other->duration))) {
			sum += timed ? other->duration : other->cycles;
			count++;
		}
	return sum / count;
}

double pipe_share(const struct core *core, const struct pipe_use *pipe)
{
	double working = 0;
	EACH(each, core->pipes)
		working += isnan(each->cycles) ? 0 : each->cycles - each->wait_cycles;
	return isnan(core->duration) ? (pipe->cycles - pipe->wait_cycles) / working : pipe->busy / core->duration;
}

const struct pipe_use *busiest_pipe(const struct core *core, const char *names, const struct pipe_use *except)
{
	const struct pipe_use *busiest = NULL;
	EACH(pipe, core->pipes)
		if (pipe != except && (!names || list_has(names, pipe->name)) && pipe_share(core, pipe) >= 0 &&
		    (!busiest || pipe_share(core, pipe) > pipe_share(core, busiest)))
			busiest = pipe;
	return busiest;
}
