/* Decimal text to and from integers, never through a double. */
#pragma once

#include "base/buffer.h"

/*
 * Reads "-12.5" or "1.25E+3" as a count of 10^-decimals, rounded half away from zero.
 * False if the whole text is not a number, or the count does not fit.
 */
bool parse_fixed(const char *text, int decimals, int64_t *value);

/*
 * The fast path of parse_fixed, inline because readers call it for every number of a large table. It reads digits,
 * and then a point and up to `decimals` more digits. `decimals` is at most 4.
 * Returns where it stopped, which is `text` if it read nothing or the number is too large.
 */
static inline const char *scan_fixed(const char *text, int decimals, int64_t *value)
{
	static const uint64_t powers[] = { 1, 10, 100, 1000, 10000 };
	const char *at = text;
	uint64_t total = 0;

	for (; *at >= '0' && *at <= '9'; at++)
		total = 10 * total + (unsigned char)(*at - '0');

	/* 19 digits cannot pass 64 bits. */
	if (at == text || at - text + decimals > 19)
		return text;

	if (*at == '.')
		for (at++; decimals && *at >= '0' && *at <= '9'; at++, decimals--)
			total = 10 * total + (unsigned char)(*at - '0');

	total *= powers[decimals];
	*value = (int64_t)total;
	return total > INT64_MAX ? text : at;
}

/* Reads a whole number in any form that parse_fixed takes. "13.0" is 13, and "1.5" is refused. */
bool parse_integer(const char *text, int64_t *value);

/* The inverse of parse_fixed, without trailing zeros. */
void add_fixed(struct buffer *out, int64_t value, int decimals);

/* Adds a number with its thousands set apart: "1,234,567". */
void add_grouped(struct buffer *out, int64_t value);

/* Adds four digits and a unit: "147.6 ms". */
void add_duration(struct buffer *out, int64_t ns);

/* Adds up to three digits and a unit, in powers of 1,024: "1.4 MiB". */
void add_size(struct buffer *out, int64_t bytes);

/* Returns value * factor / divisor, rounded half up. No argument is negative, and the divisor is not 0. */
int64_t scale_rounded(int64_t value, int64_t factor, int64_t divisor);

/* These return -1, 0 or 1, as qsort wants. */
int compare_integers(int64_t a, int64_t b);
int compare_reals(double a, double b);

/* These read lists such as "0,2,8-15". */
bool number_list_valid(const char *list);
bool number_list_has(const char *list, int64_t number);

/* Adds ascending numbers as a list with ranges, which ends with "..." after `most` items. */
void add_number_list(struct buffer *out, const int64_t *numbers, size_t count, size_t most);

/* Returns the nearest integer, or NONE for NAN and for what does not fit. */
int64_t rounded(double value);
