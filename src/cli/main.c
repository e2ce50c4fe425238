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

static int run_on_demo(struct invocation *invocation)
{
	/* So that `npuscope --demo | head` still removes the files. */
	signal(SIGPIPE, SIG_IGN);
	char *scratch = scratch_directory_new();
	char *job = scratch ? generate_job(invocation->demo, scratch) : NULL;
	const char *paths[] = { job };
	int status = OUTCOME_NO_DATA;
	invocation->input.input.paths = paths;
	if (job)
		status = run_into_output(invocation);
	else
		write_message(stderr, _("The demo cannot be written to a temporary directory: %s. Set TMPDIR."),
			      error_text(errno));
	invocation->input.input.paths = NULL;
	if (scratch)
		scratch_directory_remove(scratch);
	free(scratch);
	free(job);
	return status;
}

static int run_with_rules(struct invocation *invocation)
{
	struct notes notes = { 0 };
	struct rules *rules = rules_load(invocation->rules, &notes);
	int status = OUTCOME_USAGE;
	invocation->context.rules = rules;
	write_notes(stderr, &notes);
	if (rules)
		status = invocation->demo ? run_on_demo(invocation) : run_into_output(invocation);
	else
		write_message(stderr, _("The rule file cannot be used."));
	notes_free(&notes);
	rules_free(rules);
	return status;
}

static int64_t default_memory_limit(void)
{
	int64_t available = available_memory("");
	return available == NONE ? INT64_MAX : MAX(available / 4, MIB);
}

/* What programs read, now or from a digest; and what is picked by its English wording, whatever the locale. */
static bool must_be_english(const struct invocation *invocation)
{
	static const char worded[] =
		"title evidence advice summary rule also needs message next ruled_out value key lane outlier";
	const struct conditions *filters = &invocation->query.filters;
	bool english = invocation->command->bit & (FOR_DIGEST | FOR_SQL) || invocation->format == FORMAT_CSV ||
		       invocation->format == FORMAT_JSON || invocation->format == FORMAT_TRACE;
	for (size_t i = 0; !invocation->language && i < filters->count; i++)
		english |= list_has(worded, filters->items[i].column) && is_ascii(filters->items[i].value);
	return english;
}

static int run(struct invocation *invocation)
{
	struct survey_request *input = &invocation->input.input;
	if (invocation->command->bit == FOR_HELP)
		return invocation->command->run(invocation);
	if (!take_operands(invocation))
		return OUTCOME_USAGE;
	language_pause(must_be_english(invocation));
	input->threads = invocation->jobs ? (unsigned)MIN(invocation->jobs, THREAD_LIMIT) : default_thread_count();
	invocation->input.memory_limit = invocation->memory_limit ? invocation->memory_limit : default_memory_limit();
	invocation->query.top = (size_t)invocation->top;
	invocation->query.unfolded =
		invocation->all || invocation->format == FORMAT_CSV || invocation->format == FORMAT_JSON;
	return run_with_rules(invocation);
}

int main(int count, char **arguments)
{
	arguments += count > 0;
	bool utf8 = use_character_set();
	use_language(language_argument(arguments), utf8);
	restore_host_environment();
	/* Counting its memory would put every thread behind one lock. */
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	/* Thousands of small files would have the heap grow and shrink for each. */
	mallopt(M_TOP_PAD, 2 * MIB);
	struct invocation invocation = { .pool = text_pool_new(),
					 .fail_over = NAN,
					 .ascii = !utf8,
					 .context = { .limits = default_limits, .speed_threshold = 0.2 } };
	int status = OUTCOME_DONE;
	if (text_equal(*arguments, "--complete"))
		write_completions(arguments + 1);
	else if (!parse_arguments(&invocation, arguments))
		status = OUTCOME_USAGE;
	else if (invocation.help)
		write_usage(&invocation);
	else if (invocation.version)
		puts(PACKAGE_STRING);
	else
		status = run(&invocation);
	if (fflush(stdout) != 0 || ferror(stdout)) {
		if (errno != EPIPE)
			write_message(stderr, _("The output could not be written in full."));
		status = OUTCOME_NO_DATA;
	}
	free(invocation.operands.items);
	text_pool_free(invocation.pool);
	return status;
}
