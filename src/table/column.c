#include "table/column.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"

enum storage unit_storage(enum unit unit)
{
	return unit <= UNIT_NUMERAL ? STORED_TEXT : unit <= UNIT_FLAG ? STORED_INTEGER : STORED_REAL;
}

union cell cell_missing(enum unit unit)
{
	enum storage storage = unit_storage(unit);
	if (storage == STORED_TEXT)
		return (union cell){ .text = NULL };
	return storage == STORED_INTEGER ? (union cell){ .integer = NONE } : (union cell){ .real = NAN };
}

bool cell_is_missing(enum unit unit, union cell cell)
{
	enum storage storage = unit_storage(unit);
	return storage == STORED_TEXT	 ? !cell.text :
	       storage == STORED_INTEGER ? cell.integer == NONE :
					   !isfinite(cell.real);
}

bool cell_equal(enum unit unit, union cell a, union cell b)
{
	return unit_storage(unit) == STORED_TEXT ? text_equal(a.text, b.text) : a.integer == b.integer;
}

void add_cell_exact(struct buffer *out, enum unit unit, union cell cell)
{
	if (cell_is_missing(unit, cell))
		return;
	if (unit_storage(unit) == STORED_TEXT)
		buffer_add(out, cell.text);
	else if (unit_storage(unit) == STORED_REAL)
		buffer_format(out, "%.15g", cell.real);
	else if (unit == UNIT_FLAG)
		buffer_add(out, cell.integer ? "true" : "false");
	else
		add_fixed(out, cell.integer, unit == UNIT_TIME || unit == UNIT_INSTANT ? 3 : 0);
}

double cell_number(enum unit unit, union cell cell)
{
	return cell_is_missing(unit, cell) ? NAN : unit_storage(unit) == STORED_REAL ? cell.real : (double)cell.integer;
}

bool is_scoped_name(const char *name)
{
	return starts_with(name, "Default/") || starts_with(name, "Gradients/");
}
