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
	if (invocation->command->bit == FOR_GATHER)
		return true;

	const char *path = invocation->output;
	bool is_report = invocation->command->bit & (FOR_REPORT | FOR_EXPLORE);
	if (!path || !is_report || invocation->format != FORMAT_CSV)
		return false;

	struct stat status;
	if (stat(path, &status) == 0)
		return S_ISDIR(status.st_mode);
	return !ends_with(path, ".csv");
}

int refuse_output(const struct invocation *invocation, const char *reason)
{
	write_message(stderr, _("%s cannot be written: %s."), invocation->output, reason);
	return OUTCOME_NO_DATA;
}

static bool is_profiler_file(const struct invocation *invocation)
{
	struct stat status;
	if (stat(invocation->output, &status) != 0 || !S_ISREG(status.st_mode))
		return false;

	struct data_file file;
	struct reading reading = { .path = invocation->output, .pool = invocation->pool };
	if (!data_file_recognise_content(&file, &reading) || file.kind == FILE_OTHER_CSV)
		return false;

	return !*file.label || file_kind_is_foreign(file.kind);
}

static int run_into_file(struct invocation *invocation)
{
	struct saved_file file;
	if (!saved_file_open(&file, invocation->output))
		return refuse_output(invocation, error_text(errno));

	dup2(fileno(file.out), STDOUT_FILENO);
	int status = invocation->command->run(invocation);

	bool written_in_full = fflush(stdout) == 0 && !ferror(stdout);
	bool failed_without_output = status != OUTCOME_DONE && ftell(stdout) <= 0;
	if (!written_in_full || failed_without_output) {
		saved_file_discard(&file);
		return status;
	}

	if (!saved_file_close(&file))
		return refuse_output(invocation, error_text(errno));
	return status;
}

int run_into_output(struct invocation *invocation)
{
	if (!invocation->output || writes_directory(invocation))
		return invocation->command->run(invocation);

	if (invocation->command->bit != FOR_DIGEST && ends_with(invocation->output, DIGEST_EXTENSION))
		return refuse_output(invocation, _("that is a digest's name"));
	if (is_profiler_file(invocation))
		return refuse_output(invocation, _("it is a profiler's file"));

	return run_into_file(invocation);
}
