#include "demo/simulate.h"

#include "base/intervals.h"
#include "base/number.h"
#include "base/random.h"
#include "base/text.h"

struct simulation {
	const struct recipe *recipe;
	struct made_rank *ranks;
	struct random random; /* a seed gives the same job only while the draws keep their order */
	int64_t step;

	int64_t *now; /* the time that each rank has reached, on one true clock */
	int64_t *sequences; /* the number of collectives so far, for each of the recipe's groups */
	int64_t *free_at; /* when each communicator's last call ends, by group and first rank */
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

/* A late rank loses its time in the kernel just before a collective. */
static void run_kernel(struct simulation *simulation, const struct made_op *op, int64_t rank, bool before_collective)
{
	if (op->ranks && !number_list_has(op->ranks, rank))
		return;

	struct made_call call = { .op = op, .step = simulation->step };
	call.idle = noisy(simulation, op->gap);
	call.duration = noisy(simulation, op->duration);

	if (before_collective) {
		int64_t host_delay = lateness_of(simulation->recipe, rank, "host");
		call.idle += host_delay;
		call.held_up = host_delay > 0;
		call.duration += lateness_of(simulation->recipe, rank, "compute");
	}

	call.start = simulation->now[rank] + call.idle;
	simulation->now[rank] = call.start + call.duration;
	VECTOR_PUSH(simulation->ranks[rank].calls, call);
}

/* Runs it on the communicator whose first rank is `first`. */
static void run_collective(struct simulation *simulation, const struct made_op *op, int64_t first, int64_t sequence)
{
	const struct recipe *recipe = simulation->recipe;
	const struct made_group *group = op->group;
	int64_t *now = simulation->now;
	int64_t *free_at = &simulation->free_at[(group - recipe->groups.items) * recipe->ranks + first];

	/* A communicator's calls run one after another. Each waits for its last rank, and for its slowest link. */
	int64_t last = first;
	int64_t link_delay = 0;
	for (int64_t place = 0; place < group->size; place++) {
		int64_t rank = group_member(group, first, place);
		now[rank] = MAX(now[rank], *free_at);
		if (now[rank] > now[last])
			last = rank;
		link_delay = MAX(link_delay, lateness_of(recipe, rank, "link"));
	}

	int64_t last_arrival = now[last];
	int64_t transit = noisy(simulation, op->duration);
	int64_t end = last_arrival + transit + link_delay;
	*free_at = end;

	for (int64_t place = 0; place < group->size; place++) {
		int64_t rank = group_member(group, first, place);
		struct made_call call = {
			.op = op,
			.step = simulation->step,
			.start = now[rank],
			.duration = end - now[rank],
			.sequence = sequence,
			.transit = transit + lateness_of(recipe, rank, "link"),
			.wait = last_arrival - now[rank],
			.awaited = last,
		};

		VECTOR_PUSH(simulation->ranks[rank].calls, call);
		if (!op->hidden)
			now[rank] = end;
	}
}

static void run_on_all_communicators(struct simulation *simulation, const struct made_op *op)
{
	const struct recipe *recipe = simulation->recipe;
	int64_t *sequence = &simulation->sequences[op->group - recipe->groups.items];

	for (int64_t rank = 0; rank < recipe->ranks; rank++)
		if (group_place(op->group, rank) == 0)
			run_collective(simulation, op, rank, *sequence);
	*sequence += 1;
}

static void run_step(struct simulation *simulation)
{
	const struct recipe *recipe = simulation->recipe;

	for (size_t i = 0; i < recipe->ops.count; i++) {
		const struct made_op *op = &recipe->ops.items[i];
		if (op->steps && !number_list_has(op->steps, simulation->step))
			continue;

		if (op->group) {
			run_on_all_communicators(simulation, op);
			continue;
		}

		bool before_collective = i + 1 < recipe->ops.count && recipe->ops.items[i + 1].group;
		for (int64_t rank = 0; rank < recipe->ranks; rank++)
			run_kernel(simulation, op, rank, before_collective);
	}
}

/* Moves the rank's calls from the true clock to that of its host. */
static void skew_clock(struct simulation *simulation, struct made_rank *rank)
{
	int64_t offset = MADE_EPOCH + random_between(&simulation->random, 0, simulation->recipe->clock_skew);
	EACH(call, rank->calls)
		call->start += offset;
}

struct made_rank *simulate(const struct recipe *recipe)
{
	size_t rank_count = (size_t)recipe->ranks;
	struct made_rank *ranks = allocate(rank_count, sizeof(*ranks));
	for (int64_t rank = 0; rank < recipe->ranks; rank++)
		ranks[rank] = (struct made_rank){ .recipe = recipe, .rank = rank };

	struct simulation simulation = {
		.recipe = recipe,
		.ranks = ranks,
		.random = { .state = (uint64_t)recipe->seed },
		.now = allocate(rank_count, sizeof(int64_t)),
		.sequences = allocate(recipe->groups.count, sizeof(int64_t)),
		.free_at = allocate(recipe->groups.count * rank_count, sizeof(int64_t)),
	};

	for (int64_t i = 0; i < recipe->steps; i++) {
		simulation.step = recipe->first_step + i;
		run_step(&simulation);
	}
	for (int64_t rank = 0; rank < recipe->ranks; rank++)
		skew_clock(&simulation, &ranks[rank]);

	free(simulation.now);
	free(simulation.sequences);
	free(simulation.free_at);
	return ranks;
}

size_t made_step_end(const struct made_rank *rank, size_t first)
{
	size_t end = first + 1;
	while (end < rank->calls.count && rank->calls.items[end].step == rank->calls.items[first].step)
		end++;
	return end;
}

struct step made_step(const struct made_rank *rank, size_t first)
{
	const struct made_call *calls = rank->calls.items;
	size_t end = made_step_end(rank, first);
	struct intervals busy = { 0 };
	struct intervals communication = { 0 };
	int64_t computing = 0;

	for (size_t i = first; i < end; i++) {
		const struct made_call *call = &calls[i];
		intervals_add(&busy, call->start, call->start + call->duration);
		if (call->op->group)
			intervals_add(&communication, call->start, call->start + call->duration);
		else
			computing += call->duration;
	}

	/* A step lasts until the next one starts. */
	int64_t finish = intervals_end(&busy);
	if (end < rank->calls.count)
		finish = MAX(finish, calls[end].start);

	int64_t exposed = busy.length - computing;
	struct step step = {
		.id = calls[first].step,
		.parts[PART_COMPUTING] = computing,
		.parts[PART_COMMUNICATION] = exposed,
		.parts[PART_FREE] = finish - calls[first].start - busy.length,
		.overlapped = communication.length - exposed,
		.preparing = calls[first].idle,
	};

	free(busy.list.items);
	free(communication.list.items);
	return step;
}
