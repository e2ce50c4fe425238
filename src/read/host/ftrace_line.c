#include "read/host/ftrace_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "read/syntax/characters.h"

enum { SECOND_DECIMALS = 9, THREAD_DIGIT_LIMIT = 9, KEY_ROOM = 32 };

/* Returns where the number of " 12.345678: " starts, and sets `time` to it in ns. Returns NULL if there is none. */
static char *find_time(char *text, int64_t *time)
{
	for (char *colon = strstr(text, ": "); colon; colon = strstr(colon + 1, ": ")) {
		char *start = colon;
		while (start > text && (is_decimal_digit(start[-1]) || start[-1] == '.'))
			start--;

		*colon = '\0';
		bool is_word = start > text && start[-1] == ' ';
		bool found = is_word && strchr(start, '.') && parse_fixed(start, SECOND_DECIMALS, time);
		*colon = ':';
		if (found)
			return start;
	}

	return NULL;
}

/* The dash of "COMM-TID ". The command may hold anything, so this works leftwards from the time. */
static const char *find_thread_dash(const char *text, const char *time)
{
	for (const char *at = time; at > text;) {
		at--;
		size_t digits = *at == '-' ? strspn(at + 1, DIGITS) : 0;
		if (digits && digits <= THREAD_DIGIT_LIMIT && at[1 + digits] == ' ')
			return at;
	}

	return NULL;
}

static bool parse_thread_and_cpu(struct ftrace_line *line, const char *text, const char *time)
{
	const char *dash = find_thread_dash(text, time);
	if (!dash)
		return false;

	char *after_thread;
	line->thread = strtoll(dash + 1, &after_thread, 10);

	/* Where the CPU has no brackets, it is the next word. */
	const char *bracket = memchr(dash, '[', (size_t)(time - dash));
	const char *cpu = bracket ? bracket + 1 : after_thread + strspn(after_thread, " ");
	line->cpu = strtoll(cpu, NULL, 10);
	return cpu < time && is_decimal_digit(*cpu);
}

bool ftrace_line_parse(struct ftrace_line *line, char *text)
{
	if (*text == '#')
		return false;

	char *time = find_time(text, &line->time);
	if (!time || !parse_thread_and_cpu(line, text, time))
		return false;

	char *event = strchr(time, ':') + 1;
	event += strspn(event, " ");
	char *end = event + strcspn(event, ": ");

	line->event = event;
	line->fields = end + strspn(end, ": ");
	*end = '\0';
	return true;
}

/* Where the text first has those three parts and an equals sign, or NULL. */
static const char *find_key(const char *text, const char *space, const char *prefix, const char *key)
{
	char whole[KEY_ROOM];
	snprintf(whole, sizeof(whole), "%s%s%s=", space, prefix, key);
	return strstr(text, whole);
}

static const char *value_of(const char *key)
{
	return strchr(key, '=') + 1;
}

/* Reads the kernel's form, "comm=COMM pid=PID ... state=STATE", in which each key has that prefix. */
static bool parse_keyed(struct ftrace_task *task, const char *fields, const char *prefix)
{
	const char *name_key = find_key(fields, "", prefix, "comm");
	if (!name_key)
		return false;

	/* The name may hold spaces, so it ends only at the next key. */
	const char *name = value_of(name_key);
	const char *name_end = find_key(name, " ", prefix, "pid");
	if (!name_end)
		return false;

	const char *id = value_of(name_end);
	const char *state_key = find_key(id, "", prefix, "state");
	*task = (struct ftrace_task){
		.id = strtoll(id, NULL, 10),
		.name = name,
		.name_length = (size_t)(name_end - name),
		.state = state_key ? value_of(state_key) : "",
	};
	return true;
}

/* Reads trace-cmd's form, "COMM:PID [PRIO] STATE", from the text before `end`. */
static bool parse_brief(struct ftrace_task *task, const char *start, const char *end)
{
	const char *last_bracket = NULL;
	for (const char *at = strstr(start, " ["); at && at < end; at = strstr(at + 1, " ["))
		last_bracket = at;
	if (!last_bracket)
		return false;

	const char *colon = memrchr(start, ':', (size_t)(last_bracket - start));
	if (!colon)
		return false;

	const char *priority_end = strchrnul(last_bracket, ']');
	*task = (struct ftrace_task){
		.id = strtoll(colon + 1, NULL, 10),
		.name = start,
		.name_length = (size_t)(colon - start),
		.state = priority_end + strspn(priority_end, "] "),
	};
	return true;
}

bool ftrace_task_parse(struct ftrace_task *task, const char *fields)
{
	return parse_keyed(task, fields, "") || parse_brief(task, fields, fields + strlen(fields));
}

bool ftrace_switch_parse(struct ftrace_task *from, struct ftrace_task *to, const char *fields)
{
	static const char arrow_text[] = " ==> ";
	const char *arrow = strstr(fields, arrow_text);

	bool has_from = parse_keyed(from, fields, "prev_") || (arrow && parse_brief(from, fields, arrow));
	if (!has_from)
		return false;

	if (parse_keyed(to, fields, "next_"))
		return true;
	return arrow && parse_brief(to, arrow + strlen(arrow_text), fields + strlen(fields));
}
