/* What to tell the user about a capture's state. Each add_ function adds nothing if there is nothing to say. */
#pragma once

#include "scan/capture.h"

/* Lists the expected files that a parsed capture lacks. */
void add_missing_files(struct buffer *out, const struct capture *capture);
bool lacks_files(const struct capture *capture);

/* Lists what cannot be analysed without the missing files. */
void add_ruled_out(struct buffer *out, const struct capture *capture);

/* Says why the capture is invalid or unparsed. */
void add_fault(struct buffer *out, const struct capture *capture);

/* Says what is wrong, if anything, and how to take a better capture. */
void add_advice(struct buffer *out, const struct capture *capture);

/* Gives the command or action that would make the capture usable. */
void add_next_step(struct buffer *out, const struct capture *capture);
