/* File names as text; nothing here touches the disk. */
#pragma once

#include "base/buffer.h"

/* The caller frees these. */
char *path_join(const char *directory, const char *name);
char *path_parent(const char *path);

/* Returns the last part of the path, or all of it if it ends in a slash. */
const char *path_name(const char *path);

/* Whether `path` lies below `directory`, or is that directory. */
bool path_within(const char *path, const char *directory);

/* Returns what follows `directory` in `path`: the whole path if it lies elsewhere, and its name if they are equal. */
const char *path_below(const char *path, const char *directory);

/* Adds `word` so that a shell reads it back as one argument. */
void add_shell_word(struct buffer *out, const char *word);
