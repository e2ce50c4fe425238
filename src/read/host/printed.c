#include "read/host/printed.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/syntax/saved_number.h"

static void add_cell(void *bytes, size_t length, void *context)
{
	struct cells *cells = context;
	const char *text = bytes;
	for (; length && *text == ' '; length--)
		text++;
	while (length && text[length - 1] == ' ')
		length--;
	VECTOR_PUSH(cells->starts, cells->text.length);
	buffer_add_bytes(&cells->text, length ? text : "", length);
	buffer_add_bytes(&cells->text, "", 1);
}

void cells_split(struct cells *cells, const char *line, char separator)
{
	struct csv_parser parser;
	cells->starts.count = 0;
	buffer_clear(&cells->text);
	csv_init(&parser, 0);
	csv_set_delim(&parser, (unsigned char)separator);
	csv_parse(&parser, line, strlen(line), add_cell, NULL, cells);
	csv_fini(&parser, add_cell, NULL, cells);
	csv_free(&parser);
}

void cells_cut(struct cells *cells, const char *line, const char *ruler)
{
	size_t length = strlen(line);
	cells->starts.count = 0;
	buffer_clear(&cells->text);
	for (size_t start = strspn(ruler, "# "), end; ruler[start] && start < length; start = end) {
		end = start + strcspn(ruler + start, " ");
		end += strspn(ruler + end, " ");
		add_cell((char *)line + start, (ruler[end] ? MIN(end, length) : length) - start, cells);
	}
}

const char *cell_at(const struct cells *cells, size_t index)
{
	return index < cells->starts.count ? cells->text.bytes + cells->starts.items[index] : "";
}

size_t cells_find(const struct cells *cells, const char *titles)
{
	for (size_t length; *titles; titles += length + (titles[length] == '|')) {
		length = strcspn(titles, "|");
		for (size_t i = 0; i < cells->starts.count; i++)
			if (item_is(titles, length, cell_at(cells, i)))
				return i;
	}
	return SIZE_MAX;
}

void cells_free(struct cells *cells)
{
	buffer_free(&cells->text);
	free(cells->starts.items);
}

bool is_ruler(const char *line)
{
	line += strspn(line, "# ");
	return (starts_with(line, "...") || starts_with(line, "---")) && !line[strspn(line, ".- ")];
}

double printed_number(const char *text, const char **rest)
{
	size_t length = strspn(text, "0123456789.,");
	if (length && strchr("eE", text[length] ? text[length] : ' ') && strspn(text + length + 1, "+-") == 1)
		length += 2 + strspn(text + length + 2, "0123456789");
	struct buffer plain = { 0 };
	char *digits = format_text("%.*s", (int)length, text);
	bool read = *text >= '0' && *text <= '9' &&
		    plain_number(&plain, digits, evident_decimal_mark(digits) == ',' ? ',' : '.');
	double number = read ? strtod(plain.bytes, NULL) : NAN;
	if (rest)
		*rest = text + (read ? length + strspn(text + length, " ") : 0);
	buffer_free(&plain);
	free(digits);
	return number < 1e30 ? number : NAN;
}

bool any_line(const char *head, bool (*test)(char *line))
{
	bool found = false;
	char *copy = copy_text(head), *rest = copy;
	while (!found && rest)
		found = test(strsep(&rest, "\r\n"));
	free(copy);
	return found;
}
