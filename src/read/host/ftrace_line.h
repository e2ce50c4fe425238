/* One line of the kernel's or trace-cmd's text: "COMM-TID [(TGID)] [CPU] [FLAGS] SECONDS: EVENT: FIELDS". */
#pragma once

#include "base/common.h"

struct ftrace_line {
	int64_t thread, cpu, time;
	const char *event, *fields;
};

struct ftrace_task {
	int64_t id;
	const char *name, *state;
	size_t name_length;
};

/* Ends the event's name with a NUL. False if the line is no event. */
bool ftrace_line_parse(struct ftrace_line *line, char *text);
/* The task of a wake-up or migration, whose keys have no prefix, or with "prev_" or "next_" of a switch. */
bool ftrace_task_parse(struct ftrace_task *task, const char *fields, const char *prefix);
