#include <csv.h>
#include <string.h>

#include "base/text.h"
#include "output/output.h"

struct layout exported_columns(const struct excerpt *excerpt)
{
	const struct table *table = excerpt->table;
	struct layout layout = { 0 };
	if (excerpt->columns && !text_equal(excerpt->columns, "all"))
		layout = layout_choose(table, excerpt->columns);
	else
		for (size_t i = 0; i < table->columns.count; i++)
			VECTOR_PUSH(layout.columns, (struct placed){ i });
	size_t kept = 0;
	EACH(placed, layout.columns)
		if (table->columns.items[placed->column].id && table->columns.items[placed->column].unit != UNIT_BAR)
			layout.columns.items[kept++] = *placed;
	layout.columns.count = kept;
	return layout;
}

/* A spreadsheet runs text that starts like a formula, unless an apostrophe goes first. */
static bool starts_formula(const char *text)
{
	text += strspn(text, " \t\n");
	return *text && strchr("=+-@", *text) && text[1 + strspn(text + 1, "0123456789.,;")];
}

static void write_cell(FILE *out, struct buffer *clean, const char *text, bool free_text, bool first)
{
	buffer_clear(clean);
	buffer_add(clean, free_text && starts_formula(text) ? "'" : "");
	add_clean(clean, text, CLEAN_CONTROLS);
	fputs(first ? "" : ",", out);
	if (strpbrk(clean->bytes, ",\"\n\t;") || *clean->bytes == ' ')
		csv_fwrite(out, clean->bytes, clean->length);
	else
		fputs(clean->bytes, out);
}

/* `row` is SIZE_MAX for the header. */
static void write_row(FILE *out, const struct table *table, const struct layout *layout, size_t row,
		      struct buffer scratch[2])
{
	bool first = true;
	EACH(placed, layout->columns) {
		const struct column *column = &table->columns.items[placed->column];
		if (column->unit == UNIT_BAR)
			continue;
		buffer_clear(&scratch[0]);
		if (row == SIZE_MAX)
			buffer_add(&scratch[0], column->id);
		else
			add_cell_exact(&scratch[0], column->unit, table_cell(table, row, placed->column));
		write_cell(out, &scratch[1], buffer_text(&scratch[0]), row == SIZE_MAX || column->unit <= UNIT_PATH,
			   first);
		first = false;
	}
	fputc('\n', out);
}

void write_csv_columns(FILE *out, const struct table *table, struct rows rows, const struct layout *layout)
{
	struct buffer scratch[2] = { 0 };
	write_row(out, table, layout, SIZE_MAX, scratch);
	for (size_t i = 0; i < rows.count && !ferror(out); i++)
		write_row(out, table, layout, rows.items[i], scratch);
	buffer_free(&scratch[0]);
	buffer_free(&scratch[1]);
}

void write_csv(FILE *out, const struct excerpt *excerpt)
{
	struct layout layout = exported_columns(excerpt);
	write_csv_columns(out, excerpt->table, excerpt->rows, &layout);
	layout_free(&layout);
}
