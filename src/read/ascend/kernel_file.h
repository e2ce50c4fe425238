/* An open kernel table, which the general reader and the fast path take turns on. */
#pragma once

#include "read/shared/pipe_ratios.h"
#include "read/shared/signatures.h"
#include "records/kernels.h"

enum { START = SIGNATURE_TEXT_COUNT, DURATION, STEP, STREAM, DEVICE, OWN_FIELD_COUNT };
enum { FIELD_COUNT = OWN_FIELD_COUNT + COUNTER_COUNT };

struct kernel_file {
	struct csv_file csv;
	struct csv_field fields[FIELD_COUNT];
	struct reading *reading;
	struct signatures signatures;
	size_t first; /* this file's first call in the records */
	bool shed, keeps_calls; /* some calls went to the grouper; no more may */
	struct {
		size_t count;
		int64_t first_line;
	} impossible_counters;
};

/* Reads rows up to the first that is irregular or would get a note, and leaves the file there. Returns how many. */
size_t read_regular_calls(struct kernel_file *file);
/* Hands the calls so far to the grouper, if there is one and nothing at the file's end could change them. */
void shed_calls(struct kernel_file *file);
