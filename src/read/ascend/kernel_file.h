/* An open kernel table, which the general reader and the fast path take turns on. */
#pragma once

#include "read/shared/pipe_ratios.h"
#include "read/shared/signatures.h"
#include "records/kernels.h"

/* A table's fields are the texts of a signature, then these, then the hardware counters. */
enum { START = SIGNATURE_TEXT_COUNT, DURATION, STEP, STREAM, DEVICE, FIRST_COUNTER };
enum { FIELD_COUNT = FIRST_COUNTER + COUNTER_COUNT };

struct kernel_file {
	struct csv_file csv;
	struct csv_field fields[FIELD_COUNT];
	struct reading *reading;
	struct signatures signatures;

	size_t first; /* the number of this file's first call in the records */
	bool has_grouped; /* some calls went to the grouper */
	bool keeps_calls; /* no more calls may go to the grouper */

	struct {
		size_t count;
		int64_t first_line;
	} impossible_counters;
};

/* Reads rows up to the first that is irregular or would get a note, and leaves the file there. Returns how many. */
size_t read_regular_calls(struct kernel_file *file);

/* Hands the calls so far to the grouper, if there is one and nothing at the file's end could change them. */
void hand_calls_to_grouper(struct kernel_file *file);
