#include "read/host/ftrace_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

static const char digits[] = "0123456789";

/* Returns where " 12.345678: " starts, and sets its value. */
static char *find_time(char *text, int64_t *time)
{
	for (char *colon = text; (colon = strstr(colon, ": ")); colon++) {
		char *start = colon;
		while (start > text && start[-1] && strchr("0123456789.", start[-1]))
			start--;
		*colon = '\0';
		bool found = start > text && start[-1] == ' ' && strchr(start, '.') && parse_fixed(start, 9, time);
		*colon = ':';
		if (found)
			return start;
	}
	return NULL;
}

/* The name may hold anything, so this works leftwards from the time. */
static bool find_place(struct ftrace_line *line, const char *text, const char *time)
{
	for (const char *at = time; at-- > text;) {
		size_t length = *at == '-' ? strspn(at + 1, digits) : 0;
		if (!length || length > 9 || at[1 + length] != ' ')
			continue;
		const char *bracket = memchr(at, '[', (size_t)(time - at));
		const char *cpu = bracket ? bracket + 1 : at + 1 + length + strspn(at + 1 + length, " ");
		line->thread = strtoll(at + 1, NULL, 10);
		line->cpu = strtoll(cpu, NULL, 10);
		return cpu < time && strspn(cpu, digits) > 0;
	}
	return false;
}

bool ftrace_line_parse(struct ftrace_line *line, char *text)
{
	char *time = *text == '#' ? NULL : find_time(text, &line->time);
	if (!time || !find_place(line, text, time))
		return false;
	char *event = strchr(time, ':') + 1;
	event += strspn(event, " ");
	char *end = event + strcspn(event, ": ");
	line->event = event;
	line->fields = end + strspn(end, ": ");
	*end = '\0';
	return true;
}

static const char *value_of(const char *fields, const char *prefix, const char *key, const char **key_start)
{
	char whole[32];
	snprintf(whole, sizeof(whole), "%s%s%s=", key_start ? " " : "", prefix, key);
	const char *at = strstr(fields, whole);
	if (key_start)
		*key_start = at;
	return at ? at + strlen(whole) : NULL;
}

/* "COMM:PID [PRIO] STATE" */
static bool parse_brief(struct ftrace_task *task, const char *start, const char *end)
{
	const char *bracket = NULL;
	for (const char *at = start; (at = strstr(at, " [")) && at < end; at++)
		bracket = at;
	const char *colon = bracket ? memrchr(start, ':', (size_t)(bracket - start)) : NULL;
	if (!colon)
		return false;
	*task = (struct ftrace_task){ strtoll(colon + 1, NULL, 10), start, bracket + strcspn(bracket, "]"),
				      (size_t)(colon - start) };
	task->state += strspn(task->state, "] ");
	return true;
}

bool ftrace_task_parse(struct ftrace_task *task, const char *fields, const char *prefix)
{
	const char *name = value_of(fields, prefix, "comm", NULL), *name_end = NULL;
	const char *id = name ? value_of(name, prefix, "pid", &name_end) : NULL, *arrow = strstr(fields, " ==> ");
	if (id) {
		const char *state = value_of(id, prefix, "state", NULL);
		*task = (struct ftrace_task){ strtoll(id, NULL, 10), name, state ? state : "",
					      (size_t)(name_end - name) };
		return true;
	}
	if (*prefix && !arrow)
		return false;
	const char *start = *prefix == 'n' ? arrow + strlen(" ==> ") : fields;
	return parse_brief(task, start, *prefix == 'p' ? arrow : start + strlen(start));
}
