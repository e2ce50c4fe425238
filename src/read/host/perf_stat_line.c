#include "read/host/perf_stat_line.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/syntax/characters.h"
#include "read/syntax/json_file.h"

enum {
	FIELD_LIMIT = 32,
	SPARE_FIELDS = 4, /* empty ones after a CSV row's last, so that looking ahead is safe */
	NUMBER_LENGTH_LIMIT = 60,
	GROUP_DIGITS = 3,
	TIMESTAMP_DECIMALS = 9,
};

const struct stat_row blank_stat_row = {
	.event = "",
	.unit = "",
	.place = "",
	.remark = "",
	.time = NAN,
	.value = NAN,
	.active_pct = NAN,
	.cpus = NAN,
};

/* The words or fields of a line, which point into it. */
struct fields {
	char *items[FIELD_LIMIT];
	size_t count;
};

/* What a dot or comma means before a number's last three digits. */
enum last_mark {
	MARK_MAY_GROUP, /* it sets thousands apart, since the text form never prints three decimals */
	MARK_IS_DECIMAL,
};

static bool is_letter(char character)
{
	return isalpha((unsigned char)character);
}

static bool is_mark(char character)
{
	return character == '.' || character == ',';
}

static bool is_whole(const char *text)
{
	return *text && !text[strspn(text, DIGITS)];
}

static size_t count_decimals(const char *text, size_t length, enum last_mark last_mark)
{
	size_t start = length;
	while (start && is_decimal_digit(text[start - 1]))
		start--;
	if (!start || !is_mark(text[start - 1]))
		return 0;

	size_t digits = length - start;
	return digits == GROUP_DIGITS && last_mark == MARK_MAY_GROUP ? 0 : digits;
}

/* Anything but a letter may set groups of digits apart, as in some locale it does. */
static double number_in(const char *text, size_t length, enum last_mark last_mark)
{
	if (!length || length >= NUMBER_LENGTH_LIMIT || !is_decimal_digit(*text))
		return NAN;

	double number = 0;
	for (size_t i = 0; i < length; i++) {
		if (is_decimal_digit(text[i]))
			number = number * 10 + (text[i] - '0');
		else if (isascii(text[i]) && is_letter(text[i]))
			return NAN;
	}

	return number / pow(10, (double)count_decimals(text, length, last_mark));
}

double stat_number_before(const char *line, const char *end)
{
	while (end > line && strchr(" %\",;", end[-1]))
		end--;

	/* The number is digits, with at most one mark among them. */
	const char *start = end;
	for (bool has_mark = false; start > line; start--) {
		if (is_mark(start[-1]) && !has_mark)
			has_mark = true;
		else if (!is_decimal_digit(start[-1]))
			break;
	}

	if (start < end && is_mark(*start))
		start++;
	return number_in(start, (size_t)(end - start), MARK_IS_DECIMAL);
}

static bool is_timestamp(const char *text)
{
	text += strspn(text, " ");
	size_t whole = strspn(text, DIGITS);
	return whole && text[whole] == '.' && strspn(text + whole + 1, DIGITS) == TIMESTAMP_DECIMALS;
}

/* Sets the row's value and remark. Returns false if the text is neither a number nor an excuse for one. */
static bool take_value(const char *text, enum last_mark last_mark, struct stat_row *row)
{
	if (starts_with(text, "<not s"))
		row->remark = N_("not supported");
	else if (starts_with(text, "<not c"))
		row->remark = N_("not counted");
	else
		row->remark = "";

	row->value = number_in(text, strlen(text), last_mark);
	return *row->remark || !isnan(row->value);
}

/* "<not counted>" stays one word. */
static void split_words(char *line, struct fields *words)
{
	char *remark = strstr(line, "<not ");
	if (remark)
		remark[strlen("<not")] = '_';

	char *rest;
	char *word = strtok_r(line, " \t", &rest);
	for (words->count = 0; word && words->count < FIELD_LIMIT; words->count++) {
		words->items[words->count] = word;
		word = strtok_r(NULL, " \t", &rest);
	}

	if (remark)
		remark[strlen("<not")] = ' ';
}

/* The share in the "(50.00%)" that may end a row of text, or NAN. */
static double active_share(const char *line)
{
	const char *open = strrchr(line, '(');
	if (!open || !is_decimal_digit(open[1 + strspn(open + 1, " ")]))
		return NAN;

	const char *close = strstr(open, "%)");
	return close ? stat_number_before(line, close) : NAN;
}

/* Takes the thread, CPU or socket that may come at word `at`. Returns the index of the word after it. */
static size_t take_place(const struct fields *words, size_t at, struct stat_row *row)
{
	/* A thread's name may have spaces. It ends in "-ID", and the value follows. */
	for (size_t i = at; i + 2 < words->count; i++) {
		const char *dash = strrchr(words->items[i], '-');
		char next = *words->items[i + 1];
		if (dash && is_whole(dash + 1) && (is_decimal_digit(next) || next == '<')) {
			row->place = words->items[i];
			at = i + 1;
			break;
		}
	}

	if (at >= words->count)
		return at;

	const char *word = words->items[at];
	if (!isupper((unsigned char)*word) || !strpbrk(word, DIGITS))
		return at;

	/* A socket or core is followed by the number of its CPUs. */
	row->place = word;
	return starts_with(word, "CPU") ? at + 1 : at + 2;
}

/* [TIME] [CPU | SOCKET COUNT | THREAD-ID] VALUE [UNIT] EVENT [# METRIC] [( +- V% )] [(ACTIVE%)] */
bool parse_stat_text(char *line, struct stat_row *row)
{
	*row = blank_stat_row;
	row->active_pct = active_share(line);

	struct fields words;
	line[strcspn(line, "#(")] = '\0';
	split_words(line, &words);

	size_t at = 0;
	if (words.count > 2 && is_timestamp(words.items[0])) {
		row->time = strtod(words.items[0], NULL);
		at++;
	}

	at = take_place(&words, at, row);
	if (at + 2 > words.count || !take_value(words.items[at], MARK_MAY_GROUP, row))
		return false;
	at++;

	if (at + 1 < words.count && list_has("msec ns us ms Joules MiB Bytes MB", words.items[at])) {
		row->unit = words.items[at];
		at++;
	}

	row->event = words.items[at];
	return is_letter(*row->event);
}

/* A comma is the last choice, for it can also be a decimal mark. */
static char find_separator(const char *line)
{
	for (const char *separator = ";\t|"; *separator; separator++)
		if (strchr(line, *separator))
			return *separator;

	return ',';
}

/* The fields past the last are empty. */
static void split_fields(char *line, char separator, struct fields *fields)
{
	const char separators[] = { separator, '\0' };
	size_t count = 0;
	do {
		fields->items[count] = strsep(&line, separators);
		count++;
	} while (line && count < FIELD_LIMIT - SPARE_FIELDS);

	char *empty = strchr(fields->items[count - 1], '\0');
	for (size_t i = count; i < FIELD_LIMIT; i++)
		fields->items[i] = empty;
	fields->count = count;
}

/* Puts the separator back before that field, so that the field before it runs on through it. */
static void join_to_previous(struct fields *fields, size_t index, char separator)
{
	fields->items[index][-1] = separator;
}

/* Finds VALUE UNIT EVENT and takes the value. Returns the index of the event, or 0 if there is none. */
static size_t find_event(const struct fields *fields, struct stat_row *row)
{
	for (size_t event = 2; event < fields->count; event++) {
		if (!is_letter(*fields->items[event]) || strpbrk(fields->items[event - 1], DIGITS "<"))
			continue;
		if (take_value(fields->items[event - 2], MARK_IS_DECIMAL, row))
			return event;
	}

	return 0;
}

static bool has_one_slash(const char *text)
{
	const char *slash = strchr(text, '/');
	return slash && !strchr(slash + 1, '/');
}

/* The terms of a raw event, as in cpu/event=0x3c,umask=0/, are set apart by commas too. Returns the index after it. */
static size_t join_event_terms(struct fields *fields, size_t event, char separator)
{
	size_t next = event + 1;
	for (; next < fields->count && has_one_slash(fields->items[event]); next++)
		join_to_previous(fields, next, separator);

	return next;
}

/* The variance may be absent, and with a decimal comma it takes two fields. Returns the index after it. */
static size_t skip_variance(const struct fields *fields, size_t at)
{
	if (ends_with(fields->items[at], "%"))
		return at + 1;
	if (ends_with(fields->items[at + 1], "%"))
		return at + 2;
	return at;
}

/*
 * Where commas are both separators and decimal marks, a fraction is a separate field. This joins the fractions to
 * the active share and to the value. Returns false if the share has none.
 */
static bool join_fractions(struct fields *fields, size_t event, size_t active, struct stat_row *row)
{
	const char *hundredths = fields->items[active + 1];
	if (strlen(hundredths) != 2 || !is_whole(hundredths))
		return false;
	join_to_previous(fields, active + 1, ',');

	const char *unit = fields->items[event - 1];
	bool value_has_fraction = event > 2 && *unit && !text_equal(unit, "ns") && !*row->remark;
	if (value_has_fraction) {
		join_to_previous(fields, event - 2, ',');
		take_value(fields->items[event - 3], MARK_IS_DECIMAL, row);
	}

	return true;
}

/* [TIME] [PLACE...] VALUE UNIT EVENT [VARIANCE%] RUNTIME ACTIVE METRIC METRIC_UNIT, with no quoting. */
bool parse_stat_csv(char *line, struct stat_row *row)
{
	char separator = find_separator(line);
	struct fields fields;
	split_fields(line, separator, &fields);
	char **items = fields.items;

	*row = blank_stat_row;
	size_t event = find_event(&fields, row);
	if (!event)
		return false;

	size_t after_event = join_event_terms(&fields, event, separator);
	size_t runtime = skip_variance(&fields, after_event);
	size_t active = runtime + 1;
	if (active >= fields.count || !is_whole(items[runtime]) || !is_decimal_digit(*items[active]))
		return false;

	/* The active share always has decimals, so if it is whole, a decimal comma has split it. */
	if (is_whole(items[active]) && (separator != ',' || !join_fractions(&fields, event, active, row)))
		return false;

	const char *place = items[0];
	if (event > 2 && is_timestamp(items[0])) {
		row->time = strtod(items[0], NULL);
		place = items[1];
	}

	row->place = is_letter(*place) ? place : "";
	row->unit = items[event - 1];
	row->event = items[event];
	row->active_pct = number_in(items[active], strlen(items[active]), MARK_IS_DECIMAL);

	const char *metric = items[active + 1];
	const char *metric_unit = items[active + 2];
	if (strchr(metric, '.') && starts_with(metric_unit, "CPUs"))
		row->cpus = strtod(metric, NULL);
	return true;
}

static double number_of(const cJSON *value)
{
	if (cJSON_IsNumber(value))
		return value->valuedouble;

	const char *text = json_text(value);
	return text ? number_in(text, strlen(text), MARK_IS_DECIMAL) : NAN;
}

/* Copies a text back into the line, which is at least as long as all of them, and moves `*line` past it. */
static const char *keep_in(char **line, const cJSON *value)
{
	const char *text = json_text(value);
	if (!text)
		return "";

	const char *kept = *line;
	*line = stpcpy(*line, text) + 1;
	return kept;
}

/* perf writes the locale's decimal comma even in JSON. */
static void mend_decimal_commas(char *line)
{
	for (char *comma = strchr(line + 1, ','); comma; comma = strchr(comma + 1, ','))
		if (is_decimal_digit(comma[-1]) && is_decimal_digit(comma[1]))
			*comma = '.';
}

static const cJSON *find_place_member(const cJSON *object)
{
	for (const cJSON *member = object->child; member; member = member->next)
		if (list_has("cpu core die socket node thread", member->string))
			return member;

	return NULL;
}

/* The row's texts are kept in `line`. */
static bool take_json_row(const cJSON *object, char *line, struct stat_row *row)
{
	const char *value = json_text(json_at(object, "counter-value"));
	const cJSON *event = json_at(object, "event");
	if (!value || !json_text(event) || !take_value(value, MARK_IS_DECIMAL, row))
		return false;

	row->time = number_of(json_at(object, "interval"));
	row->active_pct = number_of(json_at(object, "pcnt-running"));

	const char *metric_unit = json_text(json_at(object, "metric-unit"));
	if (metric_unit && starts_with(metric_unit, "CPUs"))
		row->cpus = number_of(json_at(object, "metric-value"));

	row->event = keep_in(&line, event);
	row->unit = keep_in(&line, json_at(object, "unit"));
	row->place = keep_in(&line, find_place_member(object));
	return true;
}

bool parse_stat_json(char *line, struct stat_row *row)
{
	*row = blank_stat_row;
	mend_decimal_commas(line);

	cJSON *object = cJSON_Parse(line);
	bool parsed = take_json_row(object, line, row);
	cJSON_Delete(object);
	return parsed;
}
