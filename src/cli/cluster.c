#include "cli/cluster.h"

#include <unistd.h>

#include "action/digest.h"
#include "action/gather.h"
#include "base/path.h"
#include "base/text.h"
#include "output/output.h"
#include "scan/digest_file.h"

enum { DEFAULT_TIMEOUT_SECONDS = 1800 };

/* A digest is binary, and is recognised by its name. */
static bool output_suits_digest(const struct invocation *invocation)
{
	if (invocation->output)
		return ends_with(invocation->output, DIGEST_EXTENSION);

	return !isatty(STDOUT_FILENO);
}

int run_digest(struct invocation *invocation)
{
	if (!output_suits_digest(invocation)) {
		write_message(stderr, _("digest needs -o FILE, with a name that ends in %s."), DIGEST_EXTENSION);
		return OUTCOME_USAGE;
	}

	return (int)write_digest(stdout, &invocation->input, &invocation->query.scope, invocation->pool);
}

/* Adds nothing for a NULL value. */
static void add_option(struct buffer *words, const char *option, const char *value)
{
	if (!value)
		return;

	buffer_format(words, "--%s=", option);
	add_shell_word(words, value);
	buffer_add(words, " ");
}

/* Passes on the options that npuscope digest needs on each host. */
static void add_digest_options(struct buffer *words, const struct invocation *invocation)
{
	add_option(words, "capture", invocation->query.scope.capture);
	add_option(words, "rank", invocation->query.scope.ranks);
	add_option(words, "iteration-marker", invocation->input.iteration_marker);
	add_option(words, "encoding", invocation->input.input.encoding);

	struct text_pool *pool = invocation->pool;
	if (invocation->jobs)
		add_option(words, "jobs", intern_format(pool, "%" PRId64, invocation->jobs));
	if (invocation->memory_limit)
		add_option(words, "memory-limit", intern_format(pool, "%" PRId64 "K", invocation->memory_limit / KIB));
}

/* A login starts in the home directory, but by a relative path the user means the current one. */
static void add_absolute_paths(struct buffer *words, const struct invocation *invocation)
{
	char *here = get_current_dir_name();
	EACH(operand, invocation->operands) {
		const char *path = *operand;
		if (here && *path != '/')
			path = intern_format(invocation->pool, "%s/%s", here, path);

		buffer_add(words, " ");
		add_shell_word(words, path);
	}

	free(here);
}

int run_gather(struct invocation *invocation)
{
	if (!invocation->nodes || !invocation->output || !invocation->operands.count) {
		write_message(stderr, _("Use it as: npuscope %s %s"), invocation->command->name,
			      invocation->command->operands);
		return OUTCOME_USAGE;
	}

	struct buffer words = { 0 };
	add_digest_options(&words, invocation);
	buffer_add(&words, "--");
	add_absolute_paths(&words, invocation);

	struct gather_request request = {
		.nodes = invocation->nodes,
		.directory = invocation->output,
		.program = invocation->program,
		.timeout = invocation->timeout ? invocation->timeout : DEFAULT_TIMEOUT_SECONDS,
		.arguments = words.bytes,
		.pool = invocation->pool,
	};
	enum outcome outcome = gather_digests(&request);

	buffer_free(&words);
	return (int)outcome;
}
