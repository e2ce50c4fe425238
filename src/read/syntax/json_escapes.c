#include "read/syntax/json_escapes.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { HEX_DIGITS = 4, UNICODE_ESCAPE_LENGTH = 2 + HEX_DIGITS };

/* UTF-16 writes a character past the first plane as a high and a low surrogate, with ten bits in each. */
enum {
	HIGH_SURROGATES = 0xd800,
	LOW_SURROGATES = 0xdc00,
	SURROGATES_END = 0xe000,
	REPLACEMENT_CHARACTER = 0xfffd,
	SECOND_PLANE = 0x10000,
};

/* The value of the \uXXXX at `at`, or -1 if there is none. */
static long code_unit(const char *at)
{
	if (!starts_with(at, "\\u"))
		return -1;

	char digits[HEX_DIGITS + 1] = "";
	memcpy(digits, at + 2, strnlen(at + 2, HEX_DIGITS));
	if (strspn(digits, "0123456789abcdefABCDEF") != HEX_DIGITS)
		return -1;

	return strtol(digits, NULL, 16);
}

/* Takes the \u escape at `*from`, or a pair of them. A NUL or a lone surrogate becomes U+FFFD. */
static long take_character(const char **from)
{
	long code = code_unit(*from);
	*from += UNICODE_ESCAPE_LENGTH;
	if (code && (code < HIGH_SURROGATES || code >= SURROGATES_END))
		return code;

	long low = code_unit(*from);
	bool paired = code >= HIGH_SURROGATES && code < LOW_SURROGATES && low >= LOW_SURROGATES && low < SURROGATES_END;
	if (!paired)
		return REPLACEMENT_CHARACTER;

	*from += UNICODE_ESCAPE_LENGTH;
	return SECOND_PLANE + ((code - HIGH_SURROGATES) << 10) + (low - LOW_SURROGATES);
}

/* Writes the character as UTF-8, and returns the place after it. */
static char *put_character(char *to, long code)
{
	int following; /* the bytes after the first, which hold six bits each */

	if (code < 0x80) {
		following = 0;
		*to++ = (char)code;
	} else if (code < 0x800) {
		following = 1;
		*to++ = (char)(0xc0 | code >> 6);
	} else if (code < SECOND_PLANE) {
		following = 2;
		*to++ = (char)(0xe0 | code >> 12);
	} else {
		following = 3;
		*to++ = (char)(0xf0 | code >> 18);
	}

	for (int shift = 6 * (following - 1); shift >= 0; shift -= 6)
		*to++ = (char)(0x80 | ((code >> shift) & 0x3f));
	return to;
}

/* What a backslash and that letter stand for. */
static char escaped_character(char letter)
{
	switch (letter) {
	case 'n':
		return '\n';
	case 't':
		return '\t';
	case 'r':
		return '\r';
	case 'b':
		return '\b';
	case 'f':
		return '\f';
	default:
		return letter;
	}
}

void json_unescape(char *text)
{
	char *to = text;

	for (const char *from = text; *from;) {
		if (*from != '\\' || !from[1]) {
			size_t length = (size_t)(strchrnul(from + 1, '\\') - from);
			memmove(to, from, length);
			to += length;
			from += length;
		} else if (code_unit(from) >= 0) {
			to = put_character(to, take_character(&from));
		} else {
			*to++ = escaped_character(from[1]);
			from += 2;
		}
	}

	*to = '\0';
}
