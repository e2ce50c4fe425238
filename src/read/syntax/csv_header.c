#include "read/syntax/csv_header.h"

#include "base/ascii.h"
#include "base/text.h"

enum { HEADER_SEARCH_ROWS = 30 };

/* Chinese keyboards type these brackets. */
#define FULL_WIDTH_OPEN "\uff08"
#define FULL_WIDTH_CLOSE "\uff09"

/* How well a row would do as the header. */
struct candidate {
	struct csv_position position;
	char delimiter;
	size_t score; /* the fields that it names or, if none are wanted, its filled cells */
	bool complete; /* it has all that a header needs */
};

/* Takes a name's next letter in lower case, stepping over spaces and underscores. Returns 0 at the end. */
static int next_letter(const char **text)
{
	while (**text == ' ' || **text == '_')
		++*text;

	/* Both brackets start with the same byte, which spares other letters the comparisons. */
	if (**text == FULL_WIDTH_OPEN[0]) {
		bool opens = starts_with(*text, FULL_WIDTH_OPEN);
		if (opens || starts_with(*text, FULL_WIDTH_CLOSE)) {
			*text += strlen(FULL_WIDTH_OPEN);
			return opens ? '(' : ')';
		}
	}

	unsigned char letter = (unsigned char)**text;
	if (letter)
		++*text;
	return ascii_lower(letter);
}

bool csv_names_match(const char *a, const char *b)
{
	for (;;) {
		int letter = next_letter(&a);
		if (letter != next_letter(&b))
			return false;
		if (!letter)
			return true;
	}
}

static bool starts_with_name(const char *text, const char *name)
{
	for (int letter; (letter = next_letter(&name));)
		if (next_letter(&text) != letter)
			return false;

	return true;
}

bool csv_text_has_name(const char *text, const char *name)
{
	for (; *text; text++)
		if (ascii_lower((unsigned char)*text) == ascii_lower((unsigned char)*name) &&
		    starts_with_name(text, name))
			return true;

	return false;
}

/* Looks for the field in the current row, under each of its names in turn. */
static void find_field(struct csv_file *file, size_t field)
{
	const char *const *names = file->fields[field].names;
	file->columns[field] = SIZE_MAX;

	for (size_t name = 0; name < CSV_SPELLING_LIMIT && names[name]; name++) {
		for (size_t cell = 0; cell < file->rows.cells.count; cell++) {
			if (csv_names_match(csv_rows_cell(&file->rows, cell), names[name])) {
				file->columns[field] = cell;
				file->spellings[field] = name;
				return;
			}
		}
	}
}

static size_t count_filled_cells(const struct csv_rows *rows)
{
	size_t filled = 0;
	for (size_t cell = 0; cell < rows->cells.count; cell++)
		if (*csv_rows_cell(rows, cell))
			filled++;

	return filled;
}

/* Also sets the file's columns and spellings, as if the current row were the header. */
static struct candidate judge_row(struct csv_file *file)
{
	struct candidate row = { .position = file->rows.start, .delimiter = file->delimiter };

	if (!file->field_count) {
		row.score = count_filled_cells(&file->rows);
		row.complete = row.score > 1 && !file->rows.has_nul;
		return row;
	}

	bool lacks_required = false;
	for (size_t field = 0; field < file->field_count; field++) {
		find_field(file, field);
		if (csv_file_has(file, field))
			row.score++;
		else if (file->fields[field].required)
			lacks_required = true;
	}

	row.complete = row.score > 0 && !lacks_required && !file->rows.has_nul;
	return row;
}

static bool is_better(const struct csv_file *file, struct candidate row, struct candidate best)
{
	if (row.complete != best.complete)
		return row.complete;

	/* With no names to go by, a later row only looks wider because its cells hold another delimiter. */
	if (!file->field_count && best.score && row.position.line != best.position.line)
		return row.position.line < best.position.line;

	return row.score > best.score;
}

/* Tries the first rows with each delimiter. Sets `has_nul` if any of them holds a NUL. */
static struct candidate find_best_row(struct csv_file *file, bool *has_nul)
{
	static const char delimiters[] = { ',', ';', '\t', '|' };
	const struct csv_position top = { .offset = 0, .line = 1 };
	struct candidate best = { 0 };

	for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
		file->delimiter = delimiters[i];
		csv_rows_restart(&file->rows, top, file->delimiter);

		for (int count = 0; count < HEADER_SEARCH_ROWS && csv_rows_next(&file->rows); count++) {
			struct candidate row = judge_row(file);
			*has_nul |= file->rows.has_nul;
			if (is_better(file, row, best))
				best = row;
			if (row.complete)
				break;
		}

		bool found_by_name = best.complete && file->field_count;
		if (found_by_name || csv_rows_cut_short(&file->rows))
			break;
	}

	return best;
}

/* Makes the candidate the current row, and tells whether it will do. */
static bool return_to_row(struct csv_file *file, struct candidate row, bool has_nul)
{
	file->delimiter = row.delimiter;
	csv_rows_restart(&file->rows, row.position, row.delimiter);
	if (!csv_rows_next(&file->rows))
		return false;

	if (judge_row(file).complete)
		return true;

	/* If no fields are wanted and no row is wider, a single column of text is enough. */
	return !file->field_count && !has_nul;
}

static void explain_failure(struct csv_file *file, struct candidate best, bool has_nul)
{
	struct reading *reading = file->rows.reading;
	if (has_nul) {
		reading_note(
			reading, SEVERITY_ERROR,
			_("line 1: not UTF-8 text, for it holds NUL bytes; if it is UTF-16, pass --encoding UTF-16"));
		return;
	}

	struct buffer lacking = { 0 };
	for (size_t field = 0; field < file->field_count; field++) {
		bool found = best.score && csv_file_has(file, field);
		if (file->fields[field].required && !found) {
			buffer_separate(&lacking, ", ");
			buffer_add(&lacking, file->fields[field].names[0]);
		}
	}

	if (best.score)
		reading_note_line(reading, best.position.line, _("the header lacks %s; file skipped"),
				  buffer_text(&lacking));
	else
		reading_note(reading, SEVERITY_ERROR, _("line 1: found no header%s%s; file skipped"),
			     lacking.length ? _(" with ") : "", buffer_text(&lacking));
	buffer_free(&lacking);
}

static void note_repeated_columns(struct csv_file *file)
{
	char **titles = file->header.items;

	for (size_t field = 0; field < file->field_count; field++) {
		if (!csv_file_has(file, field))
			continue;

		size_t first = file->columns[field];
		for (size_t cell = first + 1; cell < file->header.count; cell++)
			if (csv_names_match(titles[cell], titles[first]))
				reading_note_line(file->rows.reading, file->rows.start.line,
						  _("two columns are named %s; the first is used"), titles[cell]);
	}
}

bool csv_header_read(struct csv_file *file)
{
	bool has_nul = false;
	struct candidate best = find_best_row(file, &has_nul);
	bool has_note = csv_rows_cut_short(&file->rows);

	if (!best.score || !return_to_row(file, best, has_nul)) {
		if (!has_note)
			explain_failure(file, best, has_nul);
		return false;
	}

	for (size_t cell = 0; cell < file->rows.cells.count; cell++)
		VECTOR_PUSH(file->header, copy_text(csv_rows_cell(&file->rows, cell)));
	note_repeated_columns(file);
	return true;
}
