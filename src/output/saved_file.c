#include "output/saved_file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

/* Such a link leads to a file that someone has open. */
static bool is_descriptor(const char *path)
{
	return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") || starts_with(path, "/proc/");
}

/* The file that a rename would replace; NULL if it is behind a link, and permissions forbid that. */
static char *replaceable(const char *path, bool linked)
{
	char *target = realpath(path, NULL), *directory = target ? path_parent(target) : NULL;
	bool allowed = target && (!linked || (access(target, W_OK) == 0 && access(directory, W_OK) == 0));
	free(directory);
	if (allowed)
		return target;
	free(target);
	return NULL;
}

bool saved_file_open(struct saved_file *file, const char *path)
{
	struct stat status;
	/* A rename would replace a device, a pipe or a link that leads nowhere, and not write to it. */
	bool exists = lstat(path, &status) == 0, linked = exists && S_ISLNK(status.st_mode);
	bool regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
	char *target = regular && !is_descriptor(path) ? replaceable(path, linked) : NULL;
	*file = (struct saved_file){ .path = target ? target : copy_text(path) };
	file->draft = target || !exists ? format_text("%s.%ld.part", file->path, (long)getpid()) : NULL;
	file->out = file->draft ? fopen(file->draft, "wxe") : fopen(path, "we");
	if (file->out && target)
		fchmod(fileno(file->out), status.st_mode & 0777);
	if (!file->out) {
		free(file->draft);
		free(file->path);
	}
	return file->out != NULL;
}

bool saved_file_close(struct saved_file *file)
{
	bool written = !ferror(file->out);
	written = fclose(file->out) == 0 && written && (!file->draft || rename(file->draft, file->path) == 0);
	int cause = errno;
	if (!written && file->draft)
		unlink(file->draft);
	free(file->draft);
	free(file->path);
	errno = cause;
	return written;
}

void saved_file_discard(struct saved_file *file)
{
	fclose(file->out);
	if (file->draft)
		unlink(file->draft);
	free(file->draft);
	free(file->path);
}
