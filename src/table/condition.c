#include "table/condition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

static const char *const signs[] = {
	[RELATION_EQUAL] = "=", [RELATION_UNEQUAL] = "!=", [RELATION_AT_MOST] = "<=", [RELATION_AT_LEAST] = ">=",
	[RELATION_BELOW] = "<", [RELATION_ABOVE] = ">",	   [RELATION_CONTAINS] = "~", [RELATION_AMONG] = "|=",
};

const char *relation_sign(enum relation relation)
{
	return signs[relation];
}

/* Finds the longest sign that starts the text, so that "<=" is not taken for "<". Returns its length, or 0. */
static size_t parse_sign(const char *text, enum relation *relation)
{
	size_t longest = 0;

	for (size_t i = 0; i < COUNT_OF(signs); i++) {
		if (starts_with(text, signs[i]) && strlen(signs[i]) > longest) {
			longest = strlen(signs[i]);
			*relation = (enum relation)i;
		}
	}
	return longest;
}

bool condition_parse(struct condition *condition, const char *text, struct text_pool *pool)
{
	size_t column_length = strcspn(text, "=!<>~|");
	const char *sign = text + column_length;
	while (column_length && text[column_length - 1] == ' ')
		column_length--;

	enum relation relation = RELATION_EQUAL;
	size_t sign_length = parse_sign(sign, &relation);
	if (!column_length || !sign_length)
		return false;

	const char *value = sign + sign_length;
	value += strspn(value, " ");

	*condition = (struct condition){
		.column = intern_bytes(pool, text, column_length),
		.relation = relation,
		.value = intern(pool, value),
	};
	return true;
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
	if (a->count != b->count)
		return false;

	for (size_t i = 0; i < a->count; i++)
		if (!condition_equal(&a->items[i], &b->items[i]))
			return false;

	return true;
}

/* The first suffix that matches decides, and the last matches every text. */
static const struct time_unit {
	const char *suffix;
	int decimals; /* the unit is ten to this power, in ns */
} time_units[] = {
	{ .suffix = "ns", .decimals = 0 }, { .suffix = "us", .decimals = 3 }, { .suffix = "ms", .decimals = 6 },
	{ .suffix = "s", .decimals = 9 },  { .suffix = "", .decimals = 3 },
};

/* The text is in microseconds, unless a unit follows as on the screen. */
static bool parse_time(const char *text, int64_t *ns)
{
	const struct time_unit *unit = time_units;
	while (!ends_with(text, unit->suffix))
		unit++;

	size_t length = strlen(text) - strlen(unit->suffix);
	if (length && text[length - 1] == ' ')
		length--;

	char *number = format_text("%.*s", (int)length, text);
	bool parsed = parse_fixed(number, unit->decimals, ns);
	free(number);
	return parsed;
}

static bool parse_flag(const char *text, int64_t *flag)
{
	bool yes = list_has("true yes 1", text) || text_equal(text, translation_of("yes"));
	bool no = list_has("false no 0", text) || text_equal(text, translation_of("no"));

	*flag = yes;
	return yes || no;
}

/* A percent sign may follow the number. */
static bool parse_real(const char *text, double *real)
{
	char *end;
	*real = strtod(text, &end);
	return isfinite(*real) && (!*end || strcmp(end, "%") == 0);
}

static bool goes_by_spelling(enum relation relation)
{
	return relation == RELATION_CONTAINS || relation == RELATION_AMONG;
}

bool test_prepare(struct test *test, const struct condition *condition, enum unit unit)
{
	const char *text = condition->value;
	*test = (struct test){
		.relation = condition->relation,
		.unit = unit,
		.text = text,
		.value = cell_missing(unit),
		.foreign = unit == UNIT_TEXT && !is_ascii(text),
	};

	if (!*text || goes_by_spelling(test->relation) || unit == UNIT_TEXT || unit == UNIT_PATH)
		return true;
	if (unit == UNIT_FLAG)
		return parse_flag(text, &test->value.integer);
	if (unit == UNIT_TIME || unit == UNIT_INSTANT)
		return parse_time(text, &test->value.integer);
	if (unit_storage(unit) == STORED_INTEGER)
		return parse_integer(text, &test->value.integer);
	return parse_real(text, &test->value.real);
}

static int compare_numerals(const char *a, const char *b)
{
	long double a_value = strtold(a, NULL);
	long double b_value = strtold(b, NULL);

	if (a_value < b_value)
		return -1;
	return a_value > b_value ? 1 : 0;
}

/* Exports have 15 digits, and a value copied from one must match. */
static int compare_as_exported(double value, double wanted)
{
	static const double tolerance = 1e-14;
	double difference = value - wanted;

	if (fabs(difference) <= tolerance * fabs(value))
		return 0;
	return difference > 0 ? 1 : -1;
}

/* Negative if the cell is below the test's value, and positive if it is above. */
static int compare(const struct test *test, union cell cell)
{
	enum storage storage = unit_storage(test->unit);
	if (storage == STORED_INTEGER)
		return compare_integers(cell.integer, test->value.integer);
	if (storage == STORED_REAL)
		return compare_as_exported(cell.real, test->value.real);

	if (test->unit == UNIT_NUMERAL)
		return compare_numerals(cell.text, test->text);
	if (test->relation == RELATION_EQUAL || test->relation == RELATION_UNEQUAL)
		return strcmp(cell.text, test->text);
	return strverscmp(cell.text, test->text);
}

static bool is_among(const char *text, const char *values)
{
	for (;;) {
		size_t length = strcspn(values, "|");
		if (item_is(values, length, text))
			return true;
		if (!values[length])
			return false;

		values += length + 1;
	}
}

static bool spelling_passes(const struct test *test, union cell cell)
{
	struct buffer number = { 0 };
	const char *text = cell.text;
	if (unit_storage(test->unit) != STORED_TEXT) {
		add_cell_exact(&number, test->unit, cell);
		text = buffer_text(&number);
	}

	bool passes;
	if (test->relation == RELATION_AMONG)
		passes = is_among(text, test->text);
	else
		passes = contains_smart_case(text, test->text);

	buffer_free(&number);
	return passes;
}

static bool holds_as_stored(const struct test *test, union cell cell)
{
	bool cell_empty = cell_is_missing(test->unit, cell) || (unit_storage(test->unit) == STORED_TEXT && !*cell.text);
	bool test_empty = !*test->text;

	/* An empty value equals another empty one, and is neither above nor below anything. */
	if (cell_empty && test_empty)
		return test->relation == RELATION_EQUAL;
	if (cell_empty || test_empty)
		return test->relation == RELATION_UNEQUAL;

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

static bool holds_translated(const struct test *test, const char *text)
{
	return holds_as_stored(test, (union cell){ .text = translation_of(text) });
}

bool test_holds(const struct test *test, union cell cell)
{
	bool holds = holds_as_stored(test, cell);
	if (!test->foreign || !cell.text)
		return holds;

	/* A word that is shown translated may be asked for in either language, and is unequal only if both are. */
	if (test->relation == RELATION_UNEQUAL)
		return holds && holds_translated(test, cell.text);
	return holds || holds_translated(test, cell.text);
}
