/* Python frames, as the profiler spells them: "train.py(88): log_metrics". */
#pragma once

#include "base/intern.h"
#include "records/records.h"

/* Whether it is a frame of Python code that is neither an installed package's nor Python's own. */
bool is_user_frame(const char *frame, size_t length);
/* Steps through a span's stack. Returns the frame's length, 0 at the end. */
size_t next_frame(const char **stack, const char **frame);
/* The innermost such frame of a stack, interned and without its directory; or NULL. */
const char *user_frame_in(const char *stack, struct text_pool *pool);
