/* The part of text.h that works character by character: checking, cleaning, measuring and cutting UTF-8. */
#include "base/text.h"

#include <string.h>
#include <wchar.h>

enum {
	FIRST_BEYOND_ASCII = 0x80,
	FIRST_SURROGATE = 0xd800,
	LAST_SURROGATE = 0xdfff,
	LAST_CHARACTER = 0x10ffff,

	/* Each byte of a character but its first is 10xxxxxx. */
	CONTINUATION_MASK = 0xc0,
	CONTINUATION_TAG = 0x80,
	CONTINUATION_BITS = 6,

	WIDEST_CHARACTER = 2, /* in cells */
};

/* Returns the length of a character beyond ASCII that starts with this byte, or 0 if none does. */
static size_t sequence_length(unsigned char first)
{
	if (first < 0xc0 || first > 0xf4)
		return 0;
	if (first < 0xe0)
		return 2;

	return first < 0xf0 ? 3 : 4;
}

/*
 * Returns the length of the first character. If that is invalid it returns 0, and gives its first byte as the
 * character. It does not use mbrtowc, because captures are UTF-8 whatever the locale.
 */
static size_t utf8_decode(const char *text, uint32_t *character)
{
	static const uint32_t smallest_of_length[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;

	*character = bytes[0];
	if (bytes[0] < FIRST_BEYOND_ASCII)
		return 1;

	size_t length = sequence_length(bytes[0]);
	if (!length)
		return 0;

	/* The first byte starts with a 1 for each byte of the character, and then a 0. */
	uint32_t value = bytes[0] & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & CONTINUATION_MASK) != CONTINUATION_TAG)
			return 0;
		value = (value << CONTINUATION_BITS) | (uint32_t)(bytes[i] - CONTINUATION_TAG);
	}

	bool overlong = value < smallest_of_length[length];
	bool surrogate = value >= FIRST_SURROGATE && value <= LAST_SURROGATE;
	if (overlong || surrogate || value > LAST_CHARACTER)
		return 0;

	*character = value;
	return length;
}

bool utf8_valid(const char *text)
{
	while (*text) {
		uint32_t character;
		size_t length = utf8_decode(text, &character);
		if (!length)
			return false;
		text += length;
	}

	return true;
}

bool is_ascii(const char *text)
{
	if (!text)
		return true;

	for (const char *at = text; *at; at++)
		if ((unsigned char)*at >= FIRST_BEYOND_ASCII)
			return false;

	return true;
}

/* The marks that change the direction of text count too, since they can disguise what a line says. */
static bool is_control(uint32_t character)
{
	bool c0 = character < 0x20;
	bool delete_or_c1 = character >= 0x7f && character < 0xa0;
	bool embeds_or_overrides = character >= 0x202a && character <= 0x202e;
	bool isolates = character >= 0x2066 && character <= 0x2069;

	return c0 || delete_or_c1 || embeds_or_overrides || isolates;
}

enum replacement { REPLACE_NOTHING, REPLACE_WITH_ESCAPE, REPLACE_WITH_SPACE, REPLACE_WITH_QUESTION_MARK };

/* The character is a valid one. */
static enum replacement replacement_for(uint32_t character, enum cleaning cleaning)
{
	if (cleaning == CLEAN_ENCODING)
		return REPLACE_NOTHING;

	bool one_line = cleaning == CLEAN_LINE;
	if (character == '\t' || character == '\n')
		return one_line ? REPLACE_WITH_SPACE : REPLACE_NOTHING;
	if (character == '\r' && one_line)
		return REPLACE_WITH_SPACE;

	if (is_control(character))
		return REPLACE_WITH_ESCAPE;
	if (one_line && character >= FIRST_BEYOND_ASCII && wcwidth((wchar_t)character) < 0)
		return REPLACE_WITH_QUESTION_MARK;

	return REPLACE_NOTHING;
}

static void add_replacement(struct buffer *out, uint32_t character, enum replacement replacement)
{
	if (replacement == REPLACE_WITH_SPACE)
		buffer_add(out, " ");
	else if (replacement == REPLACE_WITH_QUESTION_MARK)
		buffer_add(out, "?");
	else if (character > UINT8_MAX)
		buffer_format(out, "\\u%04x", character);
	else
		buffer_format(out, "\\x%02x", character);
}

/* Skips printable ASCII, which needs no cleaning and takes one cell a byte. */
static const char *after_plain(const char *text)
{
	while (*text >= ' ' && *text <= '~')
		text++;

	return text;
}

void add_clean(struct buffer *out, const char *text, enum cleaning cleaning)
{
	/* Characters that stay as they are get added a stretch at a time. */
	const char *pending = text;
	const char *at = text;

	while (*(at = after_plain(at))) {
		uint32_t character;
		size_t length = utf8_decode(at, &character);
		enum replacement replacement = length ? replacement_for(character, cleaning) : REPLACE_WITH_ESCAPE;
		const char *next = at + MAX(length, 1);

		if (replacement != REPLACE_NOTHING) {
			buffer_add_bytes(out, pending, (size_t)(at - pending));
			add_replacement(out, character, replacement);
			pending = next;
		}
		at = next;
	}

	buffer_add_bytes(out, pending, (size_t)(at - pending));
}

/* Moves past one character and returns its width. */
static int advance(const char **text)
{
	uint32_t character;
	size_t length = utf8_decode(*text, &character);
	if (length <= 1) {
		*text += 1;
		return 1;
	}

	*text += length;
	int width = wcwidth((wchar_t)character);
	return width < 0 ? 1 : width;
}

int text_width(const char *text)
{
	const char *rest = after_plain(text);
	int width = (int)(rest - text);
	while (*rest)
		width += advance(&rest);

	return width;
}

size_t text_prefix(const char *text, int width)
{
	const char *end = text;
	int used = 0;

	while (*end) {
		const char *next = end;
		used += advance(&next);
		if (used > width)
			break;
		end = next;
	}

	return (size_t)(end - text);
}

/* Skips at least that many cells, and then any combining marks that belong to the last of them. */
static const char *after_cells(const char *text, int cells)
{
	while (cells > 0 && *text)
		cells -= advance(&text);

	return text + text_prefix(text, 0);
}

void add_fitted(struct buffer *out, const char *text, int width, const char *ellipsis, bool keep_end)
{
	int full_width = text_width(text);
	if (full_width <= width) {
		buffer_add(out, text);
		return;
	}

	if (width < text_width(ellipsis))
		ellipsis = "";
	int room = width - text_width(ellipsis);

	if (keep_end) {
		buffer_add(out, ellipsis);
		buffer_add(out, after_cells(text, full_width - room));
	} else {
		buffer_add_bytes(out, text, text_prefix(text, room));
		buffer_add(out, ellipsis);
	}
}

static bool starts_with_wide(const char *text)
{
	return advance(&text) > 1;
}

static bool starts_with_closing_mark(const char *text)
{
	static const char closing_marks[] = "，。；：、！？）,.;:)";
	const char *end = text;
	advance(&end);

	return memmem(closing_marks, strlen(closing_marks), text, (size_t)(end - text)) != NULL;
}

/* `before` and `after` point at neighbouring characters. */
static bool may_break_between(const char *before, const char *after)
{
	if (*after == ' ')
		return true;
	if (*before == ' ')
		return false;

	/* Chinese has no spaces, so a line may end beside any wide character, unless that strands a mark. */
	if (!starts_with_wide(before) && !starts_with_wide(after))
		return false;

	return !starts_with_closing_mark(after) && !starts_with(before, "（");
}

/* Returns the length up to the last place to break within `most` bytes, or `most` if there is none. */
static size_t length_to_last_break(const char *text, size_t most)
{
	size_t length = most;
	const char *at = text;

	while (at < text + most) {
		const char *before = at;
		advance(&at);
		if (may_break_between(before, at))
			length = (size_t)(at - text);
	}

	return length;
}

size_t take_line(const char **text, int width)
{
	const char *start = *text;

	/* However narrow the line is, it takes at least one character. */
	size_t length = text_prefix(start, MAX(width, WIDEST_CHARACTER));
	if (start[length] != '\0')
		length = length_to_last_break(start, length);

	const char *end = start + length;
	*text = end + strspn(end, " ");
	return length;
}
