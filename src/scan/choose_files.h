/* Captures hold the same data more than once: repeated exports, two layouts, copies. Each fact is read once. */
#pragma once

#include "scan/capture.h"

/* Marks the files that are not to be read as superseded, and sorts all by kind, device and slice. */
void choose_files(struct capture *capture);

/* Whether a directory of this name is one that a parser fills. */
bool is_output_directory(const char *name);
