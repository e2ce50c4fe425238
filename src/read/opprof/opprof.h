/* What the readers of msopprof's files share. */
#pragma once

#include "read/reading.h"

/* "OpName/0" for a file of one launch among several, and else "". Interned. */
const char *opprof_run(const struct reading *reading);
/* "core0.veccore1", from the file's name or else its directory's; or NULL. */
const char *opprof_core(const struct reading *reading);
bool is_core_name(const char *name);
/* Hexadecimal with 0x, or decimal. NONE if it is neither. */
int64_t parse_address(const char *text);
/* Lines of "path:line" as in struct cost; NULL for none. */
const char *intern_code_stack(struct text_pool *pool, const char *lines);
/* With the documentation's VEC as the files' VECTOR. */
const char *intern_pipe(struct text_pool *pool, const char *name, size_t length);
/* The instructions and flags of a trace that starts at that offset. */
enum read_result read_pipeline_at(struct reading *reading, int64_t offset);
