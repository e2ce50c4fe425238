#include "output/saved_file.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

enum { PERMISSION_BITS = S_IRWXU | S_IRWXG | S_IRWXO };

/* The draft that is being written, or NULL. A signal handler can reach nothing but globals. */
static const char *_Atomic draft_in_hand;

static void remove_draft_and_end(int number)
{
	const char *draft = draft_in_hand;
	if (draft)
		unlink(draft);

	signal(number, SIG_DFL);
	raise(number);
}

/* A signal that is ignored, as under nohup, or that the explorer handles, does not end the program at once. */
static void catch_ending_signals(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

	struct sigaction removal = { .sa_handler = remove_draft_and_end };
	sigfillset(&removal.sa_mask);

	for (size_t i = 0; i < COUNT_OF(signals); i++) {
		struct sigaction before;
		if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
			sigaction(signals[i], &removal, NULL);
	}
}

/* Such a link leads to a file that someone has open. */
static bool is_descriptor(const char *path)
{
	return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") || starts_with(path, "/proc/");
}

static bool may_replace(const char *path)
{
	char *directory = path_parent(path);
	bool allowed = access(path, W_OK) == 0 && access(directory, W_OK) == 0;

	free(directory);
	return allowed;
}

/* The file that a rename would replace, or NULL if it is behind a link and permissions forbid that. */
static char *rename_target(const char *path, bool is_link)
{
	char *target = realpath(path, NULL);
	if (target && is_link && !may_replace(target)) {
		free(target);
		return NULL;
	}

	return target;
}

static void free_paths(struct saved_file *file)
{
	draft_in_hand = NULL;
	free(file->draft);
	free(file->path);
}

/* Takes over `path`. */
static bool open_draft(struct saved_file *file, char *path)
{
	file->path = path;
	file->draft = format_text("%s.%ld.part", path, (long)getpid());

	draft_in_hand = file->draft;
	catch_ending_signals();
	file->out = fopen(file->draft, "wxe");

	if (!file->out)
		free_paths(file);
	return file->out != NULL;
}

static bool open_in_place(struct saved_file *file, const char *path)
{
	file->path = copy_text(path);
	file->draft = NULL;
	file->out = fopen(path, "we");

	if (!file->out)
		free_paths(file);
	return file->out != NULL;
}

bool saved_file_open(struct saved_file *file, const char *path)
{
	struct stat status;
	if (lstat(path, &status) != 0)
		return open_draft(file, copy_text(path));

	/* A rename would replace a device, a pipe or a link that leads nowhere, and not write to it. */
	bool is_link = S_ISLNK(status.st_mode);
	bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
	char *target = is_regular && !is_descriptor(path) ? rename_target(path, is_link) : NULL;
	if (!target)
		return open_in_place(file, path);

	if (!open_draft(file, target))
		return false;

	fchmod(fileno(file->out), status.st_mode & PERMISSION_BITS);
	return true;
}

bool saved_file_close(struct saved_file *file)
{
	bool saved = !ferror(file->out);
	if (fclose(file->out) != 0)
		saved = false;
	if (saved && file->draft)
		saved = rename(file->draft, file->path) == 0;

	int cause = errno;
	if (!saved && file->draft)
		unlink(file->draft);
	free_paths(file);

	errno = cause;
	return saved;
}

void saved_file_discard(struct saved_file *file)
{
	fclose(file->out);
	if (file->draft)
		unlink(file->draft);

	free_paths(file);
}
