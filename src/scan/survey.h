/* Everything found under the paths that the user gave. It reads listings, markers and the heads of files. */
#pragma once

#include "scan/capture.h"

struct survey_request {
	const char *const *paths;
	size_t path_count;
	const char *encoding;
	unsigned threads;
};

struct survey {
	const char *root; /* the deepest directory that holds all the paths; NULL if their spelling shows none */
	const char *title; /* a short name for the input */
	VECTOR(struct capture *) captures; /* by rank, then by name */
	enum family family; /* the one that prevails among the captures */
	size_t run_count; /* of that family */
	struct notes notes; /* those that belong to no capture */
};

/* Adds the captures of the digests that the scan found, which it cannot read itself. */
typedef void digest_reader(struct survey *survey, const char *const *paths, size_t count, struct text_pool *pool,
			   unsigned threads);

/* `job` may be NULL. */
void survey_scan(struct survey *survey, const struct survey_request *request, digest_reader *add_digests,
		 struct text_pool *pool, const struct job *job);
void survey_free(struct survey *survey);

bool survey_is_on_gpus(const struct survey *survey);
