/* Gathers the files and devices below a capture's directory. */
#pragma once

#include "base/dictionary.h"
#include "scan/capture.h"
#include "scan/listing.h"

struct scanner {
	struct text_pool *pool;
	struct dictionary visited; /* the identities of the directories listed */
};

/* Whether the scanner meets that directory for the first time. It is then remembered. */
bool scanner_visit(struct scanner *scanner, const struct listing *listing);

/* The capture with its files and devices, not yet examined. The caller frees it. */
struct capture *gather_capture(struct scanner *scanner, enum capture_kind kind, const char *path,
			       const struct listing *listing);

/* Sets the size and time of a file. It is false, with a note, if that is no regular file. */
bool measure_file(struct data_file *file, struct notes *notes);
