/* A table as JSON. It is written a row at a time, so that memory does not grow with the table. */
#include <cJSON.h>

#include "base/text.h"
#include "output/output.h"
#include "output/shown_column.h"

/* NULL becomes null. */
static cJSON *json_string(const char *text)
{
	if (!text)
		return allocated(cJSON_CreateNull());

	struct buffer clean = { 0 };
	add_clean(&clean, text, CLEAN_ENCODING);
	cJSON *value = allocated(cJSON_CreateString(clean.bytes));

	buffer_free(&clean);
	return value;
}

static cJSON *json_cell(enum unit unit, union cell cell, struct buffer *scratch)
{
	if (cell_is_missing(unit, cell))
		return json_string(NULL);
	if (unit_storage(unit) == STORED_TEXT)
		return json_string(cell.text);

	/* A number goes in as its exact text, which a double could not hold. */
	buffer_clear(scratch);
	add_cell_exact(scratch, unit, cell);
	return allocated(cJSON_CreateRaw(scratch->bytes));
}

static cJSON *json_row(const struct table *table, const struct layout *layout, size_t row, struct buffer *scratch)
{
	cJSON *object = allocated(cJSON_CreateObject());

	EACH(placed, layout->columns) {
		const struct column *column = placed_column(table, placed);
		cJSON *value = json_cell(column->unit, table_cell(table, row, placed->column), scratch);

		buffer_clear(scratch);
		add_clean(scratch, column->id, CLEAN_ENCODING);
		cJSON_AddItemToObject(object, scratch->bytes, value);
	}

	return object;
}

static cJSON *json_note(const struct note *note)
{
	cJSON *object = allocated(cJSON_CreateObject());

	cJSON_AddItemToObject(object, "severity", json_string(severity_name(note->severity)));
	cJSON_AddItemToObject(object, "path", json_string(note->path));
	cJSON_AddItemToObject(object, "message", json_string(note->message));
	return object;
}

/* Frees `value`. */
static void write_value(FILE *out, const char *before, cJSON *value)
{
	char *text = allocated(cJSON_PrintUnformatted(value));
	fprintf(out, "%s%s", before, text);

	cJSON_free(text);
	cJSON_Delete(value);
}

/* Gives each item of an array a line to itself. Frees `value`. */
static void write_array_item(FILE *out, size_t index, cJSON *value)
{
	write_value(out, index ? ",\n" : "\n", value);
}

void write_json_text(FILE *out, const char *text)
{
	write_value(out, "", json_string(text));
}

static void write_rows(FILE *out, const struct excerpt *excerpt)
{
	struct layout layout = exported_columns(excerpt);
	struct buffer scratch = { 0 };

	fputc('[', out);
	for (size_t i = 0; i < excerpt->rows.count && !ferror(out); i++)
		write_array_item(out, i, json_row(excerpt->table, &layout, excerpt->rows.items[i], &scratch));
	fputs("\n]", out);

	buffer_free(&scratch);
	layout_free(&layout);
}

void write_json_notes(FILE *out, const struct notes *notes)
{
	fputc('[', out);
	for (size_t i = 0; i < notes->list.count; i++)
		write_array_item(out, i, json_note(&notes->list.items[i]));
	fputc(']', out);
}

void write_json(FILE *out, const struct excerpt *excerpt, const char *subject)
{
	const struct table *table = excerpt->table;

	write_value(out, "{\"view\":", json_string(excerpt->view));
	if (subject)
		write_value(out, ",\"subject\":", json_string(subject));
	if (table->coverage)
		write_value(out, ",\"coverage\":", json_string(table->coverage));
	if (table->exports_caption && table->caption)
		write_value(out, ",\"caption\":", json_string(table->caption));

	fputs(",\"rows\":", out);
	write_rows(out, excerpt);

	fputs(",\"notes\":", out);
	write_json_notes(out, &table->notes);
	fputc('}', out);
}
