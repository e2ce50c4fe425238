#include "action/parse.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "output/output.h"
#include "scan/parse_command.h"

static bool needs_parsing(const struct dataset *dataset, const struct scope *scope, const struct capture *capture)
{
	bool forced = capture->status == STATUS_INVALID && !capture->parsed && dataset->options.force;
	return (capture->status == STATUS_UNPARSED || forced) && !capture->digest && scope_has_capture(scope, capture);
}

size_t count_unparsed(const struct dataset *dataset, const struct scope *scope)
{
	size_t count = 0;
	EACH(capture, dataset->survey.captures)
		count += needs_parsing(dataset, scope, *capture);
	return count;
}

static void show_command(const char *prefix, const struct capture *capture)
{
	struct buffer command = { 0 }, clean = { 0 };
	add_parse_command(&command, capture);
	add_clean(&clean, command.bytes, CLEAN_CONTROLS);
	printf("%s%s\n", prefix, clean.bytes);
	fflush(stdout);
	buffer_free(&command);
	buffer_free(&clean);
}

char read_answer(void)
{
	/* Unbuffered, so that no later key is swallowed. */
	char first = '\0', next;
	fflush(stdout);
	while (read(STDIN_FILENO, &next, 1) == 1 && next != '\n')
		if (!first)
			first = next;
	return first;
}

/* Returns its status as waitpid gives it, or -1 with a message. */
static int run(const struct capture *capture)
{
	struct parse_command command = parse_command_for(capture);
	pid_t child;
	int status = -1, error = posix_spawnp(&child, command.words[0], NULL, NULL, command.words, environ);
	if (error)
		write_message(stderr,
			      _("%s cannot be run: %s. Parse on a host with the CANN toolkit, after sourcing its "
				"set_env.sh."),
			      command.words[0], error_text(error));
	while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;
	if (!error && status)
		write_message(stderr,
			      _("%s: %s failed (%s %d). It needs the CANN toolkit's set_env.sh and the job's own "
				"Python environment."),
			      capture->path, command.words[0], WIFEXITED(status) ? _("status") : _("signal"),
			      WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
	parse_command_free(&command);
	return status;
}

bool parse_captures(const struct dataset *dataset, const struct scope *scope, bool assume_yes)
{
	if (!assume_yes) {
		puts(_("These commands write their results inside the captures:"));
		EACH(capture, dataset->survey.captures)
			if (needs_parsing(dataset, scope, *capture))
				show_command("  ", *capture);
		fputs(_("Run them? [y/N] "), stdout);
		if ((read_answer() | 0x20) != 'y') {
			puts(_("Nothing was run."));
			return false;
		}
	}
	bool succeeded = true, missing[CAPTURE_KIND_COUNT] = { false };
	EACH(each, dataset->survey.captures) {
		const struct capture *capture = *each;
		if (!needs_parsing(dataset, scope, capture) || missing[capture->kind])
			continue;
		show_command("$ ", capture);
		int status = run(capture);
		missing[capture->kind] = status == -1;
		succeeded &= status == 0;
		if (status != -1 && WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)
			break;
	}
	return succeeded;
}
