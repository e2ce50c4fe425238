#include "read/syntax/saved_number.h"

#include <string.h>

#include "base/text.h"

static const char digits[] = "0123456789";

/* The length of the thousands separator at `text`, if there is one before exactly three digits. */
static size_t group_separator(const char *text, char mark)
{
	static const char *const separators[] = { ",", ".", " ", "'", "\u00a0", "\u202f", "\u2019" };
	for (size_t i = 0; i < COUNT_OF(separators); i++) {
		size_t length = strlen(separators[i]);
		if (*text != mark && starts_with(text, separators[i]) && strspn(text + length, digits) == 3)
			return length;
	}
	return 0;
}

static bool rewrite(struct buffer *plain, const char *text, char mark)
{
	buffer_clear(plain);
	size_t sign = strspn(text, "+-"), leading = strspn(text + sign, digits);
	bool may_group = leading >= 1 && leading <= 3 && text[sign] != '0';
	buffer_add_bytes(plain, text, sign + leading);
	text += sign + leading;
	for (size_t length; may_group && (length = group_separator(text, mark)); text += length + 3)
		buffer_add_bytes(plain, text + length, 3);
	if (*text == mark) {
		buffer_add(plain, ".");
		text++;
	}
	buffer_add(plain, text);
	return !text[strspn(text, "0123456789eE+-")];
}

static bool fits(const char *text, char mark)
{
	struct buffer plain = { 0 };
	bool fitting = rewrite(&plain, text, mark);
	buffer_free(&plain);
	return fitting;
}

char evident_decimal_mark(const char *text)
{
	if (!strpbrk(text, ".,") || fits(text, '.') == fits(text, ','))
		return '\0';
	return fits(text, '.') ? (char)'.' : (char)',';
}

bool is_ambiguous_number(const char *text)
{
	return strpbrk(text, ".,") && fits(text, '.') && fits(text, ',');
}

bool plain_number(struct buffer *plain, const char *text, char mark)
{
	if (!mark && is_ambiguous_number(text))
		return false;
	if (!mark)
		mark = evident_decimal_mark(text) == ',' ? (char)',' : (char)'.';
	return rewrite(plain, text, mark);
}
