/* Comparing and searching texts, and lists of words. */
#include "base/text.h"

#include <string.h>

#include "base/ascii.h"
#include "base/memory.h"

#define LIST_SEPARATORS ", "

bool text_equal(const char *a, const char *b)
{
	if (a == b)
		return true;

	return a && b && strcmp(a, b) == 0;
}

bool ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text);
	size_t suffix_length = strlen(suffix);

	return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

static bool has_capital(const char *text)
{
	for (const char *at = text; *at; at++)
		if (*at >= 'A' && *at <= 'Z')
			return true;

	return false;
}

bool contains_smart_case(const char *text, const char *part)
{
	if (has_capital(part))
		return strstr(text, part) != NULL;

	return ascii_casestr(text, part) != NULL;
}

size_t next_item(const char **list, const char **item)
{
	if (!*list)
		return 0;

	*item = *list + strspn(*list, LIST_SEPARATORS);
	size_t length = strcspn(*item, LIST_SEPARATORS);
	*list = *item + length;
	return length;
}

bool item_is(const char *item, size_t length, const char *word)
{
	return strncmp(item, word, length) == 0 && word[length] == '\0';
}

bool list_has(const char *list, const char *word)
{
	const char *item;
	size_t length;

	while ((length = next_item(&list, &item)))
		if (item_is(item, length, word))
			return true;

	return false;
}

static bool contains_item(const char *text, const char *item, size_t length)
{
	int first = ascii_lower((unsigned char)*item);
	for (const char *at = text; *at; at++)
		if (ascii_lower((unsigned char)*at) == first && ascii_ncasecmp(at, item, length) == 0)
			return true;

	return false;
}

bool contains_any(const char *text, const char *list)
{
	const char *item;
	size_t length;

	while ((length = next_item(&list, &item)))
		if (contains_item(text, item, length))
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
	if (!ends_with(buffer_text(out), "。"))
		buffer_separate(out, " ");
}
