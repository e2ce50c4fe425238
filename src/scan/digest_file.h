/* A digest file as a source of captures and of their records. Safe to use from any thread. */
#pragma once

#include "scan/capture.h"

#define DIGEST_EXTENSION ".npuscope"

struct digest_list {
	VECTOR(struct capture *) captures; /* the caller's; the file is let go with the last of them */
	struct notes notes;
};

/* Adds to an empty list. A file with any fault gives a note, and no capture. */
void digest_read_captures(struct digest_list *list, const char *path, struct text_pool *pool);
void digest_entry_free(struct digest_entry *entry);

/* Of a capture from a digest. Never NULL. */
struct records *digest_records(const struct capture *capture, enum record_kind kind, const struct job *job);
/* Its share of the file if it has such records, else 0. */
int64_t digest_bytes(const struct capture *capture, enum record_kind kind);
bool digest_folds_steps(const struct capture *capture);
/* ns since the epoch. */
int64_t digest_made_at(const struct capture *capture);

/* Whether digests hold such records at all. */
bool digest_keeps(enum record_kind kind);
