/*
 * Usage: monkey SEED ACTIONS DIRECTORY COMMAND...
 * Runs the explorer on a terminal of its own with random keys and resizes, and meanwhile truncates and removes files
 * of DIRECTORY. Fails if it crashes, reports to a sanitizer or stops answering.
 */
#include <ftw.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/random.h"

enum { PATIENCE_MS = 120000, SIGNALLED = 128 };

/* Not the keys that quit, suspend or parse. An export takes the name that it is offered. */
static const char *const keys[] = {
	"\r",
	"\r",
	"\r",
	"\r",
	"\r",
	"\177",
	"\177",
	"\t",
	"\t",
	"\033[Z",
	"\033OA",
	"\033OB",
	"\033OB",
	"\033OC",
	"\033OD",
	"\033[5~",
	"\033[6~",
	"\033",
	"e\r",
	"w\r",
	"whost:inf\r",
	"t]]",
	"v\033[6~\r",
	"vjjjj\r",
	"/a\r",
	"fcalls>1\r",
	"算",
	"\025",
	"\027",
	":SELECT * FROM ranks\r",
	"\033[<0;30;12M",
	"\033[<65;40;20M",
};
static const char letters[] = "012345FcmbIMxDHotTvi!jkgG{}hlzs[]/nNf.p-+_CwadZryY?LRKWu ";

static VECTOR(char *) files;

struct session {
	pid_t child;
	int terminal;
};

static int list_file(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)place;
	if (kind == FTW_F)
		VECTOR_PUSH(files, copy_text(path));
	return 0;
}

static int by_name(const void *left, const void *right)
{
	return strcmp(*(char *const *)left, *(char *const *)right);
}

/* False if nothing came. */
static bool drain(const struct session *session, int timeout_ms)
{
	char bytes[1 << 16];
	bool any = false;
	while (poll(&(struct pollfd){ .fd = session->terminal, .events = POLLIN }, 1, any ? 0 : timeout_ms) > 0 &&
	       read(session->terminal, bytes, sizeof(bytes)) > 0)
		any = true;
	return any;
}

static bool type(const struct session *session, const char *text, size_t length)
{
	return write(session->terminal, text, length) == (ssize_t)length;
}

static bool resize(const struct session *session, uint64_t number, bool tiny)
{
	uint64_t most_rows = tiny ? 10 : 70;
	uint64_t most_columns = tiny ? 30 : 250;
	struct winsize size = {
		.ws_row = (unsigned short)(1 + number % most_rows),
		.ws_col = (unsigned short)(1 + number / 100 % most_columns),
	};
	return ioctl(session->terminal, TIOCSWINSZ, &size) == 0;
}

static bool damage_file(uint64_t number)
{
	const char *path = files.items[number % files.count];
	struct stat status;
	if (stat(path, &status) != 0)
		return true;

	/* A high bit chooses, because the low ones have picked the file. */
	if (number & 1 << 20)
		return truncate(path, status.st_size * 2 / 3) == 0;
	return unlink(path) == 0;
}

static bool act(const struct session *session, struct random *random)
{
	uint64_t percentile = random_next(random) % 100;
	uint64_t number = random_next(random) >> 8;

	if (percentile < 8)
		return resize(session, number, percentile < 3);
	if (percentile < 10)
		return damage_file(number);
	if (percentile < 55) {
		const char *key = keys[number % COUNT_OF(keys)];
		return type(session, key, strlen(key));
	}
	return type(session, letters + number % strlen(letters), 1);
}

static bool finish(const struct session *session)
{
	int status = 0;
	pid_t ended = 0;
	kill(session->child, SIGTERM);
	for (int waited = 0; waited < PATIENCE_MS && !ended; waited += 10) {
		ended = waitpid(session->child, &status, WNOHANG);
		if (!ended && !drain(session, 10))
			usleep(10000);
	}

	if (!ended)
		kill(session->child, SIGKILL);
	if (ended && WIFEXITED(status) && WEXITSTATUS(status) == SIGNALLED + SIGTERM)
		return true;
	printf(ended ? "it ended with the wait status %#x\n" : "it did not end\n", status);
	return false;
}

int main(int count, char **arguments)
{
	if (count < 5 || nftw(arguments[3], list_file, 16, FTW_PHYS) != 0 || !files.count)
		return 2;
	VECTOR_SORT(files, by_name);

	struct random random = { .state = strtoull(arguments[1], NULL, 10) };
	long actions = strtol(arguments[2], NULL, 10);
	long done = 0;

	struct session session;
	int errors = dup(STDERR_FILENO);
	session.child = forkpty(&session.terminal, NULL, NULL, &(struct winsize){ .ws_row = 24, .ws_col = 80 });
	if (!session.child) {
		dup2(errors, STDERR_FILENO);
		execvp(arguments[4], arguments + 4);
		_exit(127);
	}

	/* Ctrl-L is always answered, but one may go to end an escape sequence. Every few actions, it is waited for. */
	for (bool alive = drain(&session, PATIENCE_MS); alive && done < actions; done++) {
		alive = act(&session, &random);
		drain(&session, (int)(random_next(&random) % 4));
		if (alive && done % 8 == 0)
			alive = type(&session, "\f\f", 2) && drain(&session, PATIENCE_MS);
	}

	bool survived = finish(&session) && done == actions;
	if (!survived)
		printf("seed %s stopped after %ld actions\n", arguments[1], done);

	EACH(path, files)
		free(*path);
	free(files.items);
	return !survived;
}
