#include "records/streams.h"

#include "base/ascii.h"
#include "base/text.h"

/* A type or a name tells its kind by how it starts. */
static const struct {
	const char *start;
	enum stream_task_kind kind;
} kinds[] = {
	{ .start = "EVENT_RECORD", .kind = TASK_EVENT_RECORD },
	{ .start = "EVENT_WAIT", .kind = TASK_EVENT_WAIT },
	{ .start = "MEMCPY", .kind = TASK_COPY },
	{ .start = "PCIE_DMA", .kind = TASK_COPY },
	{ .start = "PROFILING_", .kind = TASK_IGNORED },
	{ .start = "PLACE_HOLDER", .kind = TASK_IGNORED },
	{ .start = "Notify", .kind = TASK_SUBTASK },
	{ .start = "NOTIFY_", .kind = TASK_SUBTASK },
	{ .start = "Write Value", .kind = TASK_SUBTASK },
	{ .start = "SDMA", .kind = TASK_SUBTASK },
	{ .start = "RDMA", .kind = TASK_SUBTASK },
};

static enum stream_task_kind kind_named(const char *text)
{
	for (size_t i = 0; text && i < COUNT_OF(kinds); i++)
		if (*text == *kinds[i].start && starts_with(text, kinds[i].start))
			return kinds[i].kind;

	return TASK_WORK;
}

/* A trace names a copy or an event by its name, whatever hardware queue its type is. */
enum stream_task_kind stream_task_kind_of(const char *type, const char *name)
{
	enum stream_task_kind kind = kind_named(name);
	return kind == TASK_WORK ? kind_named(type) : kind;
}

bool is_notify_wait(const char *type)
{
	return text_equal(type, "Notify Wait") || (type && ascii_casecmp(type, "Notify_Wait") == 0);
}

static bool has_possible_times(int64_t start, int64_t duration)
{
	return possible_instant(start) != NONE && duration >= 0 && duration < CAPTURE_TIME_LIMIT;
}

void add_stream_task(struct records *records, struct stream_task task)
{
	if (task.kind == TASK_IGNORED || !has_possible_times(task.start, task.duration))
		return;

	/* A call has hundreds of sub-tasks, and its first on a stream is enough. */
	stream_tasks_vector *tasks = writable_stream_tasks(records);
	if (task.kind == TASK_SUBTASK && tasks->count) {
		const struct stream_task *last = &tasks->items[tasks->count - 1];
		bool same_call = last->kind == TASK_SUBTASK && last->connection == task.connection;
		if (same_call && last->stream == task.stream && last->start <= task.start)
			return;
	}

	VECTOR_PUSH(*tasks, task);
}

void add_peer_wait(struct records *records, struct peer_wait wait)
{
	if (has_possible_times(wait.start, wait.duration))
		VECTOR_PUSH(*writable_peer_waits(records), wait);
}

uint32_t connection_id(int64_t id)
{
	return id >= 0 && id < NO_CONNECTION ? (uint32_t)id : NO_CONNECTION;
}
