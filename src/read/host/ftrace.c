/* Scheduler and interrupt events, added up by thread and by interrupt. */
#include <string.h>

#include "base/buffer.h"
#include "base/dictionary.h"
#include "base/text.h"
#include "read/host/ftrace_line.h"
#include "read/readers.h"
#include "read/syntax/lines.h"
#include "records/cpu.h"

struct thread {
	struct thread_total total;
	int64_t runnable_since, cpu, moves;
};

struct cpu {
	int64_t thread, since; /* what runs there, once a switch has shown it */
	struct {
		const char *name;
		int64_t since, nested;
	} handlers[2]; /* hard, then soft */
};

struct pass {
	struct reading *reading;
	struct dictionary thread_ids, cpu_ids, interrupt_ids;
	VECTOR(struct thread) threads;
	VECTOR(struct cpu) cpus;
	VECTOR(struct interrupt_total) interrupts;
	int64_t first, last, lost;
	bool has_migrations;
};

static struct thread *thread_for(struct pass *pass, int64_t id)
{
	size_t number = NUMBER_FOR(&pass->thread_ids, &id, sizeof(id), pass->threads,
				   (struct thread){ { pass->reading->path, .id = id }, NONE, NONE });
	return &pass->threads.items[number];
}

static struct thread *named_thread(struct pass *pass, const struct ftrace_task *task)
{
	struct thread *thread = thread_for(pass, task->id);
	if (!thread->total.name || !item_is(task->name, task->name_length, thread->total.name))
		thread->total.name = intern_bytes(pass->reading->pool, task->name, task->name_length);
	return thread;
}

static struct cpu *cpu_for(struct pass *pass, int64_t id)
{
	size_t number = NUMBER_FOR(&pass->cpu_ids, &id, sizeof(id), pass->cpus, (struct cpu){ NONE });
	return &pass->cpus.items[number];
}

/* 0 if the events are out of order, or too far apart to add up. */
static int64_t since(const struct pass *pass, int64_t start, int64_t now)
{
	int64_t length = time_between(start, now);
	return length < (int64_t)1 << 44 && pass->last - pass->first < (int64_t)1 << 44 ? MAX(length, 0) : 0;
}

static bool take_switch(struct pass *pass, const struct ftrace_line *line)
{
	struct ftrace_task from, to;
	if (!ftrace_task_parse(&from, line->fields, "prev_") || !ftrace_task_parse(&to, line->fields, "next_"))
		return false;
	struct cpu *cpu = cpu_for(pass, line->cpu);
	struct thread *thread = named_thread(pass, &from);
	/* Raw reports give the state as a number, in which the bits above the lowest eight mean preempted. */
	bool runnable = *from.state == 'R' ||
			(*from.state >= '0' && *from.state <= '9' && !(strtoll(from.state, NULL, 10) & 0xff));
	thread->total.run += cpu->thread == from.id ? since(pass, cpu->since, line->time) : 0;
	thread->total.switches++;
	thread->total.preemptions += runnable;
	thread->runnable_since = runnable ? line->time : NONE;
	thread->cpu = line->cpu;
	thread = named_thread(pass, &to);
	int64_t queued = since(pass, thread->runnable_since, line->time);
	thread->total.queued += queued;
	thread->total.longest_queued = MAX(thread->total.longest_queued, queued);
	thread->moves += thread->cpu != NONE && thread->cpu != line->cpu;
	thread->runnable_since = NONE;
	cpu->thread = to.id;
	cpu->since = line->time;
	return true;
}

static bool take_wakeup(struct pass *pass, const struct ftrace_line *line)
{
	struct ftrace_task task;
	if (!ftrace_task_parse(&task, line->fields, ""))
		return false;
	struct thread *thread = named_thread(pass, &task);
	if (text_equal(line->event, "sched_migrate_task")) {
		thread->total.migrations++;
		pass->has_migrations = true;
	} else if (thread->runnable_since == NONE) {
		thread->runnable_since = line->time;
	}
	return true;
}

static bool take_entry(struct pass *pass, const struct ftrace_line *line)
{
	bool soft = *line->event == 's';
	const char *name = strstr(line->fields, soft ? "action=" : "name=");
	name = name ? strchr(name, '=') + 1 : line->fields;
	struct cpu *cpu = cpu_for(pass, line->cpu);
	cpu->handlers[soft].name = intern_bytes(pass->reading->pool, name, soft ? strcspn(name, "]") : strlen(name));
	cpu->handlers[soft].since = line->time;
	cpu->handlers[soft].nested = 0;
	return true;
}

static bool take_exit(struct pass *pass, const struct ftrace_line *line)
{
	bool soft = *line->event == 's';
	struct cpu *cpu = cpu_for(pass, line->cpu);
	const char *name = cpu->handlers[soft].name;
	if (!name)
		return true;
	int64_t length = MAX(since(pass, cpu->handlers[soft].since, line->time) - cpu->handlers[soft].nested, 0);
	cpu->handlers[soft].name = NULL;
	cpu->handlers[1].nested += soft ? 0 : length;
	thread_for(pass, line->thread)->total.interrupted += length;
	int64_t key[] = { (intptr_t)name, soft, line->cpu };
	size_t number = NUMBER_FOR(&pass->interrupt_ids, key, sizeof(key), pass->interrupts,
				   (struct interrupt_total){ pass->reading->path, name, soft, line->cpu });
	struct interrupt_total *total = &pass->interrupts.items[number];
	total->count++;
	total->total += length;
	total->longest = MAX(total->longest, length);
	return true;
}

/* "# entries-in-buffer/entries-written: 9/12", or "CPU:1 [3 EVENTS DROPPED]" and its like. */
static int64_t lost_in(const char *text)
{
	const char *written = strstr(text, "entries-written:"),
		   *bracket = starts_with(text, "CPU:") ? strchr(text, '[') : NULL;
	char *end;
	if (written) {
		int64_t kept = small_id(strtoll(strchr(written, ':') + 1, &end, 10));
		return *end == '/' ? MAX(small_id(strtoll(end + 1, NULL, 10)) - kept, 0) : 0;
	}
	return bracket && strstr(bracket, "EVENTS") ?
		       MAX(small_id(strtoll(bracket + strcspn(bracket, "0123456789"), NULL, 10)), 1) :
		       0;
}

static bool take_line_of_trace(void *context, char *text, int64_t number)
{
	static const struct {
		const char *events;
		bool (*take)(struct pass *pass, const struct ftrace_line *line);
	} takers[] = {
		{ "sched_switch", take_switch },
		{ "sched_wakeup sched_waking sched_wakeup_new sched_migrate_task", take_wakeup },
		{ "irq_handler_entry softirq_entry", take_entry },
		{ "irq_handler_exit softirq_exit", take_exit },
	};
	struct pass *pass = context;
	struct ftrace_line line;
	if (!ftrace_line_parse(&line, text) || possible_instant(line.time) == NONE) {
		pass->lost += lost_in(text);
		return true;
	}
	pass->first = pass->first == NONE ? line.time : MIN(pass->first, line.time);
	pass->last = MAX(pass->last, line.time);
	for (size_t i = 0; i < COUNT_OF(takers); i++)
		if (list_has(takers[i].events, line.event) && !takers[i].take(pass, &line))
			reading_note_line(pass->reading, number,
					  _("the fields of %s are cut short or unknown; event skipped"), line.event);
	return true;
}

static void add_totals(struct pass *pass)
{
	struct records *records = pass->reading->records;
	EACH(cpu, pass->cpus)
		if (cpu->thread != NONE)
			thread_for(pass, cpu->thread)->total.run += since(pass, cpu->since, pass->last);
	EACH(thread, pass->threads) {
		thread->total.traced = pass->last - pass->first;
		thread->total.migrations = pass->has_migrations ? thread->total.migrations : thread->moves;
		thread->total.interrupted = pass->interrupts.count ? thread->total.interrupted : NONE;
		if (thread->total.id)
			VECTOR_PUSH(*writable_thread_totals(records), thread->total);
	}
	EACH(interrupt, pass->interrupts) {
		interrupt->traced = pass->last - pass->first;
		VECTOR_PUSH(*writable_interrupt_totals(records), *interrupt);
	}
}

enum read_result read_ftrace(struct reading *reading)
{
	struct pass pass = { reading, .first = NONE };
	enum read_result result = read_lines(reading, take_line_of_trace, &pass);
	if (pass.first != NONE)
		add_totals(&pass);
	if (pass.lost)
		reading_note(
			reading, SEVERITY_WARNING,
			_("%" PRId64
			  " events were lost, so the figures are too low; record with a larger buffer (trace-cmd -b)"),
			pass.lost);
	if (result == READ_DONE && !pass.threads.count) {
		reading_note(reading, SEVERITY_ERROR,
			     _("has no scheduler events; record with trace-cmd record -e sched -e irq"));
		result = READ_FAILED;
	}
	dictionary_free(&pass.thread_ids);
	dictionary_free(&pass.cpu_ids);
	dictionary_free(&pass.interrupt_ids);
	free(pass.threads.items);
	free(pass.cpus.items);
	free(pass.interrupts.items);
	return result;
}

bool starts_like_ftrace(const char *head)
{
	struct ftrace_line line;
	char *first = format_text("%.*s", (int)strcspn(head, "\n"), head);
	bool alike = starts_with(head, "# tracer:") || (starts_with(head, "cpus=") && strstr(head, ": ")) ||
		     ftrace_line_parse(&line, first);
	free(first);
	return alike;
}
