/* Text that grows. A zeroed buffer is empty; its owner calls buffer_free. */
#pragma once

#include <stdarg.h>

#include "base/common.h"

struct buffer {
	char *bytes; /* ends in a NUL once anything was added */
	size_t length, capacity;
};

void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add(struct buffer *buffer, const char *text);
void buffer_repeat(struct buffer *buffer, const char *text, int times);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(struct buffer *buffer, const char *format, va_list values) PRINTF_LIKE(2, 0);

/* Adds `separator` unless the buffer is empty. */
void buffer_separate(struct buffer *buffer, const char *separator);

/* The text is never NULL, and is valid until the buffer next changes. */
const char *buffer_text(const struct buffer *buffer);

/* These shorten the text, and keep the memory for what is added next. */
void buffer_truncate(struct buffer *buffer, size_t length);
void buffer_clear(struct buffer *buffer);

/* Leaves the buffer empty, and fit to be used again. */
void buffer_free(struct buffer *buffer);

/* Formats as printf does. The caller frees the result. */
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);
