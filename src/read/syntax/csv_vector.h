/* Finds the cells of a regular CSV row, 64 bytes at a time, with SSE2, NEON or plain C. */
#pragma once

#include "base/common.h"

enum { CSV_VECTOR_SIZE = 64 };

/*
 * A regular row is one line of `count` cells between commas, ended by LF or CRLF, with no NUL, in which a cell that
 * has quotes starts and ends with one and doubles the others. libcsv reads such a row the same way.
 *
 * Returns its length with the line end, or 0 if it is not regular. Cell i lies from edges[i] to edges[i + 1] - 1;
 * `edges` has room for count + CSV_VECTOR_SIZE + 1. The text ends in CSV_VECTOR_SIZE NULs.
 */
size_t split_regular_row(const char *row, size_t count, uint32_t *edges);
