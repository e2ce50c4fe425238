/* Reads which captures a digest file holds. Safe to use from any thread. */
#pragma once

#include "scan/capture.h"

struct digest_list {
	VECTOR(struct capture *) captures; /* the caller's; the file is let go with the last of them */
	struct notes notes;
};

/* Adds to an empty list. A file with any fault gives a note, and no capture. */
void digest_read_captures(struct digest_list *list, const char *path, struct text_pool *pool);

/* When the capture's digest was made, in ns since the epoch. */
int64_t digest_made_at(const struct capture *capture);
