/* A file that appears whole or not at all. Failures leave their cause in errno. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct saved_file {
	FILE *out;
	char *path;
	char *draft; /* what `out` writes to until it is renamed; NULL for a device or a pipe */
};

/*
 * If it succeeds, the caller ends with either saved_file_close or saved_file_discard, before it opens another.
 * A signal that ends the program meanwhile removes the draft.
 */
bool saved_file_open(struct saved_file *file, const char *path);

/* Puts the draft in the file's place, unless any write failed. */
bool saved_file_close(struct saved_file *file);

/* Removes the draft, and so leaves an earlier file as it was. */
void saved_file_discard(struct saved_file *file);
