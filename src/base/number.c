/* Reading decimal numbers exactly, and a little arithmetic. */
#include "base/number.h"

#include <math.h>
#include <stdlib.h>

enum {
	MOST_FAST_DECIMALS = 4, /* the most that scan_fixed takes */
	EXPONENT_LIMIT = 1000, /* far beyond what fits, and small enough to loop over */
};

/* The digits of a decimal number, which stay in the caller's text. */
struct decimal {
	const char *digits; /* may hold one '.' */
	long count;
	long point; /* digits before the point, once the exponent is applied */
	bool negative;
};

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static const char *after_sign(const char *text)
{
	return *text == '-' || *text == '+' ? text + 1 : text;
}

static const char *after_digits(const char *text)
{
	while (is_digit(*text))
		text++;

	return text;
}

/* Returns false unless the whole text is a number. */
static bool split_decimal(const char *text, struct decimal *number)
{
	const char *digits = after_sign(text);
	const char *at = after_digits(digits);
	*number = (struct decimal){
		.digits = digits,
		.count = at - digits,
		.point = at - digits,
		.negative = *text == '-',
	};

	if (*at == '.') {
		const char *fraction = at + 1;
		at = after_digits(fraction);
		number->count += at - fraction;
	}

	if (*at == 'e' || *at == 'E') {
		if (!is_digit(*after_sign(at + 1)))
			return false;

		char *end;
		long exponent = strtol(at + 1, &end, 10);
		number->point += CLAMP(exponent, -EXPONENT_LIMIT, EXPONENT_LIMIT);
		at = end;
	}

	return number->count > 0 && *at == '\0';
}

/* Returns the digit at `*at`, or the one after a point there, and moves past it. */
static int take_digit(const char **at)
{
	if (**at == '.')
		*at += 1;

	int digit = **at - '0';
	*at += 1;
	return digit;
}

/* Returns false if the result does not fit. */
static bool append_digit(int64_t *total, int digit)
{
	return !__builtin_mul_overflow(*total, 10, total) && !__builtin_add_overflow(*total, digit, total);
}

/* Turns the number into a count of 10^-decimals. Clears `*exact` if that drops any digit but 0. */
static bool scale_decimal(const struct decimal *number, int decimals, int64_t *value, bool *exact)
{
	long kept = number->point + decimals;
	const char *at = number->digits;
	int64_t total = 0;
	bool rounds_up = false;

	for (long i = 0; i < kept; i++) {
		int digit = i < number->count ? take_digit(&at) : 0;
		if (!append_digit(&total, digit))
			return false;
	}

	for (long i = MAX(kept, 0); i < number->count; i++) {
		int dropped = take_digit(&at);
		if (i == kept && dropped >= 5)
			rounds_up = true;
		if (dropped != 0)
			*exact = false;
	}

	if (rounds_up && __builtin_add_overflow(total, 1, &total))
		return false;

	*value = number->negative ? -total : total;
	return true;
}

/* `*exact` tells whether only zeros were dropped. */
static bool parse_decimal(const char *text, int decimals, int64_t *value, bool *exact)
{
	*exact = true;

	if (decimals >= 0 && decimals <= MOST_FAST_DECIMALS) {
		int64_t scanned = 0;
		const char *end = scan_fixed(text, decimals, &scanned);
		if (end != text && *end == '\0') {
			*value = scanned;
			return true;
		}
	}

	struct decimal number;
	return split_decimal(text, &number) && scale_decimal(&number, decimals, value, exact);
}

bool parse_fixed(const char *text, int decimals, int64_t *value)
{
	bool exact;
	return parse_decimal(text, decimals, value, &exact);
}

bool parse_integer(const char *text, int64_t *value)
{
	bool exact;
	int64_t parsed;
	if (!parse_decimal(text, 0, &parsed, &exact) || !exact)
		return false;

	*value = parsed;
	return true;
}

int64_t scale_rounded(int64_t value, int64_t factor, int64_t divisor)
{
	__extension__ typedef __int128 wide;

	/* Everything is doubled, so that half of an odd divisor can be added exactly. */
	return (int64_t)((2 * (wide)value * factor + divisor) / (2 * (wide)divisor));
}

int64_t rounded(double value)
{
	return fabs(value) < 0x1p62 ? llround(value) : NONE;
}

/* Sorts call these in their inner loops, and the usual idiom has no branch. */
int compare_reals(double a, double b)
{
	return (a > b) - (a < b);
}

int compare_integers(int64_t a, int64_t b)
{
	return (a > b) - (a < b);
}
