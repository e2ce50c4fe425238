/* Lists of numbers and ranges, such as "0,2,8-15". */
#include "base/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Reads "3" or "3-7", and the comma after it. Returns the rest of the list, or NULL if there is no such range. */
static const char *next_range(const char *list, int64_t *low, int64_t *high)
{
	if (!isdigit((unsigned char)*list))
		return NULL;

	char *end;
	*low = strtoll(list, &end, 10);
	*high = *low;
	if (*end == '-' && isdigit((unsigned char)end[1]))
		*high = strtoll(end + 1, &end, 10);
	if (*high < *low)
		return NULL;

	if (*end == '\0')
		return end;
	if (*end != ',' || end[1] == '\0')
		return NULL;

	const char *after_comma = end + 1;
	return after_comma + strspn(after_comma, " ");
}

bool number_list_valid(const char *list)
{
	int64_t low, high;

	do {
		list = next_range(list, &low, &high);
	} while (list && *list);

	return list != NULL;
}

bool number_list_has(const char *list, int64_t number)
{
	int64_t low, high;

	while ((list = next_range(list, &low, &high)))
		if (number >= low && number <= high)
			return true;

	return false;
}

/* Returns the index of the last number that follows on from the one at `first` without a gap. */
static size_t end_of_range(const int64_t *numbers, size_t count, size_t first)
{
	size_t last = first;
	while (last + 1 < count && numbers[last + 1] - 1 <= numbers[last])
		last++;

	return last;
}

void add_number_list(struct buffer *out, const int64_t *numbers, size_t count, size_t most)
{
	size_t first = 0;

	for (size_t items = 0; first < count; items++) {
		buffer_add(out, items ? ", " : "");
		if (items == most) {
			buffer_add(out, "...");
			return;
		}

		size_t last = end_of_range(numbers, count, first);
		buffer_format(out, "%" PRId64, numbers[first]);
		if (numbers[last] != numbers[first])
			buffer_format(out, "-%" PRId64, numbers[last]);
		first = last + 1;
	}
}
