#include "action/parse.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "output/output.h"
#include "scan/listing.h"
#include "scan/parse_command.h"

/* Stands for a wait status where the parser could not be started. */
enum { NOT_STARTED = -1 };

static bool needs_parsing(const struct dataset *dataset, const struct scope *scope, const struct capture *capture)
{
	if (capture->digest || capture->cannot_be_parsed || !scope_has_capture(scope, capture))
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
	add_parse_commands(&command, capture);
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
	puts(_("These commands write their results inside or beside the captures:"));
	EACH(capture, dataset->survey.captures)
		if (needs_parsing(dataset, scope, *capture))
			show_command("  ", *capture);

	fputs(_("Run them? [y/N] "), stdout);
	return ascii_lower((unsigned char)read_answer()) == 'y';
}

/* Returns the status of the first command that fails, or 0. */
static int run_commands(const struct capture *capture)
{
	int status = 0;
	for (size_t i = 0; i < parse_command_count(capture) && status == 0; i++) {
		struct parse_command command = parse_command_for(capture, i);
		status = run_parser(capture, command.words);
		parse_command_free(&command);
	}

	return status;
}

static bool lists_name(const struct listing *listing, const char *name)
{
	EACH(entry, listing->entries)
		if (text_equal(entry->name, name))
			return true;

	return false;
}

static void add_new_captures(struct parsing *parsing, const char *directory, const struct listing *before,
			     struct text_pool *pool)
{
	struct listing after;
	listing_read(&after, directory, NULL);

	EACH(entry, after.entries) {
		if (!starts_with(entry->name, "OPPROF_") || lists_name(before, entry->name))
			continue;

		const char *path = intern_format(pool, "%s/%s", directory, entry->name);
		VECTOR_PUSH(parsing->paths, path);
		parsing->moved = true;
	}

	listing_free(&after);
}

/* Adds the paths of the captures that it wrote elsewhere. Returns the status as run_parser does. */
static int parse_capture(struct parsing *parsing, const struct capture *capture, struct text_pool *pool)
{
	show_command("$ ", capture);
	char *directory = parse_output_directory(capture);
	if (!directory)
		return run_commands(capture);

	struct listing before;
	listing_read(&before, directory, NULL);
	int status = run_commands(capture);
	add_new_captures(parsing, directory, &before, pool);

	listing_free(&before);
	free(directory);
	return status;
}

struct parsing parse_captures(const struct dataset *dataset, const struct scope *scope, bool assume_yes)
{
	if (!assume_yes && !user_agrees(dataset, scope)) {
		puts(_("Nothing was run."));
		return (struct parsing){ .failed = true };
	}

	struct parsing parsing = { 0 };
	bool lacks_parser[CAPTURE_KIND_COUNT] = { false };
	bool interrupted = false;

	EACH(each, dataset->survey.captures) {
		const struct capture *capture = *each;
		size_t earlier_paths = parsing.paths.count;

		int status = 0;
		if (needs_parsing(dataset, scope, capture) && !lacks_parser[capture->kind] && !interrupted)
			status = parse_capture(&parsing, capture, dataset->pool);

		if (status != 0)
			parsing.failed = true;
		if (status == NOT_STARTED)
			lacks_parser[capture->kind] = true;
		else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)
			interrupted = true;

		if (parsing.paths.count == earlier_paths && !capture->digest)
			VECTOR_PUSH(parsing.paths, capture->path);
	}

	return parsing;
}

void parsing_redirect_input(const struct parsing *parsing, struct dataset_options *options, struct text_pool *pool)
{
	if (!parsing->moved)
		return;

	struct buffer spelling = { 0 };
	EACH(path, parsing->paths) {
		buffer_separate(&spelling, " ");
		add_shell_word(&spelling, *path);
	}

	size_t bytes = parsing->paths.count * sizeof(*parsing->paths.items);
	options->input.paths = (const void *)intern_bytes(pool, (const void *)parsing->paths.items, bytes);
	options->input.path_count = parsing->paths.count;
	options->spelling = intern(pool, buffer_text(&spelling));
	buffer_free(&spelling);
}
