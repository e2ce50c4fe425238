#include "base/name_pattern.h"

#include <string.h>

#include "base/text.h"

/* `choices` has `length` bytes, such as "mul|div". */
static bool is_one_of(const char *name, const char *choices, size_t length)
{
	size_t at = 0;
	while (at < length) {
		size_t size = MIN(strcspn(choices + at, "|"), length - at);
		if (item_is(choices + at, size, name))
			return true;

		at += size + 1;
	}

	return false;
}

size_t matched_names(const char *pattern, name_source *name_at, const void *run)
{
	size_t taken = 0;

	for (;;) {
		const char *choices;
		size_t length = next_item(&pattern, &choices);
		if (!length)
			return taken;

		bool optional = *choices == '?';
		if (optional) {
			choices++;
			length--;
		}

		const char *name = name_at(run, taken);
		if (name && is_one_of(name, choices, length))
			taken++;
		else if (!optional)
			return 0;
	}
}
