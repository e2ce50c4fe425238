/* Files that only the tools that wrote them can read, and the commands that export them. */
#pragma once

#include "base/buffer.h"
#include "scan/survey.h"

/* Adds nothing unless the capture is just such a file. */
void add_export_command(struct buffer *out, const struct capture *capture);

/* Notes the command for each closed file that has no export beside it. */
void note_closed_files(const struct survey *survey);
