#include "read/syntax/csv_file.h"

#include <inttypes.h>
#include <string.h>

#include "base/ascii.h"
#include "base/number.h"
#include "base/text.h"
#include "read/syntax/saved_number.h"

enum { HEADER_SEARCH_ROWS = 30, DECIMAL_SEARCH_ROWS = 200, QUOTED_LENGTH = 40 };

static const char delimiters[] = { ',', ';', '\t', '|' };

/* Steps over spaces and underscores. Chinese keyboards type full-width brackets. */
static int next_letter(const char **text)
{
	while (**text == ' ' || **text == '_')
		++*text;
	if (**text == *"\uff08" && (starts_with(*text, "\uff08") || starts_with(*text, "\uff09"))) {
		int bracket = starts_with(*text, "\uff08") ? '(' : ')';
		*text += strlen("\uff08");
		return bracket;
	}
	return **text ? ascii_lower((unsigned char)*(*text)++) : 0;
}

bool csv_names_match(const char *a, const char *b)
{
	for (int letter; (letter = next_letter(&a)) == next_letter(&b);)
		if (!letter)
			return true;
	return false;
}

static void find_field(struct csv_file *file, size_t field)
{
	const char *const *names = file->fields[field].names;
	file->columns[field] = SIZE_MAX;
	for (size_t name = 0; name < CSV_SPELLING_LIMIT && names[name]; name++)
		for (size_t cell = 0; cell < file->rows.cells.count; cell++)
			if (csv_names_match(csv_rows_cell(&file->rows, cell), names[name])) {
				file->columns[field] = cell;
				file->spellings[field] = name;
				return;
			}
}

/* How well a row would do as the header. */
struct candidate {
	struct csv_position position;
	char delimiter;
	size_t score;
	bool complete;
};

static struct candidate judge_row(struct csv_file *file)
{
	struct candidate row = { file->rows.start, file->delimiter, 0, !file->rows.has_nul };
	for (size_t field = 0; field < file->field_count; field++) {
		find_field(file, field);
		row.score += csv_file_has(file, field);
		row.complete &= csv_file_has(file, field) || !file->fields[field].required;
	}
	for (size_t cell = 0; !file->field_count && cell < file->rows.cells.count; cell++)
		row.score += *csv_rows_cell(&file->rows, cell) != '\0';
	row.complete &= row.score > (file->field_count ? 0 : 1);
	return row;
}

static bool better(const struct csv_file *file, struct candidate row, struct candidate best)
{
	if (row.complete != best.complete)
		return row.complete;
	/* With no names to go by, a later row only looks wider because its cells hold another delimiter. */
	if (!file->field_count && best.score && row.position.line != best.position.line)
		return row.position.line < best.position.line;
	return row.score > best.score;
}

static struct candidate find_header(struct csv_file *file, bool *has_nul)
{
	struct candidate best = { 0 };
	for (size_t i = 0; i < COUNT_OF(delimiters) && !(best.complete && file->field_count); i++) {
		file->delimiter = delimiters[i];
		csv_rows_restart(&file->rows, (struct csv_position){ 0, 1 }, file->delimiter);
		for (int count = 0; count < HEADER_SEARCH_ROWS && csv_rows_next(&file->rows); count++) {
			struct candidate row = judge_row(file);
			*has_nul |= file->rows.has_nul;
			best = better(file, row, best) ? row : best;
			if (row.complete)
				break;
		}
		if (file->rows.too_large || stream_broken(file->rows.stream))
			break;
	}
	return best;
}

static void explain_header(struct csv_file *file, struct candidate best, bool has_nul)
{
	struct buffer lacking = { 0 };
	for (size_t field = 0; field < file->field_count; field++)
		if (file->fields[field].required && (!best.score || !csv_file_has(file, field))) {
			buffer_separate(&lacking, ", ");
			buffer_add(&lacking, file->fields[field].names[0]);
		}
	if (has_nul)
		reading_note(
			file->rows.reading, SEVERITY_ERROR,
			_("line 1: not UTF-8 text, for it holds NUL bytes; if it is UTF-16, pass --encoding UTF-16"));
	else if (best.score)
		reading_note_line(file->rows.reading, best.position.line, _("the header lacks %s; file skipped"),
				  buffer_text(&lacking));
	else
		reading_note(file->rows.reading, SEVERITY_ERROR, _("line 1: found no header%s%s; file skipped"),
			     lacking.length ? _(" with ") : "", buffer_text(&lacking));
	buffer_free(&lacking);
}

static void note_repeated_columns(struct csv_file *file)
{
	for (size_t field = 0; field < file->field_count; field++)
		for (size_t cell = 0; cell < file->header.count; cell++)
			if (cell > file->columns[field] &&
			    csv_names_match(file->header.items[cell], file->header.items[file->columns[field]]))
				reading_note_line(file->rows.reading, file->rows.start.line,
						  _("two columns are named %s; the first is used"),
						  file->header.items[cell]);
}

/* "1,234" is a thousand or nearly one; other numbers in the file tell which. */
static void settle_decimal_mark(struct csv_file *file)
{
	struct csv_position body = csv_rows_tell(&file->rows);
	for (int count = 0; !file->decimal_mark && count < DECIMAL_SEARCH_ROWS && csv_rows_next(&file->rows); count++)
		for (size_t field = 0; !file->decimal_mark && field < file->field_count; field++)
			if (file->fields[field].numeric && file->rows.cells.count == file->header.count &&
			    csv_file_text(file, field))
				file->decimal_mark = evident_decimal_mark(csv_file_text(file, field));
	csv_rows_restart(&file->rows, body, file->delimiter);
}

bool csv_file_open(struct csv_file *file, struct reading *reading, const struct csv_field *fields, size_t count)
{
	*file = (struct csv_file){ .fields = fields, .field_count = count, .last_cell_filled = count > 0 };
	if (!csv_rows_open(&file->rows, reading))
		return false;
	file->columns = allocate(count, sizeof(*file->columns));
	file->spellings = allocate(count, sizeof(*file->spellings));
	bool has_nul = false;
	struct candidate best = find_header(file, &has_nul);
	bool explained = file->rows.too_large || stream_broken(file->rows.stream);
	if (best.score) {
		file->delimiter = best.delimiter;
		csv_rows_restart(&file->rows, best.position, best.delimiter);
		best.complete = csv_rows_next(&file->rows) && (judge_row(file).complete || (!count && !has_nul));
	}
	if (!best.complete) {
		if (!explained)
			explain_header(file, best, has_nul);
		csv_file_close(file);
		return false;
	}
	for (size_t cell = 0; cell < file->rows.cells.count; cell++)
		VECTOR_PUSH(file->header, copy_text(csv_rows_cell(&file->rows, cell)));
	note_repeated_columns(file);
	settle_decimal_mark(file);
	return true;
}

void csv_file_close(struct csv_file *file)
{
	if (file->mangled_instants)
		reading_note(file->rows.reading, SEVERITY_WARNING,
			     _("line %" PRId64 ": %zu start times are in scientific notation, as a spreadsheet saves "
			       "them, and are taken as missing; durations are still used"),
			     file->first_mangled_line, file->mangled_instants);
	csv_rows_close(&file->rows);
	EACH(name, file->header)
		free(*name);
	free(file->header.items);
	free(file->columns);
	free(file->spellings);
	buffer_free(&file->number);
}

bool csv_file_has_fields(struct reading *reading, const struct csv_field *fields, size_t count)
{
	struct csv_file file;
	bool found = csv_file_open(&file, reading, fields, count);
	if (found)
		csv_file_close(&file);

	return found;
}

bool csv_file_spoilt(const struct csv_file *file)
{
	return file->rows.reading->line_notes || file->rows.too_large || stream_broken(file->rows.stream);
}

void csv_file_give_row(const struct csv_file *file, field_sink *sink, void *context)
{
	for (size_t i = 0; i < file->header.count; i++) {
		const char *value = csv_rows_cell(&file->rows, i);
		sink(context, file->header.items[i], is_missing_text(value) ? NULL : value);
	}
}

bool csv_file_admit_total(struct csv_file *file, int64_t calls, int64_t total)
{
	if (!file->row_bad &&
	    (calls <= 0 || calls > UINT32_MAX || !records_admit_time(file->rows.reading->records, total)))
		csv_file_reject(file, _("the count or the total time is impossible"));
	return !file->row_bad;
}

enum read_result csv_file_each(struct reading *reading, const struct csv_field *fields, size_t count,
			       void (*take)(struct csv_file *file, struct reading *reading))
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, fields, count))
		return READ_FAILED;
	bool taken = false;
	while (csv_file_next(&file)) {
		take(&file, reading);
		taken |= !file.row_bad;
	}
	bool spoilt = csv_file_spoilt(&file);
	csv_file_close(&file);
	return spoilt && !taken ? READ_FAILED : READ_DONE;
}

static bool repeats_header(const struct csv_file *file)
{
	for (size_t cell = 0; cell < file->header.count; cell++)
		if (strcmp(csv_rows_cell(&file->rows, cell), file->header.items[cell]) != 0)
			return false;
	return true;
}

bool csv_file_next(struct csv_file *file)
{
	struct csv_rows *rows = &file->rows;
	while (csv_rows_next(rows)) {
		file->row_bad = false;
		int64_t last_line = rows->line - 1;
		if (rows->has_nul)
			csv_file_reject(file, _("NUL bytes, as from a write that never finished"));
		else if (rows->cells.count != file->header.count && last_line > rows->start.line)
			csv_file_reject(file, _("a quote runs on to line %" PRId64), last_line);
		else if (rows->cells.count != file->header.count)
			csv_file_reject(file, _("%zu cells where the header has %zu"), rows->cells.count,
					file->header.count);
		else if (rows->unended && !*csv_rows_cell(rows, file->header.count - 1) && file->last_cell_filled)
			csv_file_reject(file, _("the file ends in the middle of a row"));
		else if (repeats_header(file))
			csv_file_reject(file, _("the header again, as if files were joined"));
		if (!file->row_bad) {
			file->last_cell_filled &= *csv_rows_cell(rows, file->header.count - 1) != '\0';
			return true;
		}
	}
	return false;
}

bool csv_file_row_at(struct csv_file *file, int64_t offset)
{
	csv_rows_restart(&file->rows, (struct csv_position){ offset, 1 }, file->delimiter);
	return csv_rows_next(&file->rows) && file->rows.cells.count == file->header.count;
}

bool csv_file_has(const struct csv_file *file, size_t field)
{
	return file->columns[field] != SIZE_MAX;
}

bool is_missing_text(const char *text)
{
	static const char *const spellings[] = { "N/A", "NA", "#N/A", "nan", "null", "None", "-" };
	if (*text >= '0' && *text <= '9')
		return false;
	for (size_t i = 0; *text && i < COUNT_OF(spellings); i++)
		if ((*text | 0x20) == (*spellings[i] | 0x20) && ascii_casecmp(text, spellings[i]) == 0)
			return true;
	return !*text;
}

bool is_total_label(const char *text)
{
	static const char *const labels[] = { "Total", "Totals", "Grand Total", "Sum", "合计", "总计" };
	for (size_t i = 0; text && i < COUNT_OF(labels); i++)
		if (ascii_casecmp(text, labels[i]) == 0)
			return true;
	return false;
}

const char *csv_file_text(const struct csv_file *file, size_t field)
{
	if (!csv_file_has(file, field))
		return NULL;
	const char *text = csv_rows_cell(&file->rows, file->columns[field]);
	return is_missing_text(text) ? NULL : text;
}

void csv_file_reject(struct csv_file *file, const char *format, ...)
{
	if (file->row_bad)
		return;
	file->row_bad = true;
	struct buffer cause = { 0 };
	va_list values;
	va_start(values, format);
	buffer_vformat(&cause, format, values);
	va_end(values);
	reading_note_line(file->rows.reading, file->rows.start.line, _("%s; row skipped"), cause.bytes);
	buffer_free(&cause);
}

static void explain_number(struct csv_file *file, size_t column, bool required)
{
	const char *text = csv_rows_cell(&file->rows, column);
	char *cause = format_text(!file->decimal_mark && is_ambiguous_number(text) ?
					  _("%s is \"%.*s\", where the comma may mark decimals or thousands") :
					  _("%s is \"%.*s\", not a usable number"),
				  file->header.items[column], QUOTED_LENGTH, text);
	if (required)
		csv_file_reject(file, "%s", cause);
	else if (!file->row_bad)
		reading_note_line(file->rows.reading, file->rows.start.line, _("%s; taken as missing"), cause);
	free(cause);
}

static int64_t read_number(struct csv_file *file, size_t column, int decimals, bool required)
{
	const char *text = csv_rows_cell(&file->rows, column);
	int64_t value = NONE;
	if (is_missing_text(text)) {
		if (required)
			csv_file_reject(file, _("%s has no value"), file->header.items[column]);
		return NONE;
	}
	if (file->decimal_mark != ',' && parse_fixed(text, decimals, &value))
		return value;
	/* Spreadsheets write semicolons exactly where the comma is the decimal mark. */
	char mark = file->decimal_mark;
	if (!mark && file->delimiter == ';')
		mark = ',';
	if (!plain_number(&file->number, text, mark) || !parse_fixed(file->number.bytes, decimals, &value))
		explain_number(file, column, required);
	return value;
}

int64_t csv_file_fixed(struct csv_file *file, size_t field, int decimals)
{
	return csv_file_has(file, field) ?
		       read_number(file, file->columns[field], decimals, file->fields[field].required) :
		       NONE;
}

int64_t csv_file_cell_fixed(struct csv_file *file, size_t column, int decimals)
{
	return read_number(file, column, decimals, false);
}

int64_t csv_file_instant(struct csv_file *file, size_t field)
{
	enum { DIGITS_OF_AN_EPOCH_US = 16 };
	const char *text = csv_file_text(file, field);
	/* The tab after a start makes a spreadsheet keep it as text, dot and all, whatever it does to other numbers. */
	int64_t instant;
	if (text && file->decimal_mark == ',' && evident_decimal_mark(text) == '.' && !strpbrk(text, "eE") &&
	    parse_fixed(text, 3, &instant))
		return instant;
	size_t mantissa = text ? strcspn(text, "eE") : 0;
	if (!mantissa || !text[mantissa] || !strchr("+0123456789", text[mantissa + 1]) ||
	    mantissa > DIGITS_OF_AN_EPOCH_US)
		return csv_file_fixed(file, field, 3);
	if (!file->mangled_instants++)
		file->first_mangled_line = file->rows.start.line;
	return NONE;
}
