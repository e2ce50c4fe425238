#include "scan/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static int by_name(const void *left, const void *right)
{
	const struct directory_entry *a = left;
	const struct directory_entry *b = right;
	return strverscmp(a->name, b->name);
}

static struct directory_entry describe(DIR *directory, const struct dirent *found)
{
	struct directory_entry entry = {
		.name = copy_text(found->d_name),
		.directory = found->d_type == DT_DIR,
		.link = found->d_type == DT_LNK,
	};

	/* Some network file systems give no type. */
	struct stat status;
	if (found->d_type == DT_UNKNOWN && fstatat(dirfd(directory), entry.name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
		entry.directory = S_ISDIR(status.st_mode);
		entry.link = S_ISLNK(status.st_mode);
	}

	if (entry.link && fstatat(dirfd(directory), entry.name, &status, 0) == 0)
		entry.directory = S_ISDIR(status.st_mode);

	return entry;
}

bool listing_read(struct listing *listing, const char *path, struct notes *notes)
{
	/* The identity serves as a key, so any padding in it must be zero too. */
	memset(listing, 0, sizeof(*listing));

	DIR *directory = opendir(path);
	struct stat status;
	if (!directory || fstatat(dirfd(directory), ".", &status, 0) != 0) {
		notes_add(notes, SEVERITY_WARNING, path, _("the directory cannot be read: %s"), error_text(errno));
		if (directory)
			closedir(directory);
		return false;
	}

	listing->identity.device = status.st_dev;
	listing->identity.inode = status.st_ino;

	for (const struct dirent *found = readdir(directory); found; found = readdir(directory))
		if (strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0)
			VECTOR_PUSH(listing->entries, describe(directory, found));
	closedir(directory);

	VECTOR_SORT(listing->entries, by_name);
	return true;
}

void listing_free(struct listing *listing)
{
	EACH(entry, listing->entries)
		free(entry->name);
	free(listing->entries.items);
}
