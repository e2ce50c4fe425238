/* A file that appears whole or not at all. Failures leave their cause in errno. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct saved_file {
	FILE *out;
	char *path, *draft; /* a device or a pipe has no draft */
};

bool saved_file_open(struct saved_file *file, const char *path);
bool saved_file_close(struct saved_file *file);
void saved_file_discard(struct saved_file *file);
