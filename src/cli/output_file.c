#include "cli/output_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "output/output.h"
#include "output/saved_file.h"
#include "scan/digest_file.h"

bool writes_directory(const struct invocation *invocation)
{
	struct stat status;
	const char *path = invocation->output;
	if (invocation->command->bit == FOR_GATHER)
		return true;
	if (!path || invocation->format != FORMAT_CSV || !(invocation->command->bit & (FOR_REPORT | FOR_EXPLORE)))
		return false;
	return stat(path, &status) == 0 ? S_ISDIR(status.st_mode) : !ends_with(path, ".csv");
}

int refuse_output(const struct invocation *invocation, const char *reason)
{
	write_message(stderr, _("%s cannot be written: %s."), invocation->output, reason);
	return OUTCOME_NO_DATA;
}

static bool is_profiler_file(const struct invocation *invocation)
{
	struct stat status;
	struct data_file file;
	bool known =
		stat(invocation->output, &status) == 0 && S_ISREG(status.st_mode) &&
		data_file_recognise_content(&file, &(struct reading){ invocation->output, .pool = invocation->pool });
	return known && file.kind != FILE_OTHER_CSV && (!*file.label || file_kind_is_foreign(file.kind));
}

int run_into_output(struct invocation *invocation)
{
	struct saved_file file;
	if (!invocation->output || writes_directory(invocation))
		return invocation->command->run(invocation);
	if (invocation->command->bit != FOR_DIGEST && ends_with(invocation->output, DIGEST_EXTENSION))
		return refuse_output(invocation, _("that is a digest's name"));
	if (is_profiler_file(invocation))
		return refuse_output(invocation, _("it is a profiler's file"));
	if (!saved_file_open(&file, invocation->output))
		return refuse_output(invocation, error_text(errno));
	dup2(fileno(file.out), STDOUT_FILENO);
	int status = invocation->command->run(invocation);
	bool whole = fflush(stdout) == 0 && !ferror(stdout);
	if (!whole || (status && ftell(stdout) <= 0))
		saved_file_discard(&file);
	else if (!saved_file_close(&file))
		status = refuse_output(invocation, error_text(errno));
	return status;
}
