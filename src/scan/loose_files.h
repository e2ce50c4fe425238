/* Data outside any capture: files of one directory, named alike, are taken as one recording. */
#pragma once

#include "scan/recognise.h"

/* Starts zeroed. Its owner takes or frees what `captures` point to. */
struct loose_files {
	struct dictionary keys; /* directory and label */
	VECTOR(struct capture *) captures;

	struct dictionary directories; /* those above the inputs that were looked at */
	VECTOR(struct capture *) enclosing; /* of each, or NULL if it is no capture */
};

/* `top` is the path that the user gave: no capture reaches above it. */
void loose_files_add(struct loose_files *loose, struct text_pool *pool, const struct data_file *file, const char *top);

/* Joins a directory's only ranked file, such as a database, to the unranked ones beside it. */
void loose_files_settle(struct loose_files *loose);

/* If `top` lies inside a capture, gives the loose captures below it that capture's identity and warning. */
void loose_files_inherit(struct loose_files *loose, struct scanner *scanner, const char *top, const char *real_top);
void loose_files_free(struct loose_files *loose);
