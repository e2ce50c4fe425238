#include "table/column.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

enum storage unit_storage(enum unit unit)
{
	switch (unit) {
	case UNIT_TEXT:
	case UNIT_PATH:
	case UNIT_NUMERAL:
		return STORED_TEXT;

	case UNIT_ID:
	case UNIT_COUNT:
	case UNIT_TIME:
	case UNIT_INSTANT:
	case UNIT_BYTES:
	case UNIT_FLAG:
		return STORED_INTEGER;

	case UNIT_PERCENT:
	case UNIT_RATIO:
	case UNIT_REAL:
	case UNIT_BAR:
		break;
	}
	return STORED_REAL;
}

union cell cell_missing(enum unit unit)
{
	enum storage storage = unit_storage(unit);

	if (storage == STORED_TEXT)
		return (union cell){ .text = NULL };
	if (storage == STORED_INTEGER)
		return (union cell){ .integer = NONE };
	return (union cell){ .real = NAN };
}

bool cell_is_missing(enum unit unit, union cell cell)
{
	enum storage storage = unit_storage(unit);

	if (storage == STORED_TEXT)
		return !cell.text;
	if (storage == STORED_INTEGER)
		return cell.integer == NONE;
	return !isfinite(cell.real);
}

bool cell_equal(enum unit unit, union cell a, union cell b)
{
	if (unit_storage(unit) == STORED_TEXT)
		return text_equal(a.text, b.text);

	/* Reals are compared by their bits too, so that a missing one equals itself. */
	return a.integer == b.integer;
}

void add_cell_exact(struct buffer *out, enum unit unit, union cell cell)
{
	enum { MICROSECOND_DECIMALS = 3 };
	if (cell_is_missing(unit, cell))
		return;

	if (unit_storage(unit) == STORED_TEXT)
		buffer_add(out, cell.text);
	else if (unit_storage(unit) == STORED_REAL)
		buffer_format(out, "%.15g", cell.real);
	else if (unit == UNIT_FLAG)
		buffer_add(out, cell.integer ? "true" : "false");
	else if (unit == UNIT_TIME || unit == UNIT_INSTANT)
		add_fixed(out, cell.integer, MICROSECOND_DECIMALS);
	else
		add_fixed(out, cell.integer, 0);
}

double cell_number(enum unit unit, union cell cell)
{
	if (cell_is_missing(unit, cell))
		return NAN;

	return unit_storage(unit) == STORED_REAL ? cell.real : (double)cell.integer;
}

bool is_scoped_name(const char *name)
{
	return starts_with(name, "Default/") || starts_with(name, "Gradients/");
}

bool name_keeps_end(const char *name)
{
	return is_scoped_name(name) || strstr(name, ".py(") || strstr(name, ".py:");
}
