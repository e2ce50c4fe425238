/* One directory's entries, in natural order. */
#pragma once

#include <sys/types.h>

#include "table/notes.h"

struct directory_entry {
	char *name;
	bool directory; /* it is a directory, or a link to one */
	bool link;
};

struct listing {
	VECTOR(struct directory_entry) entries;

	/* This is the same by whichever path the directory is reached. */
	struct {
		dev_t device;
		ino_t inode;
	} identity;
};

/* It is false, with a note and an empty listing, if the directory cannot be read. */
bool listing_read(struct listing *listing, const char *path, struct notes *notes);
void listing_free(struct listing *listing);
