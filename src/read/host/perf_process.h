/* Runs perf to turn a perf.data file into text. */
#pragma once

#include "read/syntax/lines.h"

/* Passes on every line that "perf script" prints for the file. If perf fails, a note says how to run it by hand. */
enum read_result read_lines_from_perf(struct reading *reading, line_listener *listener, void *context);
