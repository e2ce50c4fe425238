/* Data outside any capture: files of one directory that are named alike are taken as one recording. */
#pragma once

#include "base/dictionary.h"
#include "scan/capture.h"

/* It starts zeroed. Its owner takes or frees what `captures` point to. */
struct loose_files {
	/* Each directory, label and rank has a number, which is the place of its capture. */
	struct dictionary keys;
	VECTOR(struct capture *) captures;

	/* Each directory that was looked at above the inputs has a number too, and its capture or else NULL. */
	struct dictionary directories;
	VECTOR(struct capture *) enclosing;
};

/* `top` is the path that the user gave, and no capture reaches above it. */
void loose_files_add(struct loose_files *loose, struct text_pool *pool, const struct data_file *file, const char *top);

/* Joins a directory's only ranked file, such as a database, to the unranked ones beside it. */
void loose_files_settle(struct loose_files *loose);

/* If `top` lies inside a capture, gives the loose captures below it that capture's identity and warning. */
void loose_files_inherit(struct loose_files *loose, struct text_pool *pool, const char *top, const char *real_top);

void loose_files_free(struct loose_files *loose);
