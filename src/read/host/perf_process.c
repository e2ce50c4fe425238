#include "read/host/perf_process.h"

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

enum { CANCEL_CHECK_MS = 50, COMPLAINT_ROOM = 256 };

struct child_output {
	int descriptor;
	const struct job *job;
};

/* perf can be silent for minutes while it loads symbols, and a cancel must not wait for that. */
static ssize_t read_unless_cancelled(void *context, char *bytes, size_t room)
{
	const struct child_output *output = context;

	while (!job_cancelled(output->job)) {
		struct pollfd awaited = { .fd = output->descriptor, .events = POLLIN };
		if (poll(&awaited, 1, CANCEL_CHECK_MS) > 0)
			return read(output->descriptor, bytes, room);
	}

	return -1;
}

static void pass_lines(struct child_output *output, line_listener *listener, void *context)
{
	FILE *lines = fopencookie(output, "r", (cookie_io_functions_t){ .read = read_unless_cancelled });
	if (!lines)
		return;

	char *line = NULL;
	size_t size = 0;
	for (int64_t number = 1; getline(&line, &size, lines) > 0; number++) {
		line[strcspn(line, "\n")] = '\0';
		listener(context, line, number);
	}

	free(line);
	fclose(lines);
}

/* Waits for perf, which is killed if the job was cancelled. Returns whether it succeeded. */
static bool await_success(pid_t child, const struct job *job)
{
	if (job_cancelled(job))
		kill(child, SIGKILL);

	int status = 1;
	waitpid(child, &status, 0);
	return status == 0;
}

/* The note quotes only the complaint's first line. */
static void note_failure(struct reading *reading, const char *complaint)
{
	struct buffer path = { 0 };
	add_shell_word(&path, reading->path);

	reading_note(reading, SEVERITY_ERROR,
		     _("perf did not read it (%.*s). On the machine that recorded it, run: perf script -i %s "
		       ">script.txt"),
		     (int)strcspn(complaint, "\n"), complaint, path.bytes);
	buffer_free(&path);
}

/* `errors` is the file that perf had as its stderr. */
static void note_complaint(struct reading *reading, int errors)
{
	char complaint[COMPLAINT_ROOM] = "";
	bool complained = pread(errors, complaint, sizeof(complaint) - 1, 0) > 0;
	note_failure(reading, complained ? complaint : _("no reason given"));
}

enum read_result read_lines_from_perf(struct reading *reading, line_listener *listener, void *context)
{
	const char *command[] = { "perf", "script", "-i", reading->path, NULL };
	int errors = memfd_create("perf", MFD_CLOEXEC);
	struct child_output output = { .descriptor = -1, .job = reading->job };
	pid_t child = 0;
	bool succeeded = false;

	int error = spawn_for_output(command, errors, &child, &output.descriptor);
	if (error) {
		note_failure(reading, error_text(error));
	} else {
		pass_lines(&output, listener, context);
		succeeded = await_success(child, reading->job);
		if (!succeeded)
			note_complaint(reading, errors);
	}

	close(output.descriptor);
	close(errors);
	return succeeded ? READ_DONE : READ_FAILED;
}
