/* One directory's entries, in natural order. */
#pragma once

#include <sys/types.h>

#include "table/notes.h"

struct entry {
	char *name;
	bool directory; /* or a link to one */
	bool link;
};

struct listing {
	VECTOR(struct entry) entries;
	struct {
		dev_t device;
		ino_t inode;
	} identity;
};

/* False, with a note and an empty listing, if the directory cannot be read. */
bool listing_read(struct listing *listing, const char *path, struct notes *notes);
void listing_free(struct listing *listing);
