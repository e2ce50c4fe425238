#include "demo/machine.h"

#include "demo/machine_rank.h"
#include "demo/program.h"
#include "demo/writers.h"

/*
 * A rank's times depend only on what it did before and on its peers' arrivals. So each rank is run up to its next
 * collective, and goes on when all the members have reached it. This pause is the model's, and costs the rank no time.
 */
struct progress {
	struct machine_rank rank;
	struct made_program program; /* of the current step */
	size_t next; /* the number of its next instruction */
	int64_t steps_started;
	struct made_instruction paused_at; /* its op is NULL unless the rank is in a collective */
	bool done;
};

/* The ranks that take part in one collective. */
struct members {
	VECTOR(struct progress *) list;
};

static void start_next_step(struct progress *progress)
{
	struct machine_rank *rank = &progress->rank;
	const struct recipe *recipe = rank->recipe;
	if (progress->steps_started > 0)
		machine_end_step(rank);

	if (progress->steps_started >= recipe->steps) {
		machine_stop(rank);
		progress->done = true;
		return;
	}

	int64_t step = recipe->first_step + progress->steps_started;
	free(progress->program.instructions.items);
	progress->program = made_program_of(recipe, rank->rank, step);
	progress->next = 0;
	progress->steps_started++;
	machine_start_step(rank, step);
}

static void run_to_next_collective(struct progress *progress)
{
	while (!progress->done && !progress->paused_at.op) {
		if (progress->next == progress->program.instructions.count) {
			start_next_step(progress);
			continue;
		}

		struct made_instruction instruction = progress->program.instructions.items[progress->next];
		progress->next++;
		if (instruction.op->group) {
			machine_start_collective(&progress->rank, instruction.op);
			progress->paused_at = instruction;
		} else {
			machine_run(&progress->rank, instruction.op);
		}
	}
}

/* Lists the members of the collective that the rank is paused at. False unless all of them have reached it. */
static bool gather_members(struct members *members, struct progress *all, int64_t rank)
{
	struct made_instruction call = all[rank].paused_at;
	members->list.count = 0;

	if (call.neighbour != NONE) {
		VECTOR_PUSH(members->list, &all[MIN(rank, call.neighbour)]);
		VECTOR_PUSH(members->list, &all[MAX(rank, call.neighbour)]);

		struct made_instruction answer = all[call.neighbour].paused_at;
		return answer.op && answer.neighbour == rank;
	}

	for (int64_t place = 0; place < call.op->group->size; place++) {
		struct progress *member = &all[group_member(call.op->group, rank, place)];
		if (member->paused_at.op != call.op)
			return false;
		VECTOR_PUSH(members->list, member);
	}
	return true;
}

/* The collective that the member is paused at. */
static struct made_task *collective_of(const struct progress *member)
{
	const struct machine_rank *rank = &member->rank;
	return &rank->activity->tasks.items[rank->launched.items[rank->launched.count - 1]];
}

/* The member waits for each of its peers on a plane of that peer's, and then sends to the next one. */
static void add_parts(struct progress *member, const struct members *members, size_t position)
{
	const struct made_task collective = *collective_of(member);
	const struct made_group *group = collective.call.op->group;
	struct made_task part = collective;

	part.kind = TASK_OF_NOTIFY_WAIT;
	EACH(peer, members->list) {
		if (*peer == member)
			continue;

		part.peer = group_place(group, (*peer)->rank.rank);
		part.plane = part.peer;
		part.call.duration = MAX(collective_of(*peer)->call.start - collective.call.start, 0);
		VECTOR_PUSH(member->rank.activity->tasks, part);
	}

	const struct progress *receiver = members->list.items[(position + 1) % members->list.count];
	part.kind = TASK_OF_TRANSFER;
	part.peer = group_place(group, receiver->rank.rank);
	part.plane = group_place(group, member->rank.rank);
	part.call.start = collective.call.start + collective.call.wait;
	part.call.duration = collective.call.transit;
	VECTOR_PUSH(member->rank.activity->tasks, part);
}

/* The transfer starts when the last member arrives, and takes the time that the first member drew for it. */
static void complete_collective(const struct members *members)
{
	if (members->list.count == 0)
		return;

	const struct progress *last = members->list.items[0];
	int64_t transit = collective_of(last)->call.transit;
	EACH(member, members->list)
		if (collective_of(*member)->call.start > collective_of(last)->call.start)
			last = *member;

	int64_t last_arrival = collective_of(last)->call.start;
	for (size_t i = 0; i < members->list.count; i++) {
		struct made_call *call = &collective_of(members->list.items[i])->call;
		call->transit = transit;
		call->wait = last_arrival - call->start;
		call->awaited = last->rank.rank;
		add_parts(members->list.items[i], members, i);
	}

	EACH(member, members->list) {
		machine_end_collective(&(*member)->rank, (*member)->paused_at.op, last_arrival + transit);
		(*member)->paused_at.op = NULL;
	}
}

/* False if the ranks deadlock. */
static bool run_all(struct progress *all, int64_t ranks)
{
	struct members members = { 0 };
	bool moved = true;

	while (moved) {
		moved = false;
		for (int64_t rank = 0; rank < ranks; rank++)
			run_to_next_collective(&all[rank]);

		for (int64_t rank = 0; rank < ranks; rank++) {
			if (all[rank].paused_at.op && gather_members(&members, all, rank)) {
				complete_collective(&members);
				moved = true;
			}
		}
	}
	free(members.list.items);

	for (int64_t rank = 0; rank < ranks; rank++)
		if (!all[rank].done)
			return false;
	return true;
}

/* Moves the rank's times from the true clock to that of its host. */
static void set_clock(const struct made_rank *rank)
{
	const struct recipe *recipe = rank->recipe;
	int64_t host = rank->rank / recipe->machine.ranks_per_clock;
	struct random random = { .state = ~(uint64_t)(recipe->seed * recipe->ranks + host) };
	int64_t offset = MADE_EPOCH + random_between(&random, 0, recipe->clock_skew);

	EACH(task, rank->activity->tasks)
		task->call.start += offset;

	EACH(span, rank->activity->host.spans) {
		span->start += offset;
		span->end += offset;
	}
}

/* The spans can point to the tasks only once no more tasks are added. */
static void link_spans(struct made_activity *activity)
{
	EACH(task, activity->tasks) {
		if (made_task_has_flows(task)) {
			activity->host.spans.items[task->dispatch_span].call = &task->call;
			activity->host.spans.items[task->dispatch_span].id = task->connection;
			activity->host.spans.items[task->launch_span].call = &task->call;
		}
	}
}

static int by_step_and_start(const void *left, const void *right)
{
	const struct made_call *a = left;
	const struct made_call *b = right;

	if (a->step != b->step)
		return a->step < b->step ? -1 : 1;
	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->op > b->op) - (a->op < b->op);
}

/* The tables have only the kernels and the collectives. */
static void list_calls(struct made_rank *rank)
{
	EACH(task, rank->activity->tasks)
		if (task->kind == TASK_OF_KERNEL || task->kind == TASK_OF_COLLECTIVE)
			VECTOR_PUSH(rank->calls, task->call);
	if (rank->calls.count == 0)
		return;

	qsort(rank->calls.items, rank->calls.count, sizeof(struct made_call), by_step_and_start);

	int64_t busy_until = rank->activity->host.spans.items[0].start;
	EACH(call, rank->calls) {
		call->idle = MAX(call->start - busy_until, 0);
		busy_until = MAX(busy_until, call->start + call->duration);
	}
}

static struct made_rank rank_as_profiled(const struct machine_rank *ran)
{
	struct made_rank rank = { .recipe = ran->recipe, .rank = ran->rank, .activity = ran->activity };

	set_clock(&rank);
	link_spans(rank.activity);
	list_calls(&rank);
	return rank;
}

struct made_rank *run_on_machine(const struct recipe *recipe)
{
	size_t count = (size_t)recipe->ranks;
	struct progress *all = allocate(count, sizeof(*all));
	for (int64_t rank = 0; rank < recipe->ranks; rank++)
		all[rank].rank = machine_rank_new(recipe, rank);

	struct made_rank *ranks = run_all(all, recipe->ranks) ? allocate(count, sizeof(*ranks)) : NULL;
	for (size_t i = 0; i < count; i++) {
		if (ranks)
			ranks[i] = rank_as_profiled(&all[i].rank);
		else
			made_activity_free(all[i].rank.activity);

		machine_rank_free(&all[i].rank);
		free(all[i].program.instructions.items);
	}

	free(all);
	return ranks;
}

void made_activity_free(struct made_activity *activity)
{
	if (!activity)
		return;

	free(activity->host.spans.items);
	free(activity->tasks.items);
	free(activity);
}

static const struct task_words {
	const char *name, *type;
} task_words[] = {
	[TASK_OF_COPY] = { .name = "MEMCPY_ASYNC", .type = "PCIE_DMA_SQE" },
	[TASK_OF_RECORD] = { .name = "EVENT_RECORD", .type = "EVENT_RECORD_SQE" },
	[TASK_OF_WAIT] = { .name = "EVENT_WAIT", .type = "EVENT_WAIT_SQE" },
	[TASK_OF_NOTIFY_WAIT] = { .name = "Notify Wait", .type = "Notify Wait" },
	[TASK_OF_TRANSFER] = { .name = "SDMA", .type = "SDMA" },
};

const char *made_task_name(struct buffer *scratch, const struct made_rank *rank, const struct made_task *task)
{
	const char *name = task_words[task->kind].name;
	return name ? name : made_call_name(scratch, rank, &task->call);
}

const char *made_task_type(const struct made_task *task)
{
	const char *type = task_words[task->kind].type;
	return type ? type : task->call.op->core;
}
