#include "read/syntax/saved_number.h"

#include <string.h>

#include "read/syntax/characters.h"

enum { GROUP_DIGITS = 3 };

/* The length of the thousands separator at `text`, if there is one before exactly three digits; else 0. */
static size_t separator_length(const char *text, char mark)
{
	static const char *const separators[] = { ",", ".", " ", "'", "\u00a0", "\u202f", "\u2019" };
	if (*text == mark)
		return 0;

	for (size_t i = 0; i < COUNT_OF(separators); i++) {
		size_t length = strlen(separators[i]);
		if (starts_with(text, separators[i]) && strspn(text + length, DIGITS) == GROUP_DIGITS)
			return length;
	}

	return 0;
}

/* Adds the groups of digits at `text` without their separators, and returns what follows them. */
static const char *add_groups(struct buffer *plain, const char *text, char mark)
{
	for (;;) {
		size_t length = separator_length(text, mark);
		if (!length)
			return text;

		buffer_add_bytes(plain, text + length, GROUP_DIGITS);
		text += length + GROUP_DIGITS;
	}
}

/* Writes the number plainly, taking `mark` as its decimal mark. Returns whether that reading makes sense. */
static bool rewrite(struct buffer *plain, const char *text, char mark)
{
	size_t sign = strspn(text, "+-");
	size_t leading = strspn(text + sign, DIGITS);
	bool may_group = leading >= 1 && leading <= GROUP_DIGITS && text[sign] != '0';

	buffer_clear(plain);
	buffer_add_bytes(plain, text, sign + leading);
	text += sign + leading;
	if (may_group)
		text = add_groups(plain, text, mark);

	if (*text == mark) {
		buffer_add(plain, ".");
		text++;
	}

	buffer_add(plain, text);
	return !text[strspn(text, DIGITS "eE+-")];
}

static bool fits_mark(const char *text, char mark)
{
	struct buffer plain = { 0 };
	bool fits = rewrite(&plain, text, mark);
	buffer_free(&plain);
	return fits;
}

char evident_decimal_mark(const char *text)
{
	if (!strpbrk(text, ".,"))
		return '\0';

	bool fits_dot = fits_mark(text, '.');
	if (fits_dot == fits_mark(text, ','))
		return '\0';
	return fits_dot ? (char)'.' : (char)',';
}

bool is_ambiguous_number(const char *text)
{
	return strpbrk(text, ".,") && fits_mark(text, '.') && fits_mark(text, ',');
}

bool plain_number(struct buffer *plain, const char *text, char mark)
{
	if (mark)
		return rewrite(plain, text, mark);
	if (is_ambiguous_number(text))
		return false;

	return rewrite(plain, text, evident_decimal_mark(text) == ',' ? ',' : '.');
}
