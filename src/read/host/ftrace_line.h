/* One line of the kernel's or trace-cmd's text: "COMM-TID [(TGID)] [CPU] [FLAGS] SECONDS: EVENT: FIELDS". */
#pragma once

#include "base/common.h"

/* Its texts point into the line. */
struct ftrace_line {
	int64_t thread, cpu;
	int64_t time; /* ns */
	const char *event, *fields;
};

/* A thread that an event's fields name. Its texts point into the line, and run on to the end of it. */
struct ftrace_task {
	int64_t id;
	const char *name, *state;
	size_t name_length;
};

/* Ends the event's name with a NUL. Returns false if the line is no event. */
bool ftrace_line_parse(struct ftrace_line *line, char *text);

/* Reads the task of a wake-up or a migration. */
bool ftrace_task_parse(struct ftrace_task *task, const char *fields);

/* Reads the task that a switch takes off the CPU, and the task that it puts on. */
bool ftrace_switch_parse(struct ftrace_task *from, struct ftrace_task *to, const char *fields);
