#include "base/suggestion.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/text.h"

enum { WORD_LIMIT = 40, SHORTEST_START = 3 };

static bool alike(char a, char b)
{
	return ascii_lower((unsigned char)(a == '-' ? '_' : a)) == ascii_lower((unsigned char)(b == '-' ? '_' : b));
}

/* Letters added, dropped, changed or swapped with their neighbour. */
static size_t count_slips(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t slips[WORD_LIMIT + 1][WORD_LIMIT + 1];
	for (size_t i = 0; i <= a_length; i++)
		for (size_t j = 0; j <= b_length; j++) {
			slips[i][j] = i + j;
			if (i && j)
				slips[i][j] = MIN(MIN(slips[i - 1][j], slips[i][j - 1]) + 1,
						  slips[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
				slips[i][j] = MIN(slips[i][j], slips[i - 2][j - 2] + 1);
		}
	return slips[a_length][b_length];
}

char *suggestion_for(const char *word, size_t length, const char *list)
{
	const char *item, *best = NULL;
	/* In half slips: a name that only goes on, as total_us does from total, is half a slip worse. */
	size_t best_length = 0, least = 2 * MAX(length / 4, 1) + 2;
	for (size_t item_length; length && length <= WORD_LIMIT && (item_length = next_item(&list, &item));) {
		size_t cost = item_length > WORD_LIMIT ? least : 2 * count_slips(word, length, item, item_length);
		if (length >= SHORTEST_START && item_length > length) {
			size_t start = count_slips(word, length, item, length);
			cost = start <= length / 5 ? MIN(cost, 2 * start + 1) : cost;
		}
		if (cost < least && cost < length) {
			least = cost;
			best = item;
			best_length = item_length;
		}
	}
	return best ? format_text(_(" Did you mean %.*s?"), (int)best_length, best) : copy_text("");
}
