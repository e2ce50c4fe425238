/* Writing numbers, exactly for programs and rounded for people. */
#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* It is unsigned so that it can hold that of INT64_MIN. */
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

	if (value < 0)
		buffer_add(out, "-");
	buffer_add_bytes(out, digits, (size_t)whole);

	if (length > whole) {
		buffer_add(out, ".");
		buffer_add_bytes(out, digits + whole, (size_t)(length - whole));
	}
}

void add_grouped(struct buffer *out, int64_t value)
{
	char digits[24];
	int length = snprintf(digits, sizeof(digits), "%" PRIu64, magnitude(value));

	if (value < 0)
		buffer_add(out, "-");

	for (int i = 0; i < length; i++) {
		if (i > 0 && (length - i) % 3 == 0)
			buffer_add(out, ",");
		buffer_add_bytes(out, digits + i, 1);
	}
}

/* The limits lie just below 10 and 100, where rounding would add a digit. */
static int decimals_for_four_digits(double value)
{
	if (fabs(value) < 9.9995)
		return 3;
	if (fabs(value) < 99.995)
		return 2;

	return 1;
}

void add_duration(struct buffer *out, int64_t ns)
{
	static const char *const units[] = { "us", "ms", "s" };

	if (ns == 0) {
		buffer_add(out, "0 us");
		return;
	}

	/* What would round to 1,000 goes to the next unit. */
	double value = (double)ns / 1000;
	size_t unit = 0;
	while (unit + 1 < COUNT_OF(units) && fabs(value) >= 999.95) {
		value /= 1000;
		unit++;
	}

	buffer_format(out, "%.*f %s", decimals_for_four_digits(value), value, units[unit]);
}

void add_size(struct buffer *out, int64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB" };

	/* What would round to 1,000 goes to the next unit. */
	double value = (double)bytes;
	size_t unit = 0;
	while (unit + 1 < COUNT_OF(units) && fabs(value) >= 999.5) {
		value /= 1024;
		unit++;
	}

	int decimals = unit > 0 && fabs(value) < 99.95 ? 1 : 0;
	buffer_format(out, "%.*f %s", decimals, value, units[unit]);
}
