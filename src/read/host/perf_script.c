/* Samples with their stacks: the output of perf script, from a file or from perf itself, and folded stacks. */
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/path.h"
#include "base/spawn.h"
#include "base/text.h"
#include "read/host/printed.h"
#include "read/host/profiles.h"
#include "read/readers.h"
#include "read/syntax/lines.h"

static const char digits[] = "0123456789", blanks[] = " \t";

struct heading {
	char *thread, *event, *rest;
	double period;
	int64_t id;
};

/* Back from `end` over blanks and one word, if that is made of those characters. */
static char *before_word(const char *line, char *end, const char *characters)
{
	while (end > line && end[-1] == ' ')
		end--;
	char *start = end;
	while (start > line && strchr(characters, start[-1]))
		start--;
	return start < end && start > line && start[-1] == ' ' ? start : end;
}

/* COMM [PID/]TID [[CPU]] SECONDS: [PERIOD] EVENT: REST. The command may hold anything, so the time is found first. */
static bool parse_heading(char *line, struct heading *heading)
{
	char *colon = line, *time = NULL;
	while (!time && (colon = strstr(colon + !!*colon, ": "))) {
		time = before_word(line, colon, "0123456789.");
		time = memchr(time, '.', (size_t)(colon - time)) ? time : NULL;
	}
	char *cpu = time ? before_word(line, time, "[]0123456789") : NULL;
	char *ids = cpu && *cpu == '[' ? before_word(line, cpu, "0123456789/-") :
		    time	       ? before_word(line, time, "0123456789/-") :
					 NULL;
	if (!ids || !strchr("0123456789-", *ids) || ids == time)
		return false;
	char *event = colon + 1 + strspn(colon + 1, " ");
	size_t figures = strspn(event, digits);
	heading->period = figures && event[figures] == ' ' ? strtod(event, NULL) : 1;
	event += event[figures] == ' ' ? figures + strspn(event + figures, " ") : 0;
	size_t length = strcspn(event, " ");
	if (length && (length < 2 || event[length - 1] != ':'))
		return false;
	int64_t id = strtoll(ids[strcspn(ids, "/ ")] == '/' ? strchr(ids, '/') + 1 : ids, NULL, 10);
	while (ids > line && ids[-1] == ' ')
		ids--;
	*ids = event[MAX(length, 1) - 1] = '\0';
	*heading = (struct heading){ line + strspn(line, " "), length ? event : NULL, event + length,
				     fmin(heading->period, 1e18), id };
	return true;
}

struct pass {
	struct profiler profiler;
	struct stack_frame sample; /* its profile, thread and weight; no thread between samples */
	VECTOR(struct stack_frame) stack; /* innermost first */
};

/* ADDRESS SYMBOL[+0xOFFSET] (MODULE), where both names may hold parentheses. */
static void take_frame(struct pass *pass, char *text)
{
	text += strspn(text, blanks);
	size_t address = strspn(text, "0123456789abcdef");
	if (!address || text[address] != ' ')
		return;
	char *symbol = text + address + 1, *end = symbol + strlen(symbol), *open = end;
	for (int depth = 0; open > symbol && end[-1] == ')' && (depth || open == end); open--)
		depth += (open[-1] == ')') - (open[-1] == '(');
	bool has_module = open > symbol && open < end && open[-1] == ' ';
	if (has_module)
		open[-1] = end[-1] = '\0';
	char *offset = strrchr(symbol, '+');
	if (offset && starts_with(offset, "+0x"))
		*offset = '\0';
	struct text_pool *pool = pass->profiler.reading->pool;
	VECTOR_PUSH(pass->stack,
		    (struct stack_frame){ intern(pool, symbol), has_module ? intern(pool, open + 1) : NULL });
}

static void end_sample(struct pass *pass)
{
	struct stack_frame frame = pass->sample;
	if (frame.thread && !pass->stack.count)
		VECTOR_PUSH(pass->stack, (struct stack_frame){ 0 });
	while (frame.thread && pass->stack.count) {
		const struct stack_frame *named = &pass->stack.items[--pass->stack.count];
		frame.parent = add_frame(&pass->profiler,
					 (struct stack_frame){ named->function, named->module, frame.thread,
							       frame.profile, frame.parent,
							       pass->stack.count ? 0 : frame.self, NAN, frame.id });
	}
	pass->sample.thread = NULL;
}

static bool take_line_of_script(void *context, char *line, int64_t number)
{
	struct pass *pass = context;
	struct heading heading;
	bool tabbed_frame = *line == '\t' && pass->sample.thread;
	if (strstr(line, ": PERF_RECORD_")) {
		end_sample(pass);
	} else if (!tabbed_frame && *line != '#' && parse_heading(line, &heading)) {
		end_sample(pass);
		pass->sample = (struct stack_frame){ .thread = intern(pass->profiler.reading->pool, heading.thread),
						     .profile = profile_for(&pass->profiler, heading.event),
						     .parent = NO_FRAME,
						     .self = heading.period,
						     .id = heading.id };
		if (ends_with(heading.rest, ")"))
			take_frame(pass, heading.rest);
	} else if (tabbed_frame || (*line == ' ' && pass->sample.thread)) {
		take_frame(pass, line);
	} else if (*line && *line != '#' && pass->profiler.events.keys.count) {
		reading_note_line(pass->profiler.reading, number, _("neither a sample nor a frame; line skipped"));
	}
	return true;
}

static enum read_result finish(struct pass *pass, enum read_result result)
{
	end_sample(pass);
	free(pass->stack.items);
	return profiler_finish(&pass->profiler, result);
}

enum read_result read_perf_script(struct reading *reading)
{
	struct pass pass = { { reading } };
	return finish(&pass, read_lines(reading, take_line_of_script, &pass));
}

static bool is_heading(char *line)
{
	return parse_heading(line, &(struct heading){ 0 });
}

static bool is_frame(char *line)
{
	size_t start = strspn(line, blanks), address = strspn(line + start, "0123456789abcdef");
	return (*line == '\t' && address && line[start + address] == ' ') ||
	       (ends_with(line, ")") && ((start && address && line[start + address] == ' ') || is_heading(line)));
}

bool starts_like_perf_script(const char *head)
{
	return any_line(head, is_heading) && any_line(head, is_frame);
}

struct child_output {
	int descriptor;
	const struct job *job;
};

/* perf can be silent for minutes while it loads symbols, and a cancel must not wait for that. */
static ssize_t read_unless_cancelled(void *context, char *bytes, size_t room)
{
	enum { PATIENCE_MS = 50 };
	const struct child_output *output = context;
	while (!job_cancelled(output->job))
		if (poll(&(struct pollfd){ output->descriptor, POLLIN }, 1, PATIENCE_MS) > 0)
			return read(output->descriptor, bytes, room);
	return -1;
}

static bool run_perf(struct pass *pass, char *complaint, size_t room)
{
	struct reading *reading = pass->profiler.reading;
	int errors = memfd_create("perf", MFD_CLOEXEC), output = -1, status = 1;
	pid_t child = 0;
	int error = spawn_for_output((const char *[]){ "perf", "script", "-i", reading->path, NULL }, errors, &child,
				     &output);
	struct child_output source = { output, reading->job };
	FILE *lines = error ? NULL : fopencookie(&source, "r", (cookie_io_functions_t){ read_unless_cancelled });
	char *line = NULL;
	size_t size = 0;
	for (int64_t number = 1; lines && getline(&line, &size, lines) > 0; number++) {
		line[strcspn(line, "\n")] = '\0';
		take_line_of_script(pass, line, number);
	}
	if (!error && job_cancelled(reading->job))
		kill(child, SIGKILL);
	if (!error)
		waitpid(child, &status, 0);
	if (error || pread(errors, complaint, room - 1, 0) <= 0)
		snprintf(complaint, room, "%s", error ? error_text(error) : _("no reason given"));
	if (lines)
		fclose(lines);
	close(output);
	close(errors);
	free(line);
	return status == 0;
}

enum read_result read_perf_data(struct reading *reading)
{
	struct pass pass = { { reading } };
	char complaint[256] = "";
	bool done = run_perf(&pass, complaint, sizeof(complaint));
	struct buffer word = { 0 };
	add_shell_word(&word, reading->path);
	if (!done)
		reading_note(reading, SEVERITY_ERROR,
			     _("perf did not read it (%.*s). On the machine that recorded it, run: perf script -i %s "
			       ">script.txt"),
			     (int)strcspn(complaint, "\n"), complaint, word.bytes);
	buffer_free(&word);
	return finish(&pass, done ? READ_DONE : READ_FAILED);
}
