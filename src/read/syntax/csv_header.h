/* Finds the header of a CSV file, whatever its delimiter and whatever title rows come first. */
#pragma once

#include "read/syntax/csv_file.h"

/*
 * Sets the file's delimiter, header, columns and spellings, and leaves it at the row after the header.
 * Returns false, with a note, if no row will do.
 */
bool csv_header_read(struct csv_file *file);
