/* Case folding for the words of files and commands. Unlike the C library's, it is the same in every locale. */
#pragma once

#include <stddef.h>

/* These two take and give a byte as an unsigned char, as tolower does. */
static inline int ascii_lower(int byte)
{
	return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

static inline int ascii_upper(int byte)
{
	return byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte;
}

/* These three work as strcasecmp, strncasecmp and strcasestr do in the C locale. */
int ascii_casecmp(const char *a, const char *b);
int ascii_ncasecmp(const char *a, const char *b, size_t length);
const char *ascii_casestr(const char *text, const char *part);
