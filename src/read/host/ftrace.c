/* Reads scheduler and interrupt events, and adds them up by thread and by interrupt. */
#include <string.h>

#include "base/buffer.h"
#include "base/dictionary.h"
#include "base/text.h"
#include "read/host/ftrace_line.h"
#include "read/host/spells.h"
#include "read/readers.h"
#include "read/syntax/characters.h"
#include "read/syntax/lines.h"
#include "records/cpu.h"

/* The longest trace whose times are added up, in ns. It is nearly five hours. */
#define TRACE_TIME_LIMIT ((int64_t)1 << 44)

struct thread {
	struct thread_total total;
	int64_t runnable_since; /* NONE unless it is waiting for a CPU */
	int64_t last_cpu;
	enum thread_state state;
	int64_t state_since; /* NONE until an event has shown its state */
	int64_t cpu_changes; /* these stand in for migrations in a trace that records none */
};

/* An interrupt handler that has been entered. */
struct handler {
	const char *name; /* NULL if none is running */
	int64_t since;
	int64_t nested; /* the time that hard interrupts have taken from it */
};

struct cpu {
	int64_t thread, since; /* what runs there, once a switch has shown it */
	struct handler hard, soft;
};

struct ftrace_reader {
	struct reading *reading;
	struct dictionary thread_ids, cpu_ids, interrupt_ids;
	VECTOR(struct thread) threads;
	VECTOR(struct cpu) cpus;
	VECTOR(struct interrupt_total) interrupts;
	int64_t first, last; /* the times of the earliest and latest events */
	int64_t lost; /* how many events the kernel dropped */
	bool has_migrations;
};

/* The address lasts until another thread is added. */
static struct thread *thread_for(struct ftrace_reader *reader, int64_t id)
{
	struct thread fresh = {
		.total = { .path = reader->reading->path, .id = id },
		.runnable_since = NONE,
		.last_cpu = NONE,
		.state_since = NONE,
	};

	size_t number = NUMBER_FOR(&reader->thread_ids, &id, sizeof(id), reader->threads, fresh);
	return &reader->threads.items[number];
}

/* A thread keeps the latest name that an event gave it. */
static struct thread *named_thread(struct ftrace_reader *reader, const struct ftrace_task *task)
{
	struct thread *thread = thread_for(reader, task->id);
	if (!thread->total.name || !item_is(task->name, task->name_length, thread->total.name))
		thread->total.name = intern_bytes(reader->reading->pool, task->name, task->name_length);

	return thread;
}

static struct cpu *cpu_for(struct ftrace_reader *reader, int64_t id)
{
	size_t number = NUMBER_FOR(&reader->cpu_ids, &id, sizeof(id), reader->cpus, (struct cpu){ .thread = NONE });
	return &reader->cpus.items[number];
}

/* Returns 0 if the events are out of order, or too far apart to add up. */
static int64_t elapsed(const struct ftrace_reader *reader, int64_t start, int64_t now)
{
	int64_t length = time_between(start, now);
	if (length >= TRACE_TIME_LIMIT || reader->last - reader->first >= TRACE_TIME_LIMIT)
		return 0;

	return MAX(length, 0);
}

static void change_state(struct ftrace_reader *reader, struct thread *thread, enum thread_state state, int64_t now)
{
	struct thread_spell spell = {
		.thread = thread->total.id,
		.start = thread->state_since,
		.end = now,
		.state = thread->state,
	};
	if (spell.thread != 0)
		add_spell(reader->reading->records, spell);

	thread->state = state;
	thread->state_since = now;
}

static bool is_runnable(const char *state)
{
	/* Raw reports give the state as a number, in which the bits above the lowest eight mean preempted. */
	enum { SLEEPING_BITS = 0xff };
	if (is_decimal_digit(*state))
		return (strtoll(state, NULL, 10) & SLEEPING_BITS) == 0;

	return *state == 'R';
}

static void switch_out(struct ftrace_reader *reader, const struct ftrace_line *line, const struct cpu *cpu,
		       const struct ftrace_task *task)
{
	struct thread *thread = named_thread(reader, task);
	if (cpu->thread == task->id)
		thread->total.run += elapsed(reader, cpu->since, line->time);
	thread->total.switches++;
	thread->last_cpu = line->cpu;
	change_state(reader, thread, is_runnable(task->state) ? THREAD_QUEUES : THREAD_SLEEPS, line->time);

	if (is_runnable(task->state)) {
		thread->total.preemptions++;
		thread->runnable_since = line->time;
	} else {
		thread->runnable_since = NONE;
	}
}

static void switch_in(struct ftrace_reader *reader, const struct ftrace_line *line, struct cpu *cpu,
		      const struct ftrace_task *task)
{
	struct thread *thread = named_thread(reader, task);
	int64_t queued = elapsed(reader, thread->runnable_since, line->time);
	thread->total.queued += queued;
	thread->total.longest_queued = MAX(thread->total.longest_queued, queued);
	thread->runnable_since = NONE;
	change_state(reader, thread, THREAD_RUNS, line->time);

	if (thread->last_cpu != NONE && thread->last_cpu != line->cpu)
		thread->cpu_changes++;

	cpu->thread = task->id;
	cpu->since = line->time;
}

static bool take_switch(struct ftrace_reader *reader, const struct ftrace_line *line)
{
	struct ftrace_task from, to;
	if (!ftrace_switch_parse(&from, &to, line->fields))
		return false;

	struct cpu *cpu = cpu_for(reader, line->cpu);
	switch_out(reader, line, cpu, &from);
	switch_in(reader, line, cpu, &to);
	return true;
}

static bool take_wakeup(struct ftrace_reader *reader, const struct ftrace_line *line)
{
	struct ftrace_task task;
	if (!ftrace_task_parse(&task, line->fields))
		return false;

	struct thread *thread = named_thread(reader, &task);
	if (thread->runnable_since == NONE)
		thread->runnable_since = line->time;
	if (thread->state == THREAD_SLEEPS || thread->state_since == NONE)
		change_state(reader, thread, THREAD_QUEUES, line->time);
	return true;
}

static bool take_migration(struct ftrace_reader *reader, const struct ftrace_line *line)
{
	struct ftrace_task task;
	if (!ftrace_task_parse(&task, line->fields))
		return false;

	named_thread(reader, &task)->total.migrations++;
	reader->has_migrations = true;
	return true;
}

/* What follows the key, or all the fields if they lack it. */
static const char *after_key(const char *fields, const char *key)
{
	const char *found = strstr(fields, key);
	return found ? found + strlen(key) : fields;
}

static bool take_hard_entry(struct ftrace_reader *reader, const struct ftrace_line *line)
{
	const char *name = intern(reader->reading->pool, after_key(line->fields, "name="));
	cpu_for(reader, line->cpu)->hard = (struct handler){ .name = name, .since = line->time };
	return true;
}

static bool take_soft_entry(struct ftrace_reader *reader, const struct ftrace_line *line)
{
	const char *action = after_key(line->fields, "action=");
	const char *name = intern_bytes(reader->reading->pool, action, strcspn(action, "]"));
	cpu_for(reader, line->cpu)->soft = (struct handler){ .name = name, .since = line->time };
	return true;
}

static struct interrupt_total *interrupt_for(struct ftrace_reader *reader, const char *name, bool soft, int64_t cpu)
{
	int64_t key[] = { (intptr_t)name, soft, cpu };
	struct interrupt_total fresh = { .path = reader->reading->path, .name = name, .soft = soft, .cpu = cpu };

	size_t number = NUMBER_FOR(&reader->interrupt_ids, key, sizeof(key), reader->interrupts, fresh);
	return &reader->interrupts.items[number];
}

static bool take_exit(struct ftrace_reader *reader, const struct ftrace_line *line)
{
	bool soft = starts_with(line->event, "softirq");
	struct cpu *cpu = cpu_for(reader, line->cpu);
	struct handler *handler = soft ? &cpu->soft : &cpu->hard;
	if (!handler->name)
		return true;

	int64_t length = elapsed(reader, handler->since, line->time) - handler->nested;
	length = MAX(length, 0);
	if (!soft)
		cpu->soft.nested += length;
	thread_for(reader, line->thread)->total.interrupted += length;

	struct interrupt_total *total = interrupt_for(reader, handler->name, soft, line->cpu);
	total->count++;
	total->total += length;
	total->longest = MAX(total->longest, length);

	handler->name = NULL;
	return true;
}

/* The events lost, by "# entries-in-buffer/entries-written: 9/12", or by "CPU:1 [3 EVENTS DROPPED]" and its like. */
static int64_t events_lost_in(const char *text)
{
	static const char label[] = "entries-written:";
	const char *counts = strstr(text, label);
	if (counts) {
		char *end;
		int64_t kept = small_id(strtoll(counts + strlen(label), &end, 10));
		if (*end != '/')
			return 0;

		int64_t written = small_id(strtoll(end + 1, NULL, 10));
		return MAX(written - kept, 0);
	}

	const char *bracket = starts_with(text, "CPU:") ? strchr(text, '[') : NULL;
	if (!bracket || !strstr(bracket, "EVENTS"))
		return 0;

	int64_t dropped = small_id(strtoll(bracket + strcspn(bracket, DIGITS), NULL, 10));
	return MAX(dropped, 1);
}

static const struct {
	const char *events;
	bool (*take)(struct ftrace_reader *reader, const struct ftrace_line *line); /* false if its fields are bad */
} event_kinds[] = {
	{ .events = "sched_switch", .take = take_switch },
	{ .events = "sched_wakeup sched_waking sched_wakeup_new", .take = take_wakeup },
	{ .events = "sched_migrate_task", .take = take_migration },
	{ .events = "irq_handler_entry", .take = take_hard_entry },
	{ .events = "softirq_entry", .take = take_soft_entry },
	{ .events = "irq_handler_exit softirq_exit", .take = take_exit },
};

static bool take_line_of_trace(void *context, char *text, int64_t number)
{
	struct ftrace_reader *reader = context;
	struct ftrace_line line;
	if (!ftrace_line_parse(&line, text) || possible_instant(line.time) == NONE) {
		reader->lost += events_lost_in(text);
		return true;
	}

	if (reader->first == NONE || line.time < reader->first)
		reader->first = line.time;
	reader->last = MAX(reader->last, line.time);

	for (size_t i = 0; i < COUNT_OF(event_kinds); i++) {
		if (!list_has(event_kinds[i].events, line.event))
			continue;

		if (!event_kinds[i].take(reader, &line))
			reading_note_line(reader->reading, number,
					  _("the fields of %s are cut short or unknown; event skipped"), line.event);
		break;
	}

	return true;
}

static void add_totals(struct ftrace_reader *reader)
{
	struct records *records = reader->reading->records;
	int64_t traced = reader->last - reader->first;

	/* What was on a CPU when the trace ended has run until then. */
	EACH(cpu, reader->cpus)
		if (cpu->thread != NONE)
			thread_for(reader, cpu->thread)->total.run += elapsed(reader, cpu->since, reader->last);

	EACH(thread, reader->threads) {
		change_state(reader, thread, thread->state, reader->last);
		thread->total.traced = traced;
		if (!reader->has_migrations)
			thread->total.migrations = thread->cpu_changes;
		if (!reader->interrupts.count)
			thread->total.interrupted = NONE;

		/* Thread 0 is every CPU's idle task. */
		if (thread->total.id != 0)
			VECTOR_PUSH(*writable_thread_totals(records), thread->total);
	}

	sort_spells(records);

	EACH(interrupt, reader->interrupts) {
		interrupt->traced = traced;
		VECTOR_PUSH(*writable_interrupt_totals(records), *interrupt);
	}
}

enum read_result read_ftrace(struct reading *reading)
{
	struct ftrace_reader reader = { .reading = reading, .first = NONE };
	enum read_result result = read_lines(reading, take_line_of_trace, &reader);
	if (reader.first != NONE)
		add_totals(&reader);

	if (reader.lost)
		reading_note(reading, SEVERITY_WARNING,
			     _("%" PRId64 " events were lost, so the figures are too low; "
			       "record with a larger buffer (trace-cmd -b)"),
			     reader.lost);
	if (result == READ_DONE && !reader.threads.count) {
		reading_note(reading, SEVERITY_ERROR,
			     _("has no scheduler events; record with trace-cmd record -C mono_raw -e sched -e irq"));
		result = READ_FAILED;
	}

	dictionary_free(&reader.thread_ids);
	dictionary_free(&reader.cpu_ids);
	dictionary_free(&reader.interrupt_ids);
	free(reader.threads.items);
	free(reader.cpus.items);
	free(reader.interrupts.items);
	return result;
}

bool starts_like_ftrace(const char *head)
{
	if (starts_with(head, "# tracer:") || (starts_with(head, "cpus=") && strstr(head, ": ")))
		return true;

	char *first_line = format_text("%.*s", (int)strcspn(head, "\n"), head);
	struct ftrace_line line;
	bool is_event = ftrace_line_parse(&line, first_line);
	free(first_line);
	return is_event;
}
