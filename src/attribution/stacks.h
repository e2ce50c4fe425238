/* Python frames, as the profiler spells them: "train.py(88): log_metrics". */
#pragma once

#include "base/common.h"
#include "base/intern.h"

/* Whether it is a frame of Python code that belongs neither to an installed package nor to Python itself. */
bool is_user_frame(const char *frame, size_t length);

/*
 * A frame of the user's as "train.py: log_metrics", interned. A traced frame is labelled with one line for its whole
 * life, which is no call site.
 */
const char *frame_without_line(const char *frame, struct text_pool *pool);

/* Steps through a span's stack. Returns the frame's length, or 0 at the end. */
size_t next_frame(const char **stack, const char **frame);

/* A stack's innermost frame of the user's code, interned and without its directory; or NULL. */
const char *user_frame_in(const char *stack, struct text_pool *pool);
