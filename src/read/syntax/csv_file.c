#include "read/syntax/csv_file.h"

#include <inttypes.h>
#include <string.h>

#include "base/ascii.h"
#include "base/number.h"
#include "base/text.h"
#include "read/syntax/characters.h"
#include "read/syntax/csv_header.h"
#include "read/syntax/saved_number.h"

enum {
	DECIMAL_SEARCH_ROWS = 200,
	QUOTED_LENGTH = 40, /* the most of a bad cell that a note shows */
	US_DECIMALS = 3, /* microseconds with this many decimals are ns */
	DIGITS_OF_AN_EPOCH_US = 16,
};

/* How many numbers can be read with one decimal mark only. */
struct mark_counts {
	size_t dots, commas;
};

/* An instant does not count: a spreadsheet keeps it as text, dot and all. */
static void count_marks_in_row(const struct csv_file *file, struct mark_counts *counts)
{
	if (file->rows.cells.count != file->header.count)
		return;

	for (size_t field = 0; field < file->field_count; field++) {
		const char *text = file->fields[field].numeric ? csv_file_text(file, field) : NULL;
		if (!text || strspn(text, DIGITS) >= DIGITS_OF_AN_EPOCH_US)
			continue;

		char mark = evident_decimal_mark(text);
		counts->dots += mark == '.';
		counts->commas += mark == ',';
	}
}

/* "1,234" is a thousand or nearly one; other numbers in the file tell which. False, with a note, if they disagree. */
static bool settle_decimal_mark(struct csv_file *file)
{
	enum { MOST_STRAY_NUMBERS = 2 };

	struct csv_position body = csv_rows_tell(&file->rows);
	struct mark_counts counts = { 0 };
	for (int count = 0; count < DECIMAL_SEARCH_ROWS && csv_rows_next(&file->rows); count++)
		count_marks_in_row(file, &counts);
	csv_rows_restart(&file->rows, body, file->delimiter);

	if (MIN(counts.dots, counts.commas) > MOST_STRAY_NUMBERS) {
		reading_note(file->rows.reading, SEVERITY_ERROR,
			     _("it mixes decimal points and decimal commas, as after editing in a spreadsheet; use the "
			       "original. File skipped"));
		return false;
	}

	if (counts.dots > counts.commas)
		file->decimal_mark = '.';
	else if (counts.commas > counts.dots)
		file->decimal_mark = ',';
	return true;
}

bool csv_file_open(struct csv_file *file, struct reading *reading, const struct csv_field *fields, size_t count)
{
	*file = (struct csv_file){ .fields = fields, .field_count = count, .last_cell_filled = count > 0 };
	if (!csv_rows_open(&file->rows, reading))
		return false;

	file->columns = allocate(count, sizeof(*file->columns));
	file->spellings = allocate(count, sizeof(*file->spellings));
	if (!csv_header_read(file)) {
		csv_file_close(file);
		return false;
	}

	/* msopprof ends every line with a comma. */
	if (!*file->header.items[file->header.count - 1])
		file->last_cell_filled = false;

	if (!settle_decimal_mark(file)) {
		csv_file_close(file);
		return false;
	}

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
	return file->rows.reading->line_notes || csv_rows_cut_short(&file->rows);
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
	if (file->row_bad)
		return false;

	bool possible_calls = calls > 0 && calls <= UINT32_MAX;
	if (possible_calls && records_admit_time(file->rows.reading->records, total))
		return true;

	csv_file_reject(file, _("the count or the total time is impossible"));
	return false;
}

enum read_result csv_file_each(struct reading *reading, const struct csv_field *fields, size_t count,
			       void (*take)(struct csv_file *file, struct reading *reading))
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, fields, count))
		return READ_FAILED;

	bool took_any = false;
	while (csv_file_next(&file)) {
		take(&file, reading);
		if (!file.row_bad)
			took_any = true;
	}

	bool spoilt = csv_file_spoilt(&file);
	csv_file_close(&file);
	return spoilt && !took_any ? READ_FAILED : READ_DONE;
}

static bool repeats_header(const struct csv_file *file)
{
	for (size_t cell = 0; cell < file->header.count; cell++)
		if (strcmp(csv_rows_cell(&file->rows, cell), file->header.items[cell]) != 0)
			return false;

	return true;
}

static bool last_cell_is_empty(const struct csv_file *file)
{
	return !*csv_rows_cell(&file->rows, file->header.count - 1);
}

static void reject_if_malformed(struct csv_file *file)
{
	const struct csv_rows *rows = &file->rows;
	int64_t last_line = rows->line - 1;
	bool fits_header = rows->cells.count == file->header.count;

	if (rows->has_nul)
		csv_file_reject(file, _("NUL bytes, as from a write that never finished"));
	else if (!fits_header && last_line > rows->start.line)
		csv_file_reject(file, _("a quote runs on to line %" PRId64), last_line);
	else if (!fits_header)
		csv_file_reject(file, _("%zu cells where the header has %zu"), rows->cells.count, file->header.count);
	else if (rows->unended && last_cell_is_empty(file) && file->last_cell_filled)
		csv_file_reject(file, _("the file ends in the middle of a row"));
	else if (repeats_header(file))
		csv_file_reject(file, _("the header again, as if files were joined"));
}

bool csv_file_next(struct csv_file *file)
{
	while (csv_rows_next(&file->rows)) {
		file->row_bad = false;
		reject_if_malformed(file);
		if (file->row_bad)
			continue;

		if (last_cell_is_empty(file))
			file->last_cell_filled = false;
		return true;
	}

	return false;
}

bool csv_file_row_at(struct csv_file *file, int64_t offset)
{
	struct csv_position position = { .offset = offset, .line = 1 };
	csv_rows_restart(&file->rows, position, file->delimiter);

	return csv_rows_next(&file->rows) && file->rows.cells.count == file->header.count;
}

bool csv_file_has(const struct csv_file *file, size_t field)
{
	return file->columns[field] != SIZE_MAX;
}

bool is_missing_text(const char *text)
{
	static const char *const spellings[] = { "n/a", "na", "#n/a", "nan", "null", "none", "-" };

	/* Every cell comes through here, so most are settled by their first byte. */
	int first = ascii_lower((unsigned char)*text);
	if (!first)
		return true;
	if (is_decimal_digit(*text))
		return false;

	for (size_t i = 0; i < COUNT_OF(spellings); i++)
		if (first == *spellings[i] && ascii_casecmp(text, spellings[i]) == 0)
			return true;

	return false;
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

static void explain_bad_number(struct csv_file *file, size_t column, bool required)
{
	const char *text = csv_rows_cell(&file->rows, column);
	bool ambiguous = !file->decimal_mark && is_ambiguous_number(text);
	char *cause = format_text(ambiguous ? _("%s is \"%.*s\", where the comma may mark decimals or thousands") :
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
	if (is_missing_text(text)) {
		if (required)
			csv_file_reject(file, _("%s has no value"), file->header.items[column]);
		return NONE;
	}

	int64_t value = NONE;
	if (file->decimal_mark != ',' && parse_fixed(text, decimals, &value))
		return value;

	/* Spreadsheets write semicolons exactly where the comma is the decimal mark. */
	char mark = file->decimal_mark;
	if (!mark && file->delimiter == ';')
		mark = ',';

	if (!plain_number(&file->number, text, mark) || !parse_fixed(file->number.bytes, decimals, &value))
		explain_bad_number(file, column, required);
	return value;
}

int64_t csv_file_fixed(struct csv_file *file, size_t field, int decimals)
{
	if (!csv_file_has(file, field))
		return NONE;

	return read_number(file, file->columns[field], decimals, file->fields[field].required);
}

int64_t csv_file_cell_fixed(struct csv_file *file, size_t column, int decimals)
{
	return read_number(file, column, decimals, false);
}

/* Whether the time is like "1.7E+15", with too few digits left to tell one call from the next. */
static bool is_mangled_instant(const char *text)
{
	size_t mantissa = strcspn(text, "eE");
	if (!mantissa || !text[mantissa] || mantissa > DIGITS_OF_AN_EPOCH_US)
		return false;

	return strchr("+0123456789", text[mantissa + 1]) != NULL;
}

int64_t csv_file_instant(struct csv_file *file, size_t field)
{
	const char *text = csv_file_text(file, field);

	/* The tab after a start makes a spreadsheet keep it as text, dot and all, whatever it does to other numbers. */
	bool kept_as_text =
		text && file->decimal_mark == ',' && evident_decimal_mark(text) == '.' && !strpbrk(text, "eE");
	int64_t instant;
	if (kept_as_text && parse_fixed(text, US_DECIMALS, &instant))
		return instant;

	if (!text || !is_mangled_instant(text))
		return csv_file_fixed(file, field, US_DECIMALS);

	if (!file->mangled_instants)
		file->first_mangled_line = file->rows.start.line;
	file->mangled_instants++;
	return NONE;
}
