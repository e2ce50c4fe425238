#include "table/condition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

/* Matched in this order, so "<=" comes before "<". */
static const char *const signs[] = {
	[RELATION_EQUAL] = "=", [RELATION_UNEQUAL] = "!=", [RELATION_AT_MOST] = "<=", [RELATION_AT_LEAST] = ">=",
	[RELATION_BELOW] = "<", [RELATION_ABOVE] = ">",	   [RELATION_CONTAINS] = "~", [RELATION_AMONG] = "|=",
};

const char *relation_sign(enum relation relation)
{
	return signs[relation];
}

bool condition_parse(struct condition *condition, const char *text, struct text_pool *pool)
{
	size_t length = strcspn(text, "=!<>~|");
	const char *sign = text + length;
	while (length && text[length - 1] == ' ')
		length--;
	for (size_t i = 0; length && i < COUNT_OF(signs); i++) {
		if (!starts_with(sign, signs[i]))
			continue;
		const char *value = sign + strlen(signs[i]);
		*condition = (struct condition){ intern_bytes(pool, text, length), (enum relation)i,
						 intern(pool, value + strspn(value, " ")) };
		return true;
	}
	return false;
}

static bool condition_equal(const struct condition *a, const struct condition *b)
{
	return text_equal(a->column, b->column) && a->relation == b->relation && text_equal(a->value, b->value);
}

bool conditions_add(struct conditions *conditions, struct condition condition)
{
	for (size_t i = 0; i < conditions->count; i++)
		if (condition_equal(&condition, &conditions->items[i]))
			return true;
	if (conditions->count == CONDITION_LIMIT)
		return false;
	conditions->items[conditions->count++] = condition;
	return true;
}

bool conditions_equal(const struct conditions *a, const struct conditions *b)
{
	for (size_t i = 0; i < MIN(a->count, b->count); i++)
		if (!condition_equal(&a->items[i], &b->items[i]))
			return false;
	return a->count == b->count;
}

/* Microseconds, unless a unit follows as on the screen. */
static bool parse_time(const char *text, int64_t *ns)
{
	static const struct {
		const char *name;
		int decimals;
	} units[] = { { "ns", 0 }, { "us", 3 }, { "ms", 6 }, { "s", 9 }, { "", 3 } };
	size_t unit = 0;
	while (!ends_with(text, units[unit].name))
		unit++;
	size_t length = strlen(text) - strlen(units[unit].name);
	char *number = format_text("%.*s", (int)length - (length && text[length - 1] == ' '), text);
	bool parsed = parse_fixed(number, units[unit].decimals, ns);
	free(number);
	return parsed;
}

bool test_prepare(struct test *test, const struct condition *condition, enum unit unit)
{
	const char *text = condition->value;
	*test = (struct test){ condition->relation, unit, text, cell_missing(unit) };
	test->foreign = unit == UNIT_TEXT && !is_ascii(text);
	if (!*text || test->relation >= RELATION_CONTAINS)
		return true;
	if (unit == UNIT_FLAG) {
		test->value.integer = list_has("true yes 1", text) || text_equal(text, translation_of("yes"));
		return test->value.integer || list_has("false no 0", text) || text_equal(text, translation_of("no"));
	}
	if (unit == UNIT_TIME || unit == UNIT_INSTANT)
		return parse_time(text, &test->value.integer);
	if (unit_storage(unit) == STORED_INTEGER)
		return parse_integer(text, &test->value.integer);
	if (unit == UNIT_TEXT || unit == UNIT_PATH)
		return true;
	char *end;
	test->value.real = strtod(text, &end);
	return isfinite(test->value.real) && (!*end || strcmp(end, "%") == 0);
}

static int compare(const struct test *test, union cell cell)
{
	if (test->unit == UNIT_NUMERAL) {
		long double value = strtold(cell.text, NULL), wanted = strtold(test->text, NULL);
		return (value > wanted) - (value < wanted);
	}
	if (unit_storage(test->unit) == STORED_TEXT)
		return test->relation <= RELATION_UNEQUAL ? strcmp(cell.text, test->text) :
							    strverscmp(cell.text, test->text);
	if (unit_storage(test->unit) == STORED_INTEGER)
		return compare_integers(cell.integer, test->value.integer);
	/* Exports have 15 digits, and a value copied from one must match. */
	double difference = cell.real - test->value.real;
	return fabs(difference) <= 1e-14 * fabs(cell.real) ? 0 : difference > 0 ? 1 : -1;
}

static bool is_among(const char *text, const char *values)
{
	for (size_t length;; values += length + 1) {
		length = strcspn(values, "|");
		if (item_is(values, length, text))
			return true;
		if (!values[length])
			return false;
	}
}

/* These two relations go by how the value is spelt. */
static bool spelling_passes(const struct test *test, union cell cell)
{
	struct buffer spelt = { 0 };
	if (unit_storage(test->unit) != STORED_TEXT)
		add_cell_exact(&spelt, test->unit, cell);
	const char *text = spelt.bytes ? spelt.bytes : cell.text;
	bool passing =
		test->relation == RELATION_AMONG ? is_among(text, test->text) : contains_smart_case(text, test->text);
	buffer_free(&spelt);
	return passing;
}

static bool holds_as_stored(const struct test *test, union cell cell)
{
	bool missing = cell_is_missing(test->unit, cell) || (unit_storage(test->unit) == STORED_TEXT && !*cell.text);
	if (missing || !*test->text) {
		bool same = missing && !*test->text;
		return test->relation == RELATION_EQUAL ? same : test->relation == RELATION_UNEQUAL && !same;
	}
	switch (test->relation) {
	case RELATION_EQUAL:
		return compare(test, cell) == 0;
	case RELATION_UNEQUAL:
		return compare(test, cell) != 0;
	case RELATION_AT_MOST:
		return compare(test, cell) <= 0;
	case RELATION_AT_LEAST:
		return compare(test, cell) >= 0;
	case RELATION_BELOW:
		return compare(test, cell) < 0;
	case RELATION_ABOVE:
		return compare(test, cell) > 0;
	case RELATION_CONTAINS:
	case RELATION_AMONG:
		break;
	}
	return spelling_passes(test, cell);
}

/* A word that is shown translated may be asked for in either language. */
bool test_holds(const struct test *test, union cell cell)
{
	bool holds = holds_as_stored(test, cell);
	if (!test->foreign || !cell.text || holds != (test->relation == RELATION_UNEQUAL))
		return holds;
	return holds_as_stored(test, (union cell){ translation_of(cell.text) });
}
