#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

/* Spares a short text several small reallocations. */
enum { SPARE_BYTES = 32 };

/* Makes room for `extra` more bytes and the NUL after them. */
static void reserve(struct buffer *buffer, size_t extra)
{
	if (buffer->bytes && buffer->length + extra < buffer->capacity)
		return;

	buffer->capacity = MAX(2 * buffer->capacity, buffer->length + extra + SPARE_BYTES);
	buffer->bytes = reallocate(buffer->bytes, buffer->capacity, 1);
}

void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t length)
{
	reserve(buffer, length);
	if (length)
		memcpy(buffer->bytes + buffer->length, bytes, length);

	buffer->length += length;
	buffer->bytes[buffer->length] = '\0';
}

void buffer_add(struct buffer *buffer, const char *text)
{
	buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_repeat(struct buffer *buffer, const char *text, int times)
{
	static const char spaces[] = "                                                                ";
	const int most = sizeof(spaces) - 1;

	/* Padding is most of a wide table. */
	for (; times > 0 && strcmp(text, " ") == 0; times -= most)
		buffer_add_bytes(buffer, spaces, (size_t)MIN(times, most));

	for (int i = 0; i < times; i++)
		buffer_add(buffer, text);
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list values)
{
	char *text;
	if (vasprintf(&text, format, values) < 0)
		text = NULL;

	buffer_add(buffer, allocated(text));
	free(text);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	buffer_vformat(buffer, format, values);
	va_end(values);
}

void buffer_separate(struct buffer *buffer, const char *separator)
{
	if (buffer->length)
		buffer_add(buffer, separator);
}

const char *buffer_text(const struct buffer *buffer)
{
	return buffer->bytes ? buffer->bytes : "";
}

void buffer_truncate(struct buffer *buffer, size_t length)
{
	if (length >= buffer->length)
		return;

	buffer->length = length;
	buffer->bytes[length] = '\0';
}

void buffer_clear(struct buffer *buffer)
{
	buffer_truncate(buffer, 0);
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->bytes);
	*buffer = (struct buffer){ 0 };
}

char *format_text(const char *format, ...)
{
	struct buffer buffer = { 0 };
	va_list values;

	va_start(values, format);
	buffer_vformat(&buffer, format, values);
	va_end(values);

	return buffer.bytes;
}
