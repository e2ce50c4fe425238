#include "base/ascii.h"

#include <stdint.h>
#include <string.h>

int ascii_ncasecmp(const char *a, const char *b, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		int difference = ascii_lower((unsigned char)a[i]) - ascii_lower((unsigned char)b[i]);
		if (difference || !a[i])
			return difference;
	}

	return 0;
}

int ascii_casecmp(const char *a, const char *b)
{
	return ascii_ncasecmp(a, b, SIZE_MAX);
}

const char *ascii_casestr(const char *text, const char *part)
{
	size_t length = strlen(part);
	if (!length)
		return text;

	unsigned char first = (unsigned char)*part;
	char first_in_both_cases[] = { (char)ascii_lower(first), (char)ascii_upper(first), 0 };
	for (const char *at = text; (at = strpbrk(at, first_in_both_cases)); at++)
		if (ascii_ncasecmp(at, part, length) == 0)
			return at;

	return NULL;
}
