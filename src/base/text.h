/* Comparing, cleaning and measuring UTF-8 text. Widths are terminal cells, by the current LC_CTYPE. */
#pragma once

#include <string.h>

#include "base/buffer.h"

/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);

/* Inline, so that a literal prefix has its length at compile time. */
static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix);

/* Ignores case unless `part` has a capital. */
bool contains_smart_case(const char *text, const char *part);

/* Steps through a list whose items are set apart by commas or spaces. Returns the item's length, 0 at the end. */
size_t next_item(const char **list, const char **item);
bool item_is(const char *item, size_t length, const char *word);
bool list_has(const char *list, const char *word);

/* Whether it has any item of the list in it, in any case. */
bool contains_any(const char *text, const char *list);

/* Adds the space that goes between sentences, which Chinese does without. */
void start_sentence(struct buffer *out);

/* The caller frees it. */
char *in_lower_case(const char *text);

bool utf8_valid(const char *text);
/* True for NULL. */
bool is_ascii(const char *text);

enum cleaning {
	CLEAN_ENCODING, /* only bytes that are not UTF-8 become \xNN */
	CLEAN_CONTROLS, /* so do control characters, but for tab and line feed */
	CLEAN_LINE, /* and white space becomes ' ', and what the locale cannot show becomes '?' */
};

void add_clean(struct buffer *out, const char *text, enum cleaning cleaning);

/* The rest take text cleaned by CLEAN_LINE, and never split a character. */
int text_width(const char *text);

/* The length in bytes of the longest start of `text` that fits in `width`. */
size_t text_prefix(const char *text, int width);

/* Adds at most `width` cells, with `ellipsis` where the end (or, with `keep_end`, the start) was cut. */
void add_fitted(struct buffer *out, const char *text, int width, const char *ellipsis, bool keep_end);

/* Takes one line of at most `width` cells off `*text`, between words if it can. Returns its length in bytes. */
size_t take_line(const char **text, int width);
