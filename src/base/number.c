#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* The digits of a decimal number, which stay in the caller's text. */
struct decimal {
	const char *digits; /* may hold one '.' */
	long count;
	long point; /* digits before the point, once the exponent is applied */
	bool negative;
};

static bool split_decimal(const char *text, struct decimal *number)
{
	*number = (struct decimal){ .negative = *text == '-' };
	text += *text == '-' || *text == '+';
	number->digits = text;
	for (; is_digit(*text); text++)
		number->count++;
	number->point = number->count;
	if (*text == '.')
		for (text++; is_digit(*text); text++)
			number->count++;
	if (*text == 'e' || *text == 'E') {
		if (!is_digit(text[1 + (text[1] == '-' || text[1] == '+')]))
			return false;
		char *end;
		long exponent = strtol(text + 1, &end, 10);
		number->point += CLAMP(exponent, -1000, 1000);
		text = end;
	}
	return number->count && !*text;
}

/* `*exact` tells whether only zeros were dropped. */
static bool scale_decimal(const char *text, int decimals, int64_t *value, bool *exact)
{
	int64_t total = 0;
	const char *at = decimals >= 0 && decimals <= 4 ? scan_fixed(text, decimals, &total) : text;
	*exact = true;
	if (at != text && !*at) {
		*value = total;
		return true;
	}
	struct decimal number;
	if (!split_decimal(text, &number))
		return false;
	long kept = number.point + decimals;
	bool round_up = false;
	total = 0;
	at = number.digits;
	for (long i = 0; i < MAX(kept, number.count); i++) {
		int digit = 0;
		if (i < number.count) {
			at += *at == '.';
			digit = *at++ - '0';
		}
		if (i >= kept) {
			round_up |= i == kept && digit >= 5;
			*exact &= digit == 0;
		} else if (__builtin_mul_overflow(total, 10, &total) || __builtin_add_overflow(total, digit, &total)) {
			return false;
		}
	}
	if (__builtin_add_overflow(total, (int)round_up, &total))
		return false;
	*value = number.negative ? -total : total;
	return true;
}

bool parse_fixed(const char *text, int decimals, int64_t *value)
{
	bool exact;
	return scale_decimal(text, decimals, value, &exact);
}

bool parse_integer(const char *text, int64_t *value)
{
	bool exact;
	int64_t read;
	if (!scale_decimal(text, 0, &read, &exact) || !exact)
		return false;
	*value = read;
	return true;
}

static uint64_t magnitude(int64_t value)
{
	return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

void add_fixed(struct buffer *out, int64_t value, int decimals)
{
	char digits[48];
	int length = snprintf(digits, sizeof(digits), "%0*" PRIu64, decimals + 1, magnitude(value));
	int whole = length - decimals;
	while (length > whole && digits[length - 1] == '0')
		length--;
	buffer_add(out, value < 0 ? "-" : "");
	buffer_add_bytes(out, digits, (size_t)whole);
	buffer_add(out, length > whole ? "." : "");
	buffer_add_bytes(out, digits + whole, (size_t)(length - whole));
}

void add_grouped(struct buffer *out, int64_t value)
{
	char digits[24];
	int length = snprintf(digits, sizeof(digits), "%" PRIu64, magnitude(value));
	buffer_add(out, value < 0 ? "-" : "");
	for (int i = 0; i < length; i++) {
		buffer_add(out, i && (length - i) % 3 == 0 ? "," : "");
		buffer_add_bytes(out, digits + i, 1);
	}
}

void add_duration(struct buffer *out, int64_t ns)
{
	static const char *const units[] = { "us", "ms", "s" };
	double value = (double)ns / 1000;
	size_t unit = 0;
	for (; unit + 1 < COUNT_OF(units) && fabs(value) >= 999.95; unit++)
		value /= 1000;
	if (ns == 0)
		buffer_add(out, "0 us");
	else
		buffer_format(out, "%.*f %s", 1 + (fabs(value) < 99.995) + (fabs(value) < 9.9995), value, units[unit]);
}

void add_size(struct buffer *out, int64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB" };
	double value = (double)bytes;
	size_t unit = 0;
	for (; unit + 1 < COUNT_OF(units) && fabs(value) >= 999.5; unit++)
		value /= 1024;
	buffer_format(out, "%.*f %s", unit && fabs(value) < 99.95, value, units[unit]);
}

int64_t scale_rounded(int64_t value, int64_t factor, int64_t divisor)
{
	__extension__ typedef __int128 wide;
	return (int64_t)((2 * (wide)value * factor + divisor) / (2 * (wide)divisor));
}

int compare_reals(double a, double b)
{
	return (a > b) - (a < b);
}

int compare_integers(int64_t a, int64_t b)
{
	return (a > b) - (a < b);
}

/* Reads "3" or "3-7" and the comma after it. NULL if malformed. */
static const char *next_range(const char *list, int64_t *low, int64_t *high)
{
	char *end;
	if (!is_digit(*list))
		return NULL;
	*low = *high = strtoll(list, &end, 10);
	if (*end == '-' && is_digit(end[1]))
		*high = strtoll(end + 1, &end, 10);
	if (*high < *low)
		return NULL;
	return *end == ',' && end[1] ? end + 1 + strspn(end + 1, " ") : *end ? NULL : end;
}

bool number_list_valid(const char *list)
{
	int64_t low, high;
	do
		list = next_range(list, &low, &high);
	while (list && *list);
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

void add_number_list(struct buffer *out, const int64_t *numbers, size_t count, size_t most)
{
	for (size_t first = 0, items = 0; first < count; items++) {
		buffer_add(out, items ? ", " : "");
		if (items == most) {
			buffer_add(out, "...");
			return;
		}
		size_t last = first;
		while (last + 1 < count && numbers[last + 1] - 1 <= numbers[last])
			last++;
		buffer_format(out, "%" PRId64, numbers[first]);
		if (numbers[last] != numbers[first])
			buffer_format(out, "-%" PRId64, numbers[last]);
		first = last + 1;
	}
}

int64_t rounded(double value)
{
	return fabs(value) < 0x1p62 ? llround(value) : NONE;
}
