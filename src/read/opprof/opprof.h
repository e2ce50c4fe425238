/* What the readers of msopprof's files share. */
#pragma once

#include "read/reading.h"

/* The launch that the file is of, interned: "OpName/0" or "#2" if it is one among several, and else "". */
const char *opprof_run(const struct reading *reading);

/* The core that the file's name or else its directory's gives, such as "core0.veccore1"; or NULL. It is interned. */
const char *opprof_core(const struct reading *reading);

bool is_core_name(const char *name);

/* Reads hexadecimal with 0x, or decimal. Returns NONE if the text is neither, or is NULL. */
int64_t parse_address(const char *text);

/* Turns lines of "path:line" into the stack that a struct cost has. Returns NULL if there are none. */
const char *intern_code_stack(struct text_pool *pool, const char *lines);

/* Interns a pipe's name, with the documentation's VEC spelt as the files' VECTOR. */
const char *intern_pipe(struct text_pool *pool, const char *name, size_t length);

/* Reads the instructions and flags of a trace that starts at that offset. */
enum read_result read_pipeline_at(struct reading *reading, int64_t offset);
