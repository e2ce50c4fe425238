#include "output/saved_file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"

bool saved_file_open(struct saved_file *file, const char *path)
{
	struct stat status;
	/* A rename would replace a device or a link, not write to it. */
	bool in_place = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
	*file = (struct saved_file){ .path = path,
				     .draft = in_place ? NULL : format_text("%s.%ld.part", path, (long)getpid()) };
	file->out = in_place ? fopen(path, "we") : fopen(file->draft, "wxe");
	if (!file->out)
		free(file->draft);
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
	errno = cause;
	return written;
}

void saved_file_discard(struct saved_file *file)
{
	fclose(file->out);
	if (file->draft)
		unlink(file->draft);
	free(file->draft);
}
