/* What to tell the user about a capture's state. Each adds plain sentences, or nothing if there is nothing to say. */
#pragma once

#include "scan/capture.h"

/* The expected files that a parsed capture lacks, and what cannot be analysed without them. */
void add_missing_files(struct buffer *out, const struct capture *capture);
void add_ruled_out(struct buffer *out, const struct capture *capture);
bool lacks_files(const struct capture *capture);

/* Why the capture is invalid or unparsed. */
void add_fault(struct buffer *out, const struct capture *capture);
void add_advice(struct buffer *out, const struct capture *capture);
void add_next_step(struct buffer *out, const struct capture *capture);
