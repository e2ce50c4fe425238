/* Reads any CSV file as it stands, for looking at. */
#include <string.h>

#include "base/number.h"
#include "read/readers.h"
#include "read/syntax/csv_file.h"

/* Whether a column of that title says what each row is about. */
static bool names_rows(const char *title)
{
	static const char *const titles[] = { "Name", "Op Name", "kernel_name", "API Name", "OP Type" };

	for (size_t i = 0; i < COUNT_OF(titles); i++)
		if (csv_names_match(title, titles[i]))
			return true;

	return false;
}

static void add_columns(struct table *table, const struct csv_file *file)
{
	struct dictionary taken = { 0 };

	for (size_t i = 0; i < file->header.count; i++) {
		const char *name = file->header.items[i];
		bool unique = *name && dictionary_add_new(&taken, name, strlen(name));
		const char *id = unique ? table_text(table, name) : table_format(table, "%s#%zu", name, i + 1);

		if (!table->pinned && names_rows(name))
			table->pinned = id;

		struct column column = {
			.id = id,
			.title = id,
			.help = N_("A column of the file"),
			.unit = UNIT_NUMERAL,
		};
		table_add_columns(table, &column, 1);
	}

	dictionary_free(&taken);
}

/* A column holds numerals until one of its cells is something else. */
static void add_row(struct table *table, const struct csv_file *file)
{
	union cell *row = table_add_row(table);

	for (size_t i = 0; i < file->header.count; i++) {
		const char *text = csv_rows_cell(&file->rows, i);
		if (is_missing_text(text))
			continue;
		row[i].text = table_text(table, text);

		struct column *column = &table->columns.items[i];
		int64_t number;
		if (column->unit == UNIT_NUMERAL && !parse_fixed(text, 0, &number))
			column->unit = UNIT_TEXT;
	}
}

enum read_result read_any_csv(struct reading *reading, struct table *table)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, NULL, 0))
		return READ_FAILED;

	add_columns(table, &file);
	while (csv_file_next(&file))
		add_row(table, &file);

	csv_file_close(&file);
	return READ_DONE;
}
