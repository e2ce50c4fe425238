/* Files that hold profiles, or may, but that npuscope does not read. */
#pragma once

#include "read/reading.h"

/* Whether the name alone shows an archive, a workbook or the like. */
bool has_unsupported_name(const char *path);

/* Notes what the file is and the way out, by its name or its first bytes. False if it is of no such kind. */
bool note_unsupported(const struct reading *reading, enum severity severity);
