#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <sqlite3.h>
#include <string.h>

#include "base/available.h"
#include "base/embedded.h"
#include "base/path.h"
#include "cli/help.h"
#include "cli/output_file.h"
#include "demo/generate.h"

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
			      strerror(errno));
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

static int run(struct invocation *invocation)
{
	static const char *const here[] = { "." };
	const char *const *operands = invocation->operands.items;
	size_t count = invocation->operands.count;
	if (invocation->command->bit == FOR_SHOW) {
		if (!count || !(invocation->query.view = view_named(*operands))) {
			write_message(stderr,
				      count ? _("There is no view %s; npuscope views lists them.") :
					      _("show needs a view%s; npuscope views lists them."),
				      count ? *operands : "");
			return OUTCOME_USAGE;
		}
		operands++;
		count--;
	}
	if (invocation->command->bit == FOR_DIFF ? count != 2 : invocation->command->bit == FOR_SQL && !count) {
		write_message(stderr, _("Use it as: npuscope %s %s"), invocation->command->name,
			      invocation->command->operands);
		return OUTCOME_USAGE;
	}
	if (invocation->command->bit & (FOR_DIFF | FOR_SQL)) {
		operands++;
		count--;
	}
	if (invocation->format == FORMAT_TRACE && invocation->query.view != &kernels_view) {
		write_message(stderr, _("--format trace is for npuscope show kernels."));
		return OUTCOME_USAGE;
	}
	if (count && (invocation->demo || !*invocation->command->operands)) {
		write_message(stderr, _("%s takes no path."), invocation->demo ? "--demo" : invocation->command->name);
		return OUTCOME_USAGE;
	}
	struct survey_request *input = &invocation->input.input;
	input->paths = count ? operands : here;
	input->path_count = MAX(count, 1);
	struct buffer spelling = { 0 };
	for (size_t i = 0; i < input->path_count; i++) {
		buffer_separate(&spelling, " ");
		add_shell_word(&spelling, input->paths[i]);
	}
	invocation->input.spelling =
		invocation->demo ? invocation->input.spelling : intern(invocation->pool, spelling.bytes);
	buffer_free(&spelling);
	input->threads = invocation->jobs ? (unsigned)MIN(invocation->jobs, THREAD_LIMIT) : default_thread_count();
	invocation->input.memory_limit = invocation->memory_limit ? invocation->memory_limit : default_memory_limit();
	invocation->query.top = (size_t)invocation->top;
	invocation->query.unfolded =
		invocation->all || invocation->format == FORMAT_CSV || invocation->format == FORMAT_JSON;
	return run_with_rules(invocation);
}

int main(int count, char **arguments)
{
	/* Not LC_NUMERIC: numbers keep their dot. */
	setlocale(LC_CTYPE, "");
	setlocale(LC_MESSAGES, "");
	/* Counting its memory would put every thread behind one lock. */
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	/* Thousands of small files would have the heap grow and shrink for each. */
	mallopt(M_TOP_PAD, 2 * MIB);
	struct invocation invocation = { .pool = text_pool_new(),
					 .fail_over = NAN,
					 .context = { .limits = default_limits, .speed_threshold = 0.2 } };
	int status = OUTCOME_DONE;
	if (!parse_arguments(&invocation, arguments + (count > 0)))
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
