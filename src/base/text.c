#include "base/text.h"

#include <string.h>
#include <wchar.h>

#include "base/ascii.h"
#include "base/memory.h"

bool text_equal(const char *a, const char *b)
{
	return a == b || (a && b && strcmp(a, b) == 0);
}

bool ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), wanted = strlen(suffix);
	return length >= wanted && strcmp(text + length - wanted, suffix) == 0;
}

bool contains_smart_case(const char *text, const char *part)
{
	for (const char *at = part; *at; at++)
		if (*at >= 'A' && *at <= 'Z')
			return strstr(text, part) != NULL;
	return ascii_casestr(text, part) != NULL;
}

size_t next_item(const char **list, const char **item)
{
	if (!*list)
		return 0;
	*item = *list + strspn(*list, ", ");
	size_t length = strcspn(*item, ", ");
	*list = *item + length;
	return length;
}

bool item_is(const char *item, size_t length, const char *word)
{
	return strncmp(item, word, length) == 0 && !word[length];
}

bool list_has(const char *list, const char *word)
{
	const char *item;
	for (size_t length; (length = next_item(&list, &item));)
		if (item_is(item, length, word))
			return true;
	return false;
}

/* The length of the first character, or 0 if it is invalid. Not mbrtowc: captures are UTF-8 whatever the locale. */
static size_t utf8_decode(const char *text, uint32_t *character)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	*character = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;
	size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	uint32_t value = bytes[0] & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | (bytes[i] & 0x3fU);
	}
	if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
		return 0;
	*character = value;
	return length;
}

bool utf8_valid(const char *text)
{
	uint32_t character;
	for (size_t length; *text; text += length)
		if (!(length = utf8_decode(text, &character)))
			return false;
	return true;
}

static bool is_control(uint32_t character)
{
	bool reorders = (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
	return character < 0x20 || (character >= 0x7f && character < 0xa0) || reorders;
}

void add_clean(struct buffer *out, const char *text, enum cleaning cleaning)
{
	const char *run = text;
	while (*text) {
		uint32_t character;
		size_t length = utf8_decode(text, &character);
		bool space = character == '\t' || character == '\n' || (character == '\r' && cleaning == CLEAN_LINE);
		bool escaped = !length || (cleaning != CLEAN_ENCODING && is_control(character) && !space);
		bool replaced = cleaning == CLEAN_LINE && (space || (length > 1 && wcwidth((wchar_t)character) < 0));
		length = MAX(length, 1);
		if (escaped || replaced) {
			buffer_add_bytes(out, run, (size_t)(text - run));
			run = text + length;
			if (escaped)
				buffer_format(out, character > 0xff ? "\\u%04x" : "\\x%02x", character);
			else
				buffer_add(out, space ? " " : "?");
		}
		text += length;
	}
	buffer_add_bytes(out, run, (size_t)(text - run));
}

/* Moves past one character and returns its width. */
static int advance(const char **text)
{
	uint32_t character;
	size_t length = utf8_decode(*text, &character);
	*text += MAX(length, 1);
	int width = length > 1 ? wcwidth((wchar_t)character) : 1;
	return width < 0 ? 1 : width;
}

int text_width(const char *text)
{
	int width = 0;
	while (*text)
		width += advance(&text);
	return width;
}

size_t text_prefix(const char *text, int width)
{
	const char *end = text;
	for (const char *next = text; *next && (width -= advance(&next)) >= 0;)
		end = next;
	return (size_t)(end - text);
}

void add_fitted(struct buffer *out, const char *text, int width, const char *ellipsis, bool keep_end)
{
	int excess = text_width(text) - width;
	if (excess <= 0) {
		buffer_add(out, text);
		return;
	}
	if (width < text_width(ellipsis))
		ellipsis = "";
	if (keep_end) {
		for (excess += text_width(ellipsis); excess > 0 && *text;)
			excess -= advance(&text);
		buffer_add(out, ellipsis);
		buffer_add(out, text + text_prefix(text, 0));
	} else {
		buffer_add_bytes(out, text, text_prefix(text, width - text_width(ellipsis)));
		buffer_add(out, ellipsis);
	}
}

/* Chinese has no spaces: a line may end at any wide character, but not start with a closing mark. */
static bool may_break_at(const char *before, const char *after)
{
	static const char closing_marks[] = "，。；：、！？）,.;:)";
	const char *past_before = before, *past_after = after;
	bool wide = advance(&past_before) > 1;
	wide |= advance(&past_after) > 1;
	size_t length = (size_t)(past_after - after);
	if (*after == ' ' || *before == ' ')
		return *after == ' ';
	return wide && !memmem(closing_marks, strlen(closing_marks), after, length) && !starts_with(before, "（");
}

size_t take_line(const char **text, int width)
{
	const char *start = *text;
	size_t most = text_prefix(start, MAX(width, 2)), length = start[most] ? 0 : most;
	for (const char *at = start, *next = at; start[most] && at < start + most; at = next) {
		advance(&next);
		length = may_break_at(at, next) ? (size_t)(next - start) : length;
	}
	length = length ? length : most;
	*text = start + length + strspn(start + length, " ");
	return length;
}

bool contains_any(const char *text, const char *list)
{
	const char *item;
	for (size_t length; (length = next_item(&list, &item));)
		for (const char *at = text; *at; at++)
			if (ascii_ncasecmp(at, item, length) == 0)
				return true;
	return false;
}

char *in_lower_case(const char *text)
{
	char *copy = copy_text(text);
	for (char *at = copy; *at; at++)
		*at = (char)ascii_lower((unsigned char)*at);
	return copy;
}

void start_sentence(struct buffer *out)
{
	buffer_separate(out, ends_with(buffer_text(out), "。") ? "" : " ");
}

bool is_ascii(const char *text)
{
	while (text && *text && !(*text & 0x80))
		text++;
	return !text || !*text;
}
