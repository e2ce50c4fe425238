/* Comparing, cleaning and measuring UTF-8 text. Widths are terminal cells, by the current LC_CTYPE. */
#pragma once

#include <string.h>

#include "base/buffer.h"

/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);

/* This is inline, so that a literal prefix has its length at compile time. */
static inline bool starts_with(const char *text, const char *prefix)
{
	/* The first byte mostly settles it. */
	return !*prefix || (*text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0);
}

bool ends_with(const char *text, const char *suffix);

/* Ignores case unless `part` has a capital. */
bool contains_smart_case(const char *text, const char *part);

/* Steps through a list whose items are set apart by commas or spaces. Returns the item's length, 0 at the end. */
size_t next_item(const char **list, const char **item);

/* Whether an item that next_item gave is exactly that word. */
bool item_is(const char *item, size_t length, const char *word);

bool list_has(const char *list, const char *word);

/* Whether the text contains any item of the list, ignoring case. */
bool contains_any(const char *text, const char *list);

/* Adds the space that goes between sentences, which Chinese does without. */
void start_sentence(struct buffer *out);

/* Returns a copy with its ASCII letters in lower case. The caller frees it. */
char *in_lower_case(const char *text);

bool utf8_valid(const char *text);

/* NULL counts as ASCII. */
bool is_ascii(const char *text);

enum cleaning {
	/* Bytes that are not UTF-8 become \xNN. */
	CLEAN_ENCODING,

	/* Invalid bytes and control characters become \xNN or \uNNNN, but tabs and line feeds stay. */
	CLEAN_CONTROLS,

	/* Invalid bytes and controls are escaped, white space becomes ' ', and what the locale cannot show '?'. */
	CLEAN_LINE,
};

void add_clean(struct buffer *out, const char *text, enum cleaning cleaning);

/* The functions from here on take text that CLEAN_LINE has cleaned, and never split a character. */

int text_width(const char *text);

/* The length in bytes of the longest start of `text` that fits in `width`. */
size_t text_prefix(const char *text, int width);

/* Adds at most `width` cells, with `ellipsis` where the end (or, with `keep_end`, the start) was cut. */
void add_fitted(struct buffer *out, const char *text, int width, const char *ellipsis, bool keep_end);

/* Takes one line of at most `width` cells off `*text`, between words if it can. Returns its length in bytes. */
size_t take_line(const char **text, int width);
