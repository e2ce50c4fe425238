/* A row at a time, so that memory does not grow with the table. */
#include <cJSON.h>

#include "base/text.h"
#include "output/output.h"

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

/* Numbers go in as their exact text, which a double could not hold. */
static cJSON *json_cell(enum unit unit, union cell cell, struct buffer *text)
{
	if (cell_is_missing(unit, cell))
		return json_string(NULL);
	if (unit_storage(unit) == STORED_TEXT)
		return json_string(cell.text);
	buffer_clear(text);
	add_cell_exact(text, unit, cell);
	return allocated(cJSON_CreateRaw(text->bytes));
}

static void write_value(FILE *out, const char *before, cJSON *value)
{
	char *text = allocated(cJSON_PrintUnformatted(value));
	fprintf(out, "%s%s", before, text);
	cJSON_free(text);
	cJSON_Delete(value);
}

void write_json_text(FILE *out, const char *text)
{
	write_value(out, "", json_string(text));
}

static void write_rows(FILE *out, const struct excerpt *excerpt)
{
	const struct table *table = excerpt->table;
	struct layout layout = exported_columns(excerpt);
	struct buffer text = { 0 }, id = { 0 };
	for (size_t i = 0; i < excerpt->rows.count && !ferror(out); i++) {
		cJSON *row = allocated(cJSON_CreateObject());
		EACH(placed, layout.columns) {
			const struct column *column = &table->columns.items[placed->column];
			buffer_clear(&id);
			add_clean(&id, column->id, CLEAN_ENCODING);
			cJSON_AddItemToObject(row, id.bytes,
					      json_cell(column->unit,
							table_cell(table, excerpt->rows.items[i], placed->column),
							&text));
		}
		write_value(out, i ? ",\n" : "\n", row);
	}
	buffer_free(&text);
	buffer_free(&id);
	layout_free(&layout);
}

void write_json(FILE *out, const struct excerpt *excerpt, const char *subject)
{
	const struct table *table = excerpt->table;
	write_value(out, "{\"view\":", json_string(excerpt->view));
	if (subject)
		write_value(out, ",\"subject\":", json_string(subject));
	if (table->coverage)
		write_value(out, ",\"coverage\":", json_string(table->coverage));
	fputs(",\"rows\":[", out);
	write_rows(out, excerpt);
	fputs("\n],\"notes\":", out);
	write_json_notes(out, &table->notes);
	fputc('}', out);
}

void write_json_notes(FILE *out, const struct notes *notes)
{
	fputc('[', out);
	EACH(note, notes->list) {
		cJSON *object = allocated(cJSON_CreateObject());
		cJSON_AddItemToObject(object, "severity", json_string(severity_name(note->severity)));
		cJSON_AddItemToObject(object, "path", json_string(note->path));
		cJSON_AddItemToObject(object, "message", json_string(note->message));
		write_value(out, note == notes->list.items ? "\n" : ",\n", object);
	}
	fputc(']', out);
}
