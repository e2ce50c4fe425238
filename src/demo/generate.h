/* Writes a made-up job as real profiler files, for the demo, the tests and the benchmarks. */
#pragma once

#include "base/common.h"

/* Makes a directory for the job inside `parent`, and returns its path for the caller to free; or NULL, with errno. */
char *generate_job(const char *recipe_text, const char *parent);

/* The mean step of the captured ranks, in ns, with nothing written; or NONE unless the recipe runs on a machine. */
int64_t true_step_time(const char *recipe_text);

/* Makes a private directory under TMPDIR, for the caller to remove and free; or returns NULL, with errno. */
char *scratch_directory_new(void);
void scratch_directory_remove(const char *path);
