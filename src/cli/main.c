/* Sets up what every command shares, and runs the one that the arguments name. */
#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <sqlite3.h>
#include <string.h>

#include "base/available.h"
#include "base/installation.h"
#include "base/text.h"
#include "cli/complete.h"
#include "cli/help.h"
#include "cli/locale.h"
#include "cli/operands.h"
#include "cli/output_file.h"
#include "demo/generate.h"
#include "output/output.h"

enum { THREAD_LIMIT = 256 };

static int run_on_generated_job(struct invocation *invocation, const char *scratch)
{
	char *job = scratch ? generate_job(invocation->demo, scratch) : NULL;
	if (!job) {
		write_message(stderr, _("The demo cannot be written to a temporary directory: %s. Set TMPDIR."),
			      error_text(errno));
		return OUTCOME_NO_DATA;
	}

	const char *paths[] = { job };
	invocation->input.input.paths = paths;
	int status = run_into_output(invocation);
	invocation->input.input.paths = NULL;

	free(job);
	return status;
}

static int run_on_demo(struct invocation *invocation)
{
	/* The files must be removed even after `npuscope --demo | head`. */
	signal(SIGPIPE, SIG_IGN);

	char *scratch = scratch_directory_new();
	int status = run_on_generated_job(invocation, scratch);

	if (scratch)
		scratch_directory_remove(scratch);
	free(scratch);
	return status;
}

static int run_with_rules(struct invocation *invocation)
{
	struct notes notes = { 0 };
	struct rules *rules = rules_load(invocation->rules, &notes);
	invocation->context.rules = rules;
	write_notes(stderr, &notes);

	int status = OUTCOME_USAGE;
	if (!rules)
		write_message(stderr, _("The rule file cannot be used."));
	else if (invocation->demo)
		status = run_on_demo(invocation);
	else
		status = run_into_output(invocation);

	notes_free(&notes);
	rules_free(rules);
	return status;
}

static int64_t default_memory_limit(void)
{
	enum { SHARE_DIVISOR = 4 };

	int64_t available = available_memory("");
	if (available == NONE)
		return INT64_MAX;
	return MAX(available / SHARE_DIVISOR, MIB);
}

static bool filters_by_english_wording(const struct conditions *filters)
{
	static const char columns_of_sentences[] =
		"title evidence advice summary rule also needs message next ruled_out value key lane outlier";

	for (size_t i = 0; i < filters->count; i++)
		if (list_has(columns_of_sentences, filters->items[i].column) && is_ascii(filters->items[i].value))
			return true;

	return false;
}

static bool must_be_english(const struct invocation *invocation)
{
	/* Programs read these, now or from a digest. */
	enum format format = invocation->format;
	if (format == FORMAT_CSV || format == FORMAT_JSON || format == FORMAT_TRACE)
		return true;
	if (invocation->command->bit & (FOR_DIGEST | FOR_SQL))
		return true;

	/* A filter picks the same rows whatever the locale, unless --lang is given. */
	return !invocation->language && filters_by_english_wording(&invocation->query.filters);
}

static void complete_query(struct invocation *invocation)
{
	struct query *query = &invocation->query;

	query->language = must_be_english(invocation) ? LANGUAGE_ENGLISH : LANGUAGE_USER;
	query->top = (size_t)invocation->top;
	query->unfolded = invocation->all || invocation->format == FORMAT_CSV || invocation->format == FORMAT_JSON;
}

static void set_resource_limits(struct invocation *invocation)
{
	struct dataset_options *dataset = &invocation->input;

	if (invocation->jobs)
		dataset->input.threads = (unsigned)MIN(invocation->jobs, THREAD_LIMIT);
	else
		dataset->input.threads = default_thread_count();

	dataset->memory_limit = invocation->memory_limit ? invocation->memory_limit : default_memory_limit();
}

static int run_command(struct invocation *invocation)
{
	if (invocation->command->bit == FOR_HELP)
		return invocation->command->run(invocation);
	if (!take_operands(invocation))
		return OUTCOME_USAGE;

	complete_query(invocation);
	set_resource_limits(invocation);

	/* The dataset's notes, the headings and any further queries go with the command's query. */
	language_use(invocation->query.language);
	return run_with_rules(invocation);
}

static int run_arguments(struct invocation *invocation, char **arguments)
{
	if (text_equal(*arguments, "--complete")) {
		write_completions(arguments + 1);
		return OUTCOME_DONE;
	}
	if (!parse_arguments(invocation, arguments))
		return OUTCOME_USAGE;

	if (invocation->help)
		write_usage(invocation);
	else if (invocation->version)
		puts(PACKAGE_STRING);
	else
		return run_command(invocation);
	return OUTCOME_DONE;
}

static void tune_libraries(void)
{
	/* The limit on an SQL query's memory needs the count. */
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 1);

	/* Thousands of small files would have the heap grow and shrink for each. */
	mallopt(M_TOP_PAD, 2 * MIB);
}

/* False if some output was lost. A reader that has gone away needs no message. */
static bool finish_output(void)
{
	if (fflush(stdout) == 0 && !ferror(stdout))
		return true;

	if (errno != EPIPE)
		write_message(stderr, _("The output could not be written in full."));
	return false;
}

int main(int count, char **words)
{
	/* A program can be started without even its name. */
	char **arguments = count > 0 ? words + 1 : words;

	bool utf8 = use_character_set();
	use_language(language_argument(arguments), utf8);
	restore_host_environment();
	tune_libraries();

	struct invocation invocation = {
		.pool = text_pool_new(),
		.fail_over = NAN,
		.ascii = !utf8,
		.context = { .limits = default_limits, .speed_threshold = 0.2 },
	};
	int status = run_arguments(&invocation, arguments);
	if (!finish_output())
		status = OUTCOME_NO_DATA;

	free(invocation.operands.items);
	text_pool_free(invocation.pool);
	return status;
}
