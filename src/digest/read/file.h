/* One digest file, which its captures share. Only this directory looks inside it. */
#pragma once

#include <pthread.h>
#include <sys/stat.h>

#include "digest/format.h"
#include "digest/read/unpacker.h"

struct digest {
	pthread_mutex_t lock; /* held while records are read */
	struct reading reading;
	struct unpacker unpacker; /* stays open from one capture's records to the next's */
	struct stat status; /* as it was when first read */
	int64_t version;
	struct about_row about;
	size_t entries; /* the captures that still use it */
	size_t parts_read;
};

/* What a capture keeps of the digest that it comes from. */
struct digest_entry {
	struct digest *digest;
	int64_t number;
	struct part_row parts[DIGEST_PART_COUNT]; /* in the order of digest_parts; an absent one has no name */
};

/* It starts closed. Its faults go to `notes`. */
struct digest *digest_new(const char *path, struct text_pool *pool, struct notes *notes);
void digest_free(struct digest *digest);

/* Does nothing if it is open. Returns false, with a note, if the file cannot be read or has changed. */
bool digest_open(struct digest *digest);
void digest_close(struct digest *digest);

/* Whether so many digests are open that one should be closed as soon as it has been read. */
bool too_many_digests_open(void);

/* Whether a fault has been found since it was opened. */
bool digest_failed(const struct digest *digest);

/* Adds a capture's notes on one part, or with a NULL `part` those from the scan. */
void digest_read_notes(struct digest *digest, int64_t number, const char *part, struct notes *notes);
