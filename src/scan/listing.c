#include "scan/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static int by_name(const void *a, const void *b)
{
	return strverscmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

static struct entry describe(DIR *directory, const struct dirent *found)
{
	struct entry entry = { copy_text(found->d_name), found->d_type == DT_DIR, found->d_type == DT_LNK };
	struct stat status;
	/* Some network file systems give no type. */
	if (found->d_type == DT_UNKNOWN && fstatat(dirfd(directory), entry.name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
		entry.directory = S_ISDIR(status.st_mode);
		entry.link = S_ISLNK(status.st_mode);
	}
	if (entry.link)
		entry.directory = fstatat(dirfd(directory), entry.name, &status, 0) == 0 && S_ISDIR(status.st_mode);
	return entry;
}

bool listing_read(struct listing *listing, const char *path, struct notes *notes)
{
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
	for (const struct dirent *found; (found = readdir(directory));)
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
