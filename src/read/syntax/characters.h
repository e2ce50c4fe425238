/* Classes of characters that the readers of text share. They are the same in every locale. */
#pragma once

#include "base/text.h"

#define DIGITS "0123456789"

static inline bool is_decimal_digit(char character)
{
	return character >= '0' && character <= '9';
}

/* The bytes that a UTF-8 byte order mark takes at the start of the text, or 0 if it has none. */
static inline size_t byte_order_mark_length(const char *text)
{
	static const char mark[] = "\xef\xbb\xbf";
	return starts_with(text, mark) ? strlen(mark) : 0;
}
