#include "cli/cluster.h"

#include <unistd.h>

#include "action/digest.h"
#include "action/gather.h"
#include "base/path.h"
#include "base/text.h"
#include "output/output.h"
#include "scan/digest_file.h"

int run_digest(struct invocation *invocation)
{
	if (invocation->output ? !ends_with(invocation->output, DIGEST_EXTENSION) : isatty(STDOUT_FILENO)) {
		write_message(stderr, _("digest needs -o FILE, with a name that ends in %s."), DIGEST_EXTENSION);
		return OUTCOME_USAGE;
	}
	return (int)write_digest(stdout, &invocation->input, &invocation->query.scope, invocation->pool);
}

static void pass_on(struct buffer *words, const char *option, const char *value)
{
	if (!value)
		return;
	buffer_format(words, "--%s=", option);
	add_shell_word(words, value);
	buffer_add(words, " ");
}

int run_gather(struct invocation *invocation)
{
	enum { DEFAULT_TIMEOUT = 1800 };
	const struct dataset_options *input = &invocation->input;
	struct text_pool *pool = invocation->pool;
	if (!invocation->nodes || !invocation->output || !invocation->operands.count) {
		write_message(stderr, _("Use it as: npuscope %s %s"), invocation->command->name,
			      invocation->command->operands);
		return OUTCOME_USAGE;
	}
	struct buffer words = { 0 };
	pass_on(&words, "capture", invocation->query.scope.capture);
	pass_on(&words, "rank", invocation->query.scope.ranks);
	pass_on(&words, "iteration-marker", input->iteration_marker);
	pass_on(&words, "encoding", input->input.encoding);
	pass_on(&words, "jobs", invocation->jobs ? intern_format(pool, "%" PRId64, invocation->jobs) : NULL);
	pass_on(&words, "memory-limit",
		invocation->memory_limit ? intern_format(pool, "%" PRId64 "K", invocation->memory_limit / KIB) : NULL);
	buffer_add(&words, "--");
	/* A login starts in the home directory, and the user means this one. */
	char *here = get_current_dir_name();
	EACH(path, invocation->operands) {
		buffer_add(&words, " ");
		add_shell_word(&words, **path == '/' || !here ? *path : intern_format(pool, "%s/%s", here, *path));
	}
	free(here);
	enum outcome outcome = gather_digests(&(struct gather_request){
		invocation->nodes, invocation->output, invocation->program,
		invocation->timeout ? invocation->timeout : DEFAULT_TIMEOUT, words.bytes, pool });
	buffer_free(&words);
	return (int)outcome;
}
