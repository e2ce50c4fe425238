#include "read/host/printed.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/syntax/characters.h"
#include "read/syntax/csv_file.h"
#include "read/syntax/saved_number.h"

/* No real figure is this large, and sums of smaller ones stay finite. */
#define NUMBER_LIMIT 1e30

static void clear_cells(struct cells *cells)
{
	cells->starts.count = 0;
	cells->indents.count = 0;
	buffer_clear(&cells->text);
}

static void add_cell(struct cells *cells, const char *text, size_t length)
{
	for (; length && *text == ' '; length--)
		text++;
	while (length && text[length - 1] == ' ')
		length--;

	VECTOR_PUSH(cells->starts, cells->text.length);
	if (length)
		buffer_add_bytes(&cells->text, text, length);
	buffer_add_bytes(&cells->text, "", 1);
}

static void take_csv_cell(void *bytes, size_t length, void *cells)
{
	add_cell(cells, bytes, length);
}

void cells_split(struct cells *cells, const char *line, char separator)
{
	clear_cells(cells);

	struct csv_parser parser;
	csv_init(&parser, 0);
	csv_set_delim(&parser, (unsigned char)separator);

	/* libcsv drops the spaces that indent a call tree, so it is fed up to each separator and they are counted here.
	 */
	while (*line) {
		if (cells->indents.count == cells->starts.count)
			VECTOR_PUSH(cells->indents, strspn(*line == '"' ? line + 1 : line, " "));

		const char *next = strchr(line, separator);
		size_t length = next ? (size_t)(next + 1 - line) : strlen(line);
		csv_parse(&parser, line, length, take_csv_cell, NULL, cells);
		line += length;
	}

	csv_fini(&parser, take_csv_cell, NULL, cells);
	csv_free(&parser);
}

void cells_cut(struct cells *cells, const char *line, const char *ruler)
{
	size_t length = strlen(line);
	clear_cells(cells);

	size_t start = strspn(ruler, "# ");
	while (ruler[start] && start < length) {
		size_t next = start + strcspn(ruler + start, " ");
		next += strspn(ruler + next, " ");

		size_t end = ruler[next] ? MIN(next, length) : length;
		add_cell(cells, line + start, end - start);
		start = next;
	}
}

const char *cell_at(const struct cells *cells, size_t index)
{
	return index < cells->starts.count ? cells->text.bytes + cells->starts.items[index] : "";
}

static size_t find_title(const struct cells *cells, const char *title)
{
	for (size_t i = 0; i < cells->starts.count; i++)
		if (csv_names_match(cell_at(cells, i), title))
			return i;

	return SIZE_MAX;
}

size_t cell_indent(const struct cells *cells, size_t index)
{
	return index < cells->indents.count ? cells->indents.items[index] : 0;
}

size_t cells_find(const struct cells *cells, const char *titles)
{
	while (*titles) {
		size_t length = strcspn(titles, "|");
		char *title = format_text("%.*s", (int)length, titles);
		size_t found = find_title(cells, title);
		free(title);
		if (found != SIZE_MAX)
			return found;

		titles += length;
		if (*titles == '|')
			titles++;
	}

	return SIZE_MAX;
}

char cells_split_header(struct cells *cells, const char *line, const char *titles)
{
	for (const char *separator = ",;\t|"; *separator; separator++) {
		cells_split(cells, line, *separator);
		if (cells->starts.count > 1 && cells_find(cells, titles) != SIZE_MAX)
			return *separator;
	}

	return '\0';
}

bool cells_are_empty(const struct cells *cells)
{
	return cells->text.length == cells->starts.count;
}

void cells_free(struct cells *cells)
{
	buffer_free(&cells->text);
	free(cells->starts.items);
	free(cells->indents.items);
}

bool is_ruler(const char *line)
{
	line += strspn(line, "# ");
	return (starts_with(line, "...") || starts_with(line, "---")) && !line[strspn(line, ".- ")];
}

/* The length of the digits and marks that start the text, with an exponent if that has a sign. */
static size_t number_length(const char *text)
{
	size_t length = strspn(text, DIGITS ".,");
	const char *after = text + length;

	bool has_exponent = (*after == 'e' || *after == 'E') && strspn(after + 1, "+-") == 1;
	if (has_exponent)
		length += 2 + strspn(after + 2, DIGITS);
	return length;
}

double printed_number(const char *text, const char **rest)
{
	if (rest)
		*rest = text;
	if (!is_decimal_digit(*text))
		return NAN;

	size_t length = number_length(text);
	char *printed = format_text("%.*s", (int)length, text);
	struct buffer plain = { 0 };
	double number = NAN;

	if (plain_number(&plain, printed, evident_decimal_mark(printed) == ',' ? ',' : '.')) {
		number = strtod(plain.bytes, NULL);
		if (rest)
			*rest = text + length + strspn(text + length, " ");
	}

	buffer_free(&plain);
	free(printed);
	return number < NUMBER_LIMIT ? number : NAN;
}
