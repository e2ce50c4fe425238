#include "read/host/perf_stat_line.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/syntax/json_file.h"

enum { FIELD_LIMIT = 32 };

static const char digits[] = "0123456789";
static const struct stat_row empty_row = { "", "", "", "", NAN, NAN, NAN, NAN };

static bool is_digit(char character)
{
	return isdigit((unsigned char)character);
}

static bool is_whole(const char *text)
{
	return *text && !text[strspn(text, digits)];
}

/* Counts never have three decimals, so before just three digits a mark sets groups apart, unless `fractional`. */
static double number_in(const char *text, size_t length, bool fractional)
{
	size_t last = length;
	while (last && is_digit(text[last - 1]))
		last--;
	bool decimal = last && strchr(".,", text[last - 1]) && (fractional || length - last != 3);
	double number = 0;
	for (size_t i = 0; i < length; i++) {
		if (isalpha((unsigned char)text[i]) && (unsigned char)text[i] < 128)
			return NAN;
		number = is_digit(text[i]) ? number * 10 + (text[i] - '0') : number;
	}
	return length && length < 60 && is_digit(*text) ? number / pow(10, decimal ? (double)(length - last) : 0) : NAN;
}

double stat_number_before(const char *line, const char *end)
{
	while (end > line && strchr(" %\",;", end[-1]))
		end--;
	const char *start = end;
	bool marked = false;
	for (; start > line && (is_digit(start[-1]) || (!marked && strchr(".,", start[-1]))); start--)
		marked |= !is_digit(start[-1]);
	start += start < end && !is_digit(*start);
	return number_in(start, (size_t)(end - start), true);
}

static bool is_timestamp(const char *text)
{
	text += strspn(text, " ");
	size_t whole = strspn(text, digits);
	return whole && text[whole] == '.' && strspn(text + whole + 1, digits) == 9;
}

static bool take_value(const char *text, bool fractional, struct stat_row *row)
{
	row->remark = starts_with(text, "<not s") ? N_("not supported") :
		      starts_with(text, "<not c") ? N_("not counted") :
						    "";
	row->value = number_in(text, strlen(text), fractional);
	return *row->remark || !isnan(row->value);
}

static size_t split_words(char *line, char *words[FIELD_LIMIT])
{
	size_t count = 0;
	char *rest, *gap = strstr(line, "<not ");
	if (gap)
		gap[4] = '_';
	for (char *word = strtok_r(line, " \t", &rest); word && count < FIELD_LIMIT;
	     word = strtok_r(NULL, " \t", &rest))
		words[count++] = word;
	if (gap)
		gap[4] = ' ';
	return count;
}

/* [TIME] [CPU | SOCKET COUNT | THREAD-ID] VALUE [UNIT] EVENT [# METRIC] [( +- V% )] [(ACTIVE%)] */
bool parse_stat_text(char *line, struct stat_row *row)
{
	char *words[FIELD_LIMIT], *last = strrchr(line, '(');
	*row = empty_row;
	if (last && is_digit(last[1 + strspn(last + 1, " ")]) && strstr(last, "%)"))
		row->active_pct = stat_number_before(line, strstr(last, "%)"));
	line[strcspn(line, "#(")] = '\0';
	size_t count = split_words(line, words), at = 0;
	if (count > 2 && is_timestamp(words[0]))
		row->time = strtod(words[at++], NULL);
	for (size_t i = at; i + 2 < count && !*row->place; i++) {
		const char *dash = strrchr(words[i], '-');
		if (dash && is_whole(dash + 1) && (is_digit(*words[i + 1]) || *words[i + 1] == '<')) {
			row->place = words[i];
			at = i + 1;
		}
	}
	if (at < count && isupper((unsigned char)*words[at]) && strpbrk(words[at], digits)) {
		row->place = words[at];
		at += starts_with(words[at], "CPU") ? 1 : 2;
	}
	if (at + 2 > count || !take_value(words[at], false, row))
		return false;
	bool has_unit = count > at + 2 && list_has("msec ns us ms Joules MiB Bytes MB", words[at + 1]);
	row->unit = has_unit ? words[at + 1] : "";
	row->event = words[at + 1 + has_unit];
	return isalpha((unsigned char)*row->event);
}

static size_t split_fields(char *line, char *fields[FIELD_LIMIT], char *separator)
{
	size_t count = 0;
	*separator = (char)(strchr(line, ';') ? ';' : strchr(line, '\t') ? '\t' : strchr(line, '|') ? '|' : ',');
	for (char *field; count < FIELD_LIMIT - 4 && (field = strsep(&line, (char[]){ *separator, 0 }));)
		fields[count++] = field;
	for (size_t i = count; i < FIELD_LIMIT; i++)
		fields[i] = strchr(fields[count - 1], 0);
	return count;
}

/* [TIME] [PLACE...] VALUE UNIT EVENT [VARIANCE%] RUNTIME ACTIVE METRIC METRIC_UNIT, with no quoting. */
bool parse_stat_csv(char *line, struct stat_row *row)
{
	char *fields[FIELD_LIMIT], separator;
	size_t count = split_fields(line, fields, &separator), event = 2;
	*row = empty_row;
	while (event < count &&
	       !(isalpha((unsigned char)*fields[event]) && !strpbrk(fields[event - 1], "0123456789<") &&
		 take_value(fields[event - 2], true, row)))
		event++;
	size_t next = event + 1;
	/* The terms of a raw event, as in cpu/event=0x3c,umask=0/, are set apart by commas too. */
	for (; next < count && strchr(fields[event], '/') && strchr(fields[event], '/') == strrchr(fields[event], '/');
	     next++)
		fields[next][-1] = separator;
	next += next >= count ? 0 : ends_with(fields[next], "%") ? 1 : ends_with(fields[next + 1], "%") ? 2 : 0;
	if (next + 1 >= count || !is_whole(fields[next]) || !is_digit(*fields[next + 1]))
		return false;
	/* With decimal commas, a fraction is a field of its own. */
	bool split = is_whole(fields[next + 1]),
	     has_fraction = split && event > 2 && *fields[event - 1] && !text_equal(fields[event - 1], "ns");
	if (split && (separator != ',' || strlen(fields[next + 2]) != 2 || !is_whole(fields[next + 2])))
		return false;
	if (split)
		fields[next + 2][-1] = ',';
	if (has_fraction && !*row->remark) {
		fields[event - 2][-1] = ',';
		take_value(fields[event - 3], true, row);
	}
	size_t timed = event > 2 && is_timestamp(fields[0]);
	row->time = timed ? strtod(fields[0], NULL) : NAN;
	row->place = isalpha((unsigned char)*fields[timed]) ? fields[timed] : "";
	row->unit = fields[event - 1];
	row->event = fields[event];
	row->active_pct = number_in(fields[next + 1], strlen(fields[next + 1]), true);
	if (strchr(fields[next + 2], '.') && starts_with(fields[next + 3], "CPUs"))
		row->cpus = strtod(fields[next + 2], NULL);
	return true;
}

static double number_of(const cJSON *value)
{
	return cJSON_IsNumber(value) ? value->valuedouble :
	       json_text(value)	     ? number_in(json_text(value), strlen(json_text(value)), true) :
				       NAN;
}

/* Copies a text back into the line, which is at least as long as all of them. */
static const char *keep_in(char **line, const cJSON *value)
{
	const char *text = json_text(value), *kept = *line;
	if (!text)
		return "";
	*line = stpcpy(*line, text) + 1;
	return kept;
}

bool parse_stat_json(char *line, struct stat_row *row)
{
	for (char *comma = line; (comma = strchr(comma + 1, ','));)
		*comma = is_digit(comma[-1]) && is_digit(comma[1]) ? '.' : ',';
	cJSON *object = cJSON_Parse(line);
	const char *value = json_text(json_at(object, "counter-value")),
		   *metric = json_text(json_at(object, "metric-unit"));
	*row = empty_row;
	bool parsed = value && json_text(json_at(object, "event")) && take_value(value, true, row);
	if (parsed) {
		const cJSON *place = NULL;
		for (const cJSON *member = object->child; member && !place; member = member->next)
			place = list_has("cpu core die socket node thread", member->string) ? member : NULL;
		row->time = number_of(json_at(object, "interval"));
		row->active_pct = number_of(json_at(object, "pcnt-running"));
		row->cpus = metric && starts_with(metric, "CPUs") ? number_of(json_at(object, "metric-value")) : NAN;
		row->event = keep_in(&line, json_at(object, "event"));
		row->unit = keep_in(&line, json_at(object, "unit"));
		row->place = keep_in(&line, place);
	}
	cJSON_Delete(object);
	return parsed;
}
