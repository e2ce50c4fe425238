/* Tells a capture's directory from any other. */
#pragma once

#include "scan/capture.h"
#include "scan/listing.h"

/* Returns CAPTURE_FILES if the directory is no capture. `name` is its real name, which "." hides. */
enum capture_kind recognise_directory(const char *path, const char *name, const struct listing *listing);

/* The N of a directory named device_N, or NONE. */
int64_t device_of_directory(const char *name);
