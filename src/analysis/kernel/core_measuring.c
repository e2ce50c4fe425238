#include "analysis/kernel/core_measuring.h"

#include <math.h>
#include <string.h>

#include "analysis/kernel/board_metrics.h"
#include "analysis/kernel/names.h"
#include "analysis/kernel/operands.h"
#include "base/intervals.h"
#include "base/sort.h"
#include "base/text.h"
#include "records/opprof.h"

enum { PIPE_LIMIT = 32 };

static const double ns_per_us = 1e3;

struct measuring {
	struct cores *cores;
	const struct selection *selection;
	struct dictionary core_numbers; /* by launch and name */

	/* Naming a launch looks at every capture, so the last name is kept. */
	const struct capture *named_capture;
	const char *named_run, *launch;
};

/* Adds the core if it is new. */
static struct core *core_for(struct measuring *measuring, const struct capture *capture, const char *run,
			     const char *name)
{
	struct cores *cores = measuring->cores;
	if (capture != measuring->named_capture || run != measuring->named_run)
		measuring->launch = launch_name(measuring->selection, capture, run);
	measuring->named_capture = capture;
	measuring->named_run = run;

	const char *launch = measuring->launch;
	const char *key[] = { launch, name };

	size_t number =
		NUMBER_FOR(&measuring->core_numbers, key, sizeof(key), cores->list, unmeasured_core(launch, name));
	return &cores->list.items[number];
}

/* The sum is NAN until the first value. */
static void add_to(double *sum, double value)
{
	*sum = (isnan(*sum) ? 0 : *sum) + value;
}

/* NAN unless the instruction loads from global memory, and its operands give the size. */
static double bytes_loaded(const struct cost *cost)
{
	struct bursts bursts = bursts_of_load(cost->name, cost->detail);
	double bytes = (double)(bursts.count * bursts.bytes_each);
	return bytes ? bytes : NAN;
}

static void add_cycles(struct core *core, const struct cost *cost)
{
	struct pipe_use *pipe = pipe_for(core, cost->pipe);
	double cycles = (double)cost->cycles;

	add_to(&core->cycles, cycles);
	add_to(&pipe->cycles, cycles);
	add_to(&pipe->wait_cycles, is_wait_instruction(cost->name, cost->pipe) ? cycles : 0);
}

/* Loads that took any cycles replace those that an earlier file gave the core. */
static void measure_loads(struct core *core, const struct cost *costs, size_t count)
{
	double all_bytes = 0;
	double transfers = 0;
	bool replaced = false;

	for (const struct cost *cost = costs; cost < costs + count; cost++) {
		double bytes = bytes_loaded(cost);
		if (isnan(bytes))
			continue;

		all_bytes += bytes * (double)cost->calls;
		transfers += (double)cost->calls;
		if (!cost->cycles)
			continue;

		if (!replaced)
			core->loads.count = 0;
		replaced = true;
		VECTOR_PUSH(core->loads, (struct memory_load){ .bytes = bytes, .weight = (double)cost->cycles });
	}

	if (transfers)
		core->mean_load_bytes = all_bytes / transfers;
}

static void take_instructions(void *context, const struct capture *capture, const struct records *records)
{
	struct measuring *measuring = context;
	costs_vector costs = costs_in(records);

	for (size_t first = 0, end = 0; first < costs.count; first = end) {
		const struct cost *head = &costs.items[first];
		while (end < costs.count && costs.items[end].run == head->run && costs.items[end].core == head->core)
			end++;

		if (!launch_in_scope(measuring->selection, capture, head->run))
			continue;

		struct core *core = core_for(measuring, capture, head->run, head->core);
		for (size_t i = first; i < end; i++)
			add_cycles(core, &costs.items[i]);
		measure_loads(core, head, end - first);
	}
}

/* When each part of one core was active. The events of a pipe overlap, so its time is their union. */
struct core_activity {
	struct intervals busy[PIPE_LIMIT], waiting[PIPE_LIMIT]; /* by the pipe's number in the core */
	struct intervals transferring, computing, either;
};

static void add_activity(struct core_activity *activity, struct core *core, const struct pipe_event *event)
{
	if (list_has("CACHEMISS USERMARK", event->pipe) || core->pipes.count == PIPE_LIMIT)
		return;

	const char *name = starts_with(event->pipe, "SCALAR") ? "SCALAR" : event->pipe;
	const struct pipe_use *pipe = pipe_for(core, name);
	ptrdiff_t number = MIN(pipe - core->pipes.items, PIPE_LIMIT - 1);
	if (is_wait_instruction(event->name, event->pipe)) {
		intervals_add(&activity->waiting[number], event->start, event->end);
		return;
	}

	intervals_add(&activity->busy[number], event->start, event->end);

	bool transfers = list_has(TRANSFER_PIPES, event->pipe);
	if (transfers || list_has(COMPUTE_PIPES, event->pipe)) {
		intervals_add(transfers ? &activity->transferring : &activity->computing, event->start, event->end);
		intervals_add(&activity->either, event->start, event->end);
	}
}

static void activity_free(struct core_activity *activity)
{
	for (size_t i = 0; i < PIPE_LIMIT; i++) {
		free(activity->busy[i].list.items);
		free(activity->waiting[i].list.items);
	}

	free(activity->transferring.list.items);
	free(activity->computing.list.items);
	free(activity->either.list.items);
}

/* `order` has the core's events in order of time. The window counts from the first. */
static void measure_times(struct core *core, const struct pipe_event *events, const struct keyed *order, size_t count,
			  struct interval window)
{
	struct core_activity activity = { 0 };
	int64_t origin = events[order[0].index].start;
	int64_t end = 0;

	for (size_t i = 0; i < count; i++) {
		struct pipe_event event = events[order[i].index];
		event.start = MAX(event.start - origin, window.start);
		event.end = MIN(event.end - origin, window.end);
		end = MAX(end, event.end);
		if (event.start <= event.end)
			add_activity(&activity, core, &event);
	}

	core->duration = (double)MAX(end - MAX(window.start, 0), 0);
	core->overlap = (double)(activity.transferring.length + activity.computing.length - activity.either.length);
	for (size_t i = 0; i < MIN(core->pipes.count, PIPE_LIMIT); i++) {
		core->pipes.items[i].busy = (double)activity.busy[i].length;
		core->pipes.items[i].waiting = (double)activity.waiting[i].length;
	}

	activity_free(&activity);
}

/* Orders the events by core, which the keys number, and each core's by time. The caller frees the order. */
static struct keyed *order_by_core(const struct pipe_event *events, size_t count)
{
	struct keyed *order = allocate(count, sizeof(*order));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){ .key = events[i].start, .index = i };
	sort_keyed(order, count);

	struct dictionary core_numbers = { 0 };
	for (size_t i = 0; i < count; i++) {
		const struct pipe_event *event = &events[order[i].index];
		const char *key[] = { event->run, event->core };
		order[i].key = (int64_t)dictionary_add(&core_numbers, key, sizeof(key));
	}
	sort_keyed(order, count);

	dictionary_free(&core_numbers);
	return order;
}

static void take_events(void *context, const struct capture *capture, const struct records *records)
{
	struct measuring *measuring = context;
	struct interval window;
	parse_window(measuring->selection->scope->window, &window);

	pipe_events_vector events = pipe_events_in(records);
	struct keyed *order = order_by_core(events.items, events.count);

	for (size_t first = 0, end = 0; first < events.count; first = end) {
		while (end < events.count && order[end].key == order[first].key)
			end++;

		const struct pipe_event *head = &events.items[order[first].index];
		if (!launch_in_scope(measuring->selection, capture, head->run))
			continue;

		struct core *core = core_for(measuring, capture, head->run, head->core);
		measure_times(core, events.items, order + first, end - first, window);
	}

	free(order);
}

/* The pipe that a metric's name starts with, or NULL. */
static const char *pipe_of_metric(const char *name, size_t prefix_length)
{
	static const struct {
		const char *prefix, *pipe;
	} pipes[] = {
		{ .prefix = "cube", .pipe = "CUBE" },	  { .prefix = "vec", .pipe = "VECTOR" },
		{ .prefix = "scalar", .pipe = "SCALAR" }, { .prefix = "mte1", .pipe = "MTE1" },
		{ .prefix = "mte2", .pipe = "MTE2" },	  { .prefix = "mte3", .pipe = "MTE3" },
		{ .prefix = "fixpipe", .pipe = "FIXP" },
	};

	for (size_t i = 0; i < COUNT_OF(pipes); i++)
		if (item_is(name, prefix_length, pipes[i].prefix))
			return pipes[i].pipe;

	return NULL;
}

/* A pipe's ratio may be of the whole task, so its time is taken where there is one. */
static void take_pipe_metric(struct core *core, const char *name, double value)
{
	size_t prefix_length = strcspn(name, "_");
	const char *suffix = name + prefix_length;
	const char *pipe_name = pipe_of_metric(name, prefix_length);
	if (!pipe_name)
		return;

	if (text_equal(suffix, "_time(us)")) {
		pipe_for(core, pipe_name)->busy = value * ns_per_us;
	} else if (text_equal(suffix, "_ratio")) {
		struct pipe_use *pipe = pipe_for(core, pipe_name);
		if (isnan(pipe->busy))
			pipe->busy = value * core->duration;
	}
}

/* The metrics of one core that mean something only together. */
struct board_figures {
	double loaded_bytes, load_instructions;
	double conflict_ratio, vector_ratio;
	bool has_conflicts;
};

/* The 950 has no total, so the rate of reads stands in until there is one. */
static bool is_l2_hit_rate(const struct core *core, const char *name)
{
	if (text_equal(name, "read_hit_rate(%)"))
		return isnan(core->l2_hit_pct);

	return list_has("total_hit_rate(%) l2_cache_hit_rate(%)", name);
}

static void take_metric(struct core *core, struct board_figures *figures, const struct metric *metric)
{
	const char *name = bare_metric_name(metric);
	take_pipe_metric(core, name, metric->value);

	if (text_equal(name, "time(us)") && isnan(core->duration))
		core->duration = metric->value * ns_per_us;
	else if (text_equal(name, "total_cycles"))
		core->cycles = metric->value;
	else if (is_l2_hit_rate(core, name))
		core->l2_hit_pct = metric->value;
	else if (text_equal(name, "scalar_wait_ib_time(us)"))
		core->fetch_wait = metric->value * ns_per_us;
	else if (text_equal(name, "icache_miss_rate"))
		core->icache_miss_pct = 100 * metric->value;

	if (list_has("GM_to_UB_datas(KB) GM_to_L1_datas(KB)", name)) {
		figures->loaded_bytes += metric->value * KIB;
	} else if (text_equal(name, "mte2_instructions")) {
		figures->load_instructions = metric->value;
	} else if (text_equal(name, "vec_ratio")) {
		figures->vector_ratio = metric->value;
	} else if (text_equal(name, "vec_total_cflt_ratio")) {
		figures->conflict_ratio = metric->value;
		figures->has_conflicts = true;
	} else if (list_has("vec_stu_cflt_ratio vec_ldu_cflt_ratio vec_sfu_cflt_ratio", name)) {
		/* The 950 has no total. Its units may stall at the same time, so the largest is a lower bound. */
		figures->conflict_ratio = fmax(figures->conflict_ratio, metric->value);
		figures->has_conflicts = true;
	}
}

static void apply_board_figures(struct core *core, const struct board_figures *figures)
{
	if (figures->loaded_bytes)
		core->mean_load_bytes = figures->loaded_bytes / figures->load_instructions;
	if (isfinite(core->mean_load_bytes))
		VECTOR_PUSH(core->loads, (struct memory_load){ .bytes = core->mean_load_bytes, .weight = 1 });

	if (!figures->has_conflicts)
		return;

	/* The vector unit's time and ratio together tell what time the ratios are of. */
	const struct pipe_use *vector = busiest_pipe(core, "VECTOR", NULL);
	double whole = vector && figures->vector_ratio > 0 ? vector->busy / figures->vector_ratio : core->duration;
	core->conflict = figures->conflict_ratio * whole;
}

static void take_metrics(void *context, const struct capture *capture, const struct records *records)
{
	struct measuring *measuring = context;
	struct cores *cores = measuring->cores;
	struct text_pool *pool = measuring->selection->dataset->pool;
	size_t first_new = cores->list.count;
	struct board_figures *figures = allocate(first_new + metrics_in(records).count, sizeof(*figures));

	EACH(metric, metrics_in(records)) {
		if (!metric->sub_block || !launch_in_scope(measuring->selection, capture, metric->run))
			continue;

		struct core *core = core_for(measuring, capture, metric->run, core_of_metric(metric, pool));
		take_metric(core, &figures[core - cores->list.items], metric);
	}

	for (size_t i = first_new; i < cores->list.count; i++)
		apply_board_figures(&cores->list.items[i], &figures[i]);
	free(figures);
}

static void visit_if_present(struct measuring *measuring, struct selection *selection, enum record_kind kind,
			     records_visitor *visit)
{
	struct selection fork = selection_fork(selection);
	selection_visit(&fork, kind, visit, measuring);
	selection_join(selection, &fork);
}

void measure_cores(struct cores *cores, struct selection *selection)
{
	struct measuring measuring = { .cores = cores, .selection = selection };

	/* The tables of instructions are of the whole kernel. */
	if (!selection->scope->window)
		visit_if_present(&measuring, selection, RECORDS_INSTRUCTIONS, take_instructions);
	visit_if_present(&measuring, selection, RECORDS_PIPELINE, take_events);
	visit_if_present(&measuring, selection, RECORDS_METRICS, take_metrics);
	dictionary_free(&measuring.core_numbers);

	EACH(core, cores->list)
		if (isnan(core->duration))
			cores->untimed++;
}
