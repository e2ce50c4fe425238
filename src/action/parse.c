#include "action/parse.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/text.h"
#include "output/output.h"
#include "scan/parse_command.h"

/* Stands for a wait status where the parser could not be started. */
enum { NOT_STARTED = -1 };

static bool needs_parsing(const struct dataset *dataset, const struct scope *scope, const struct capture *capture)
{
	if (capture->digest || !scope_has_capture(scope, capture))
		return false;

	bool forced = capture->status == STATUS_INVALID && !capture->parsed && dataset->options.force;
	return capture->status == STATUS_UNPARSED || forced;
}

size_t count_unparsed(const struct dataset *dataset, const struct scope *scope)
{
	size_t count = 0;
	EACH(capture, dataset->survey.captures)
		if (needs_parsing(dataset, scope, *capture))
			count++;
	return count;
}

static void show_command(const char *prefix, const struct capture *capture)
{
	struct buffer command = { 0 };
	struct buffer clean = { 0 };
	add_parse_command(&command, capture);
	add_clean(&clean, command.bytes, CLEAN_CONTROLS);

	printf("%s%s\n", prefix, clean.bytes);
	fflush(stdout);
	buffer_free(&command);
	buffer_free(&clean);
}

char read_answer(void)
{
	fflush(stdout);

	/* The read is unbuffered, so that no later key is swallowed. */
	char first = '\0';
	char next;
	while (read(STDIN_FILENO, &next, 1) == 1 && next != '\n')
		if (!first)
			first = next;
	return first;
}

static void explain_failure(const struct capture *capture, const char *program, int status)
{
	bool exited = WIFEXITED(status);
	const char *ending = exited ? _("status") : _("signal");
	int number = exited ? WEXITSTATUS(status) : WTERMSIG(status);

	write_message(stderr,
		      _("%s: %s failed (%s %d). It needs the CANN toolkit's set_env.sh and the job's own "
			"Python environment."),
		      capture->path, program, ending, number);
}

/* Returns the parser's status as waitpid gives it, or NOT_STARTED. A failure gets a message. */
static int run_parser(const struct capture *capture, char *const *words)
{
	pid_t child;
	int error = posix_spawnp(&child, words[0], NULL, NULL, words, environ);
	if (error) {
		write_message(stderr,
			      _("%s cannot be run: %s. Parse on a host with the CANN toolkit, after sourcing its "
				"set_env.sh."),
			      words[0], error_text(error));
		return NOT_STARTED;
	}

	int status = NOT_STARTED;
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;

	if (status)
		explain_failure(capture, words[0], status);
	return status;
}

static bool user_agrees(const struct dataset *dataset, const struct scope *scope)
{
	puts(_("These commands write their results inside the captures:"));
	EACH(capture, dataset->survey.captures)
		if (needs_parsing(dataset, scope, *capture))
			show_command("  ", *capture);

	fputs(_("Run them? [y/N] "), stdout);
	return ascii_lower((unsigned char)read_answer()) == 'y';
}

bool parse_captures(const struct dataset *dataset, const struct scope *scope, bool assume_yes)
{
	if (!assume_yes && !user_agrees(dataset, scope)) {
		puts(_("Nothing was run."));
		return false;
	}

	bool succeeded = true;
	bool lacks_parser[CAPTURE_KIND_COUNT] = { false };
	EACH(each, dataset->survey.captures) {
		const struct capture *capture = *each;
		if (!needs_parsing(dataset, scope, capture) || lacks_parser[capture->kind])
			continue;

		show_command("$ ", capture);
		struct parse_command command = parse_command_for(capture);
		int status = run_parser(capture, command.words);
		parse_command_free(&command);

		if (status != 0)
			succeeded = false;
		if (status == NOT_STARTED)
			lacks_parser[capture->kind] = true;
		else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)
			break;
	}
	return succeeded;
}
