#include "demo/machine_rank.h"

#include <math.h>

#include "base/text.h"
#include "demo/writers.h"

/* These are the host's work, in ns, and shrink on a faster host. */
enum { CALL_OVERHEAD = 700, DEQUEUE_OVERHEAD = 1500, IDLE_SYNC_TIME = 4000 };

/* The device's time for an event task, in ns. */
enum { EVENT_TASK_TIME = 20 };

/* The profiler's step and the training function are the two spans that stay open for a whole step. */
enum { DEPTH_OF_STEP = 2 };

/* The compute stream's place among a rank's streams. */
enum { COMPUTE = 0 };

#define LOADER_FUNCTION "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__"
#define BACKWARD_FUNCTION "torch/autograd/graph.py(769): _engine_run_backward"

static bool is_made_on_time(const struct recipe *recipe, int64_t rank)
{
	EACH(change, recipe->changes)
		if (change->kind == CHANGE_TO_ON_TIME && change->rank == rank)
			return true;

	return false;
}

static void apply_lateness(struct machine_rank *rank, const struct lateness *late)
{
	if (text_equal(late->cause, "loader"))
		rank->loader_delay += late->delay;
	else if (text_equal(late->cause, "compute"))
		rank->device_speed /= late->slowdown;
	else
		rank->host_speed /= late->slowdown;
}

struct machine_rank machine_rank_new(const struct recipe *recipe, int64_t number)
{
	struct random seeds = { .state = (uint64_t)(recipe->seed * recipe->ranks + number) };
	struct machine_rank rank = {
		.recipe = recipe,
		.rank = number,
		.activity = allocate(1, sizeof(struct made_activity)),
		.noise = { .state = random_next(&seeds) },
		.host_speed = 1,
		.device_speed = 1,
		.thread = MADE_MAIN_THREAD,
		.streams = allocate(1 + recipe->groups.count, sizeof(struct machine_stream)),
	};

	EACH(late, recipe->late)
		if (late->rank == number && !is_made_on_time(recipe, number))
			apply_lateness(&rank, late);

	EACH(change, recipe->changes) {
		if (change->kind == CHANGE_OF_HOST)
			rank.host_speed *= change->speed;
		if (change->kind == CHANGE_OF_RANK && change->rank == number)
			rank.device_speed *= change->speed;
	}
	return rank;
}

void machine_rank_free(struct machine_rank *rank)
{
	free(rank->open_spans.items);
	free(rank->dequeue_ends.items);
	free(rank->launched.items);
	free(rank->streams);
}

/* How long work of `ns` takes this time, at that speed. It makes one draw, whatever the time and the speed. */
static int64_t time_taken(struct machine_rank *rank, int64_t ns, double speed)
{
	int64_t spread = ns * rank->recipe->noise_pct / 100;
	int64_t noisy = ns + random_between(&rank->noise, -spread, spread);
	return llround((double)noisy / speed);
}

static int64_t host_time(struct machine_rank *rank, int64_t ns)
{
	return time_taken(rank, ns, rank->host_speed);
}

static int64_t device_time(struct machine_rank *rank, const struct made_op *op)
{
	double speed = op->kind == MADE_KERNEL ? rank->device_speed : 1;

	EACH(change, rank->recipe->changes) {
		if (op->kind == MADE_KERNEL && change->kind == CHANGE_OF_TYPE && text_equal(change->type, op->type))
			speed *= change->speed;
		if (op->kind == MADE_COLLECTIVE && change->kind == CHANGE_OF_NETWORK)
			speed *= change->speed;
	}
	return time_taken(rank, op->duration, speed);
}

static void work(struct machine_rank *rank, int64_t ns)
{
	rank->now += host_time(rank, ns);
}

/* Returns the span's number. */
static size_t add_span(struct machine_rank *rank, struct made_span span)
{
	VECTOR_PUSH(rank->activity->host.spans, span);
	return rank->activity->host.spans.count - 1;
}

static struct made_span *span_at(const struct machine_rank *rank, size_t number)
{
	return &rank->activity->host.spans.items[number];
}

/* The framework calls a function. Returns the span's number. */
static size_t enter(struct machine_rank *rank, enum made_level level, const char *name)
{
	struct made_span span = { .level = level, .name = name, .start = rank->now, .thread = rank->thread };
	size_t number = add_span(rank, span);

	VECTOR_PUSH(rank->open_spans, number);
	work(rank, CALL_OVERHEAD);
	return number;
}

static void leave(struct machine_rank *rank)
{
	rank->open_spans.count--;
	struct made_span *span = span_at(rank, rank->open_spans.items[rank->open_spans.count]);

	span->end = rank->now;
	work(rank, CALL_OVERHEAD);
}

static void enter_operator(struct machine_rank *rank, const char *name)
{
	size_t number = enter(rank, MADE_OPERATOR, name);
	span_at(rank, number)->stacked = true;
}

static void stall(struct machine_rank *rank, const char *name, int64_t ns)
{
	enter(rank, made_level_of(name), name);
	work(rank, ns);
	leave(rank);
}

static int64_t last_dequeue_end(const struct machine_rank *rank)
{
	size_t count = rank->dequeue_ends.count;
	return count ? rank->dequeue_ends.items[count - 1] : 0;
}

/* When the task queue has room for one more item. */
static int64_t room_in_queue(const struct machine_rank *rank)
{
	size_t depth = (size_t)rank->recipe->machine.queue_depth;
	size_t count = rank->dequeue_ends.count;
	return depth && count >= depth ? rank->dequeue_ends.items[count - depth] : 0;
}

/* When the device has room for one more task. */
static int64_t room_on_device(const struct machine_rank *rank)
{
	size_t depth = (size_t)rank->recipe->machine.launch_depth;
	if (!depth || rank->launched.count < depth)
		return 0;

	const struct made_task *oldest =
		&rank->activity->tasks.items[rank->launched.items[rank->launched.count - depth]];
	return oldest->call.start + oldest->call.duration;
}

/* What the framework, the queue thread and CANN call the launch of each kind of task. */
static const struct launch_names {
	const char *item; /* NULL for the op's type */
	const char *api;
	enum made_level level;
} launch_names[] = {
	[TASK_OF_KERNEL] = { .api = "launch", .level = MADE_LAUNCH },
	[TASK_OF_COLLECTIVE] = { .api = "launch", .level = MADE_LAUNCH },
	[TASK_OF_COPY] = { .item = "acl_memcpy_host_to_device", .api = "aclrtMemcpyAsync", .level = MADE_ACL },
	[TASK_OF_RECORD] = { .item = "record_event", .api = "aclrtRecordEvent", .level = MADE_ACL },
	[TASK_OF_WAIT] = { .item = "wait_event", .api = "aclrtStreamWaitEvent", .level = MADE_ACL },
};

/* The queue thread takes the item that `enqueue` added, and launches it. Returns the number of the launch's span. */
static size_t dequeue(struct machine_rank *rank, struct made_span enqueue, const char *item, enum made_task_kind kind)
{
	const struct made_machine *machine = &rank->recipe->machine;
	int64_t woken = enqueue.end + host_time(rank, machine->queue_latency);
	int64_t unoccupied = last_dequeue_end(rank) + host_time(rank, DEQUEUE_OVERHEAD);
	struct made_span span = { .level = MADE_DEQUEUE, .name = item, .thread = MADE_LAUNCH_THREAD, .id = enqueue.id };
	span.start = MAX(woken, unoccupied);

	rank->connections++;
	struct made_span call = {
		.level = launch_names[kind].level,
		.name = launch_names[kind].api,
		.start = span.start + host_time(rank, DEQUEUE_OVERHEAD),
		.thread = MADE_LAUNCH_THREAD,
		.id = rank->connections,
	};
	call.end = MAX(call.start, room_on_device(rank)) + host_time(rank, machine->launch_time);

	span.end = call.end + host_time(rank, CALL_OVERHEAD);
	VECTOR_PUSH(rank->dequeue_ends, span.end);
	add_span(rank, span);
	return add_span(rank, call);
}

/* Passes a task through the queue to its stream. It has no duration yet, and is valid until the next task is added. */
static struct made_task *launch(struct machine_rank *rank, enum made_task_kind kind, const struct made_op *op,
				size_t stream)
{
	const char *item = op && op->kind != MADE_COPY ? op->type : launch_names[kind].item;
	size_t dispatch = enter(rank, MADE_OPERATOR, item);
	size_t enqueue = enter(rank, MADE_ENQUEUE, "Enqueue");

	span_at(rank, dispatch)->stacked = true;
	span_at(rank, enqueue)->id = (int64_t)rank->dequeue_ends.count + 1;
	rank->now = MAX(rank->now, room_in_queue(rank));
	leave(rank);
	leave(rank);

	size_t call = dequeue(rank, *span_at(rank, enqueue), item, kind);
	int64_t delivered = span_at(rank, call)->end + rank->recipe->machine.launch_latency;
	struct made_task task = {
		.kind = kind,
		.call = { .op = op, .step = rank->step, .start = MAX(delivered, rank->streams[stream].ready) },
		.stream = MADE_COMPUTE_STREAM + (int64_t)stream,
		.connection = span_at(rank, call)->id,
		.dispatch_span = dispatch,
		.launch_span = call,
	};

	VECTOR_PUSH(rank->launched, rank->activity->tasks.count);
	VECTOR_PUSH(rank->activity->tasks, task);
	return &rank->activity->tasks.items[rank->activity->tasks.count - 1];
}

/* A stream needs time to follow a kernel, but hardly any to follow another task. */
static void end_task(struct machine_rank *rank, struct made_task *task, int64_t end)
{
	struct machine_stream *stream = &rank->streams[task->stream - MADE_COMPUTE_STREAM];
	int64_t latency = task->kind == TASK_OF_KERNEL ? rank->recipe->machine.stream_latency : EVENT_TASK_TIME;

	task->call.duration = end - task->call.start;
	stream->done = end;
	stream->ready = end + latency;
}

/* Returns when the event happens. */
static int64_t record_event(struct machine_rank *rank, size_t stream)
{
	struct made_task *task = launch(rank, TASK_OF_RECORD, NULL, stream);
	end_task(rank, task, task->call.start + EVENT_TASK_TIME);
	return rank->streams[stream].done;
}

static void wait_for_event(struct machine_rank *rank, size_t stream, int64_t event)
{
	struct made_task *task = launch(rank, TASK_OF_WAIT, NULL, stream);
	end_task(rank, task, MAX(task->call.start + EVENT_TASK_TIME, event + rank->recipe->machine.event_latency));
}

static void join_stream(struct machine_rank *rank, size_t stream)
{
	if (rank->streams[stream].unjoined)
		wait_for_event(rank, COMPUTE, rank->streams[stream].unjoined);
	rank->streams[stream].unjoined = 0;
}

static void join_all_streams(struct machine_rank *rank)
{
	for (size_t stream = 1; stream <= rank->recipe->groups.count; stream++)
		join_stream(rank, stream);
}

/* The framework first waits for the task queue to empty, and then calls CANN itself. */
static void synchronize(struct machine_rank *rank, bool whole_device)
{
	int64_t done = rank->streams[COMPUTE].done;
	for (size_t stream = 1; whole_device && stream <= rank->recipe->groups.count; stream++)
		done = MAX(done, rank->streams[stream].done);

	rank->now = MAX(rank->now, last_dequeue_end(rank));
	work(rank, CALL_OVERHEAD);

	size_t call =
		enter(rank, MADE_ACL, whole_device ? "aclrtSynchronizeDevice" : "aclrtSynchronizeStreamWithTimeout");
	rank->connections++;
	span_at(rank, call)->id = rank->connections;

	work(rank, IDLE_SYNC_TIME);
	rank->now = MAX(rank->now, done + rank->recipe->machine.sync_latency);
	leave(rank);
}

static void leave_block(struct machine_rank *rank)
{
	if (rank->previous && rank->previous->scope)
		leave(rank);
}

static void leave_pass(struct machine_rank *rank)
{
	while (rank->open_spans.count > DEPTH_OF_STEP)
		leave(rank);
	rank->thread = MADE_MAIN_THREAD;
}

static void enter_pass(struct machine_rank *rank, const struct made_op *op)
{
	if (op->range)
		enter(rank, MADE_RANGE, op->range);

	if (op->pass == MADE_BACKWARD) {
		enter(rank, MADE_PYTHON, BACKWARD_FUNCTION);
		rank->thread = MADE_BACKWARD_THREAD;
	}
}

/* Moves the framework into the op's range, pass and block, and through the stall before it. */
static void approach(struct machine_rank *rank, const struct made_op *op)
{
	const struct made_op *previous = rank->previous;
	bool new_pass = !previous || previous->pass != op->pass || previous->range != op->range;
	bool new_block = new_pass || op->starts_block || previous->scope != op->scope;

	if (new_block)
		leave_block(rank);
	if (new_pass) {
		leave_pass(rank);
		enter_pass(rank, op);
	}
	if (new_block && op->scope)
		enter(rank, made_level_of(op->scope), op->scope);

	if (op->stall)
		stall(rank, op->stall, op->gap);
	rank->previous = op;
}

static void run_task(struct machine_rank *rank, const struct made_op *op)
{
	bool copy = op->kind == MADE_COPY;
	enter_operator(rank, copy ? "aten::copy_" : op->host);
	work(rank, op->host_time);

	struct made_task *task = launch(rank, copy ? TASK_OF_COPY : TASK_OF_KERNEL, op, COMPUTE);
	end_task(rank, task, task->call.start + device_time(rank, op));
	leave(rank);
}

static void run_item(struct machine_rank *rank, const struct made_op *op)
{
	enter_operator(rank, "aten::item");
	work(rank, op->host_time);

	enter_operator(rank, "aten::_local_scalar_dense");
	synchronize(rank, false);
	leave(rank);
	leave(rank);
}

static void run_device_sync(struct machine_rank *rank)
{
	enter(rank, MADE_PYTHON, "torch_npu/npu/utils.py(35): synchronize");
	synchronize(rank, true);
	leave(rank);
}

void machine_run(struct machine_rank *rank, const struct made_op *op)
{
	approach(rank, op);

	if (op->kind == MADE_JOIN)
		join_all_streams(rank);
	else if (op->kind == MADE_STREAM_SYNC)
		run_item(rank, op);
	else if (op->kind == MADE_DEVICE_SYNC)
		run_device_sync(rank);
	else
		run_task(rank, op);
}

static size_t stream_of(const struct machine_rank *rank, const struct made_op *collective)
{
	return 1 + (size_t)(collective->group - rank->recipe->groups.items);
}

void machine_start_collective(struct machine_rank *rank, const struct made_op *op)
{
	size_t stream = stream_of(rank, op);
	approach(rank, op);
	enter_operator(rank, "c10d::collective");
	work(rank, op->host_time);

	/* The data is ready once the compute stream has done all that it was given so far. */
	wait_for_event(rank, stream, record_event(rank, COMPUTE));

	struct made_task *task = launch(rank, TASK_OF_COLLECTIVE, op, stream);
	task->call.transit = device_time(rank, op);
	task->call.sequence = rank->streams[stream].collectives;
	rank->streams[stream].collectives++;
}

void machine_end_collective(struct machine_rank *rank, const struct made_op *op, int64_t end)
{
	size_t stream = stream_of(rank, op);
	size_t collective = rank->launched.items[rank->launched.count - 1];
	end_task(rank, &rank->activity->tasks.items[collective], end);

	rank->streams[stream].unjoined = record_event(rank, stream);
	if (!op->hidden)
		join_stream(rank, stream);
	leave(rank);
}

void machine_start_step(struct machine_rank *rank, int64_t step)
{
	rank->step = step;
	rank->previous = NULL;

	size_t span = enter(rank, MADE_STEP, NULL);
	span_at(rank, span)->step = step;
	enter(rank, MADE_PYTHON, MADE_STEP_FUNCTION);

	/* Every rank makes this call if any is late in it, so that putting a rank on time leaves its program as it is.
	 */
	EACH(late, rank->recipe->late) {
		if (text_equal(late->cause, "loader")) {
			stall(rank, LOADER_FUNCTION, rank->loader_delay);
			break;
		}
	}
}

void machine_end_step(struct machine_rank *rank)
{
	leave_pass(rank);
	join_all_streams(rank);

	while (rank->open_spans.count > 0)
		leave(rank);
}

void machine_stop(struct machine_rank *rank)
{
	int64_t done = MAX(rank->now, rank->streams[COMPUTE].done);
	rank->activity->length = done;
	run_device_sync(rank);
}
