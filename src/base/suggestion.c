#include "base/suggestion.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/text.h"

enum {
	LONGEST_WORD = 40,
	SHORTEST_PREFIX = 3, /* a shorter word is not taken for the start of an item */

	/* These limit the edits that a suggestion may be away. */
	LETTERS_PER_EDIT = 4,
	LETTERS_PER_PREFIX_EDIT = 5,

	/* An item that only goes on, as total_us does from total, is half an edit worse. */
	EDIT_COST = 2,
	PREFIX_COST = 1,
};

#define TOO_COSTLY SIZE_MAX

/* Case does not matter, and a hyphen is as good as an underscore. */
static int folded(char letter)
{
	return letter == '-' ? '_' : ascii_lower((unsigned char)letter);
}

static bool alike(char a, char b)
{
	return folded(a) == folded(b);
}

/* How many letters must be added, dropped, changed or swapped with a neighbour to turn `a` into `b`. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	/* Entry [i][j] is the distance from the first i letters of `a` to the first j of `b`. */
	size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
	for (size_t i = 0; i <= a_length; i++)
		edits[i][0] = i;
	for (size_t j = 0; j <= b_length; j++)
		edits[0][j] = j;

	for (size_t i = 1; i <= a_length; i++) {
		for (size_t j = 1; j <= b_length; j++) {
			size_t by_adding_or_dropping = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
			size_t by_changing = edits[i - 1][j - 1] + (alike(a[i - 1], b[j - 1]) ? 0 : 1);
			edits[i][j] = MIN(by_adding_or_dropping, by_changing);

			bool swapped = i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]);
			if (swapped)
				edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
		}
	}

	return edits[a_length][b_length];
}

static size_t cost_as_whole(const char *word, size_t length, const char *item, size_t item_length)
{
	if (item_length > LONGEST_WORD)
		return TOO_COSTLY;

	return EDIT_COST * edit_distance(word, length, item, item_length);
}

static size_t cost_as_prefix(const char *word, size_t length, const char *item, size_t item_length)
{
	if (length < SHORTEST_PREFIX || item_length <= length)
		return TOO_COSTLY;

	size_t edits = edit_distance(word, length, item, length);
	if (edits > length / LETTERS_PER_PREFIX_EDIT)
		return TOO_COSTLY;

	return EDIT_COST * edits + PREFIX_COST;
}

char *suggestion_for(const char *word, size_t length, const char *list)
{
	if (length == 0 || length > LONGEST_WORD)
		return copy_text("");

	/* A suggestion needs fewer edits than half the word has letters, however short the word is. */
	size_t most_edits = MAX(length / LETTERS_PER_EDIT, 1);
	size_t cost_to_beat = MIN(EDIT_COST * (most_edits + 1), length);
	const char *best = NULL;
	size_t best_length = 0;

	const char *item;
	size_t item_length;
	while ((item_length = next_item(&list, &item))) {
		size_t as_whole = cost_as_whole(word, length, item, item_length);
		size_t as_prefix = cost_as_prefix(word, length, item, item_length);
		size_t cost = MIN(as_whole, as_prefix);

		if (cost < cost_to_beat) {
			cost_to_beat = cost;
			best = item;
			best_length = item_length;
		}
	}

	return best ? format_text(_(" Did you mean %.*s?"), (int)best_length, best) : copy_text("");
}
