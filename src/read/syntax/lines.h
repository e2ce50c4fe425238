/* A text file, a line at a time. */
#pragma once

#include "read/reading.h"

/* The line has no line end, and may be changed. Lines count from 1. Returns false to stop. */
typedef bool line_listener(void *context, char *line, int64_t number);

/* A line past the limit ends the file, with a note. READ_FAILED if no line could be read. */
enum read_result read_lines(struct reading *reading, line_listener *listener, void *context);

/* Whether any line passes the test, which may change the line. */
bool any_line(const char *head, bool (*test)(char *line));
