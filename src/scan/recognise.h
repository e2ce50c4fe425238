/* Tells a capture's directory from any other, and gathers its files. */
#pragma once

#include "base/dictionary.h"
#include "scan/capture.h"
#include "scan/listing.h"

struct scanner {
	struct text_pool *pool;
	const struct job *job;
	const char *encoding;
	struct dictionary visited; /* identities of the directories listed */
};

/* CAPTURE_FILES if the directory is no capture. `name` is its real name, which "." hides. */
enum capture_kind recognise_directory(const char *path, const char *name, const struct listing *listing);

/* The capture with its files and devices, not yet examined. The caller frees it. */
struct capture *gather_capture(struct scanner *scanner, enum capture_kind kind, const char *path,
			       const struct listing *listing);

/* Sets the size of a recognised file. False, with a note, if it is no regular file. */
bool measure_file(struct data_file *file, struct notes *notes);
