#include "demo/simulate.h"

#include "base/intervals.h"
#include "base/number.h"
#include "base/random.h"
#include "base/text.h"

/* 2026-01-01, in ns. */
#define EPOCH INT64_C(1767225600000000000)

struct simulation {
	const struct recipe *recipe;
	struct made_rank *ranks;
	struct random random;
	int64_t *now; /* of each rank, on one true clock */
	int64_t *sequences; /* of each kind of group */
	int64_t *free_at; /* by kind of group and first member */
	int64_t step;
};

static int64_t lateness_of(const struct recipe *recipe, int64_t rank, const char *cause)
{
	EACH(late, recipe->late)
		if (late->rank == rank && text_equal(late->cause, cause))
			return late->delay;
	return 0;
}

static int64_t noisy(struct simulation *simulation, int64_t ns)
{
	int64_t spread = ns * simulation->recipe->noise_pct / 100;
	return ns + random_between(&simulation->random, -spread, spread);
}

static void run_kernel(struct simulation *simulation, const struct made_op *op, int64_t rank, bool before_collective)
{
	if (op->ranks && !number_list_has(op->ranks, rank))
		return;
	int64_t host_delay = before_collective ? lateness_of(simulation->recipe, rank, "host") : 0;
	struct made_call call = { op, simulation->step, .idle = noisy(simulation, op->gap) + host_delay,
				  .held_up = host_delay > 0 };
	call.start = simulation->now[rank] + call.idle;
	call.duration = noisy(simulation, op->duration) +
			(before_collective ? lateness_of(simulation->recipe, rank, "compute") : 0);
	simulation->now[rank] = call.start + call.duration;
	VECTOR_PUSH(simulation->ranks[rank].calls, call);
}

/* A group's calls run one after another. */
static int64_t *group_free_at(const struct simulation *simulation, const struct made_group *group, int64_t first)
{
	return &simulation->free_at[(group - simulation->recipe->groups.items) * simulation->recipe->ranks + first];
}

static void run_collective(struct simulation *simulation, const struct made_op *op, int64_t first, int64_t sequence)
{
	const struct made_group *group = op->group;
	int64_t *now = simulation->now, *free_at = group_free_at(simulation, group, first), last = first, slowness = 0;
	for (int64_t place = 0; place < group->size; place++) {
		int64_t rank = group_member(group, first, place);
		now[rank] = MAX(now[rank], *free_at);
		last = now[rank] > now[last] ? rank : last;
		slowness = MAX(slowness, lateness_of(simulation->recipe, rank, "link"));
	}
	int64_t transit = noisy(simulation, op->duration), all_there = now[last], end = all_there + transit + slowness;
	for (int64_t place = 0; place < group->size; place++) {
		int64_t rank = group_member(group, first, place);
		VECTOR_PUSH(simulation->ranks[rank].calls,
			    (struct made_call){ op, simulation->step, now[rank], end - now[rank], .sequence = sequence,
						.transit = transit + lateness_of(simulation->recipe, rank, "link"),
						.wait = all_there - now[rank], .awaited = last });
		now[rank] = op->hidden ? now[rank] : end;
	}
	*free_at = end;
}

static void run_step(struct simulation *simulation)
{
	const struct recipe *recipe = simulation->recipe;
	EACH(op, recipe->ops) {
		if (op->steps && !number_list_has(op->steps, simulation->step))
			continue;
		bool before_collective = op + 1 < recipe->ops.items + recipe->ops.count && op[1].group;
		int64_t sequence = op->group ? simulation->sequences[op->group - recipe->groups.items]++ : 0;
		for (int64_t rank = 0; rank < recipe->ranks; rank++)
			if (!op->group)
				run_kernel(simulation, op, rank, before_collective);
			else if (group_place(op->group, rank) == 0)
				run_collective(simulation, op, rank, sequence);
	}
}

struct made_rank *simulate(const struct recipe *recipe)
{
	size_t count = (size_t)recipe->ranks;
	struct simulation simulation = { recipe,
					 allocate(count, sizeof(struct made_rank)),
					 { (uint64_t)recipe->seed },
					 allocate(count, sizeof(int64_t)),
					 allocate(recipe->groups.count, sizeof(int64_t)),
					 allocate(recipe->groups.count * count, sizeof(int64_t)) };
	for (simulation.step = recipe->first_step; simulation.step < recipe->first_step + recipe->steps;
	     simulation.step++)
		run_step(&simulation);
	for (int64_t rank = 0; rank < recipe->ranks; rank++) {
		int64_t clock = EPOCH + random_between(&simulation.random, 0, recipe->clock_skew);
		simulation.ranks[rank].recipe = recipe;
		simulation.ranks[rank].rank = rank;
		EACH(call, simulation.ranks[rank].calls)
			call->start += clock;
	}
	free(simulation.now);
	free(simulation.sequences);
	free(simulation.free_at);
	return simulation.ranks;
}

struct step made_step(const struct made_rank *rank, size_t *next)
{
	const struct made_call *first = &rank->calls.items[*next], *call = first,
			       *end = rank->calls.items + rank->calls.count;
	struct intervals busy = { 0 }, communication = { 0 };
	int64_t computing = 0;
	for (; call < end && call->step == first->step; call++) {
		intervals_add(&busy, call->start, call->start + call->duration);
		if (call->op->group)
			intervals_add(&communication, call->start, call->start + call->duration);
		else
			computing += call->duration;
	}
	int64_t finish = intervals_end(&busy), exposed = busy.length - computing;
	finish = call < end ? MAX(finish, call->start) : finish;
	*next = (size_t)(call - rank->calls.items);
	free(busy.list.items);
	free(communication.list.items);
	return (struct step){ first->step, .parts = { computing, exposed, finish - first->start - busy.length },
			      .overlapped = communication.length - exposed, .preparing = first->idle };
}
