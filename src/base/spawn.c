#include "base/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

enum { READING_END, WRITING_END };

static void init_redirections(posix_spawn_file_actions_t *actions, int output, int errors)
{
	posix_spawn_file_actions_init(actions);
	posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_adddup2(actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(actions, errors, STDERR_FILENO);
}

/* Worker threads block signals, and a child would inherit that. */
static void init_unblocked_signals(posix_spawnattr_t *attributes)
{
	sigset_t none;
	sigemptyset(&none);

	posix_spawnattr_init(attributes);
	posix_spawnattr_setsigmask(attributes, &none);
	posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK);
}

int spawn_for_output(const char *const *words, int errors, pid_t *child, int *output)
{
	*output = -1;
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) != 0)
		return errno;

	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	init_redirections(&actions, ends[WRITING_END], errors);
	init_unblocked_signals(&attributes);

	int error = posix_spawnp(child, words[0], &actions, &attributes, (char **)words, environ);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[WRITING_END]);
	*output = ends[READING_END];
	return error;
}
