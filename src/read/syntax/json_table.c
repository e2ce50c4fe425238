#include "read/syntax/json_table.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"
#include "read/syntax/characters.h"
#include "read/syntax/json_file.h"
#include "read/syntax/stream.h"

enum { TABLE_LIMIT_MIB = 1024 };

static const char white_space[] = " \t\r\n";

static void write_value(FILE *out, const cJSON *value)
{
	/* From here on %g would cut an instant to scientific notation. */
	const double least_instant = 1e12;

	if (cJSON_IsString(value))
		csv_fwrite(out, value->valuestring, strlen(value->valuestring));
	else if (cJSON_IsNumber(value) && fabs(value->valuedouble) >= least_instant)
		fprintf(out, "%.3f", value->valuedouble);
	else if (cJSON_IsNumber(value))
		fprintf(out, "%.15g", value->valuedouble);
	else
		fputs("N/A", out);
}

static void write_header(FILE *out, const cJSON *first_row)
{
	for (const cJSON *column = first_row->child; column; column = column->next) {
		csv_fwrite(out, column->string, strlen(column->string));
		fputc(column->next ? ',' : '\n', out);
	}
}

static void write_row(FILE *out, const cJSON *first_row, const cJSON *row)
{
	const cJSON *in_same_place = row->child;

	for (const cJSON *column = first_row->child; column; column = column->next) {
		bool in_order = in_same_place && text_equal(in_same_place->string, column->string);
		write_value(out, in_order ? in_same_place : cJSON_GetObjectItemCaseSensitive(row, column->string));
		fputc(column->next ? ',' : '\n', out);

		if (in_same_place)
			in_same_place = in_same_place->next;
	}
}

/* Parses one row at a time, since cJSON takes many times the size of its text. Returns where it stopped. */
static const char *write_rows(FILE *out, const char *at, const char *end)
{
	cJSON *first_row = NULL;

	while (*at == '{') {
		const char *after = at;
		cJSON *row = cJSON_ParseWithLengthOpts(at, (size_t)(end - at), &after, false);
		if (!row)
			break;

		if (!first_row) {
			first_row = row;
			write_header(out, first_row);
		}
		write_row(out, first_row, row);
		if (row != first_row)
			cJSON_Delete(row);

		at = after + strspn(after, ", \t\r\n");
	}

	cJSON_Delete(first_row);
	return at;
}

/* Returns false, with a note, if the text has no row. */
static bool write_table(FILE *out, const struct buffer *text, struct reading *reading)
{
	const char *start = buffer_text(text);
	const char *first = start + byte_order_mark_length(start);
	first += strspn(first, white_space);
	if (*first != '[') {
		reading_note(reading, SEVERITY_ERROR, _("line 1: not a JSON list of rows; file skipped"));
		return false;
	}

	first += 1 + strspn(first + 1, white_space);
	const char *stop = write_rows(out, first, start + text->length);
	if (*stop != ']' || stop == first)
		reading_note(reading, SEVERITY_ERROR,
			     _("no whole row at byte %td: it is cut short or damaged, and the rest is lost"),
			     stop - start);

	return stop > first;
}

int json_table_as_csv(struct reading *reading)
{
	int descriptor = memfd_create("table.csv", MFD_CLOEXEC);
	FILE *out = descriptor < 0 ? NULL : fdopen(dup(descriptor), "w");
	if (!out) {
		reading_note(reading, SEVERITY_ERROR, _("cannot be read: %s"), error_text(errno));
		close(descriptor);
		return -1;
	}

	struct buffer text = { 0 };
	bool written = json_file_text(reading, TABLE_LIMIT_MIB, &text) && write_table(out, &text, reading);
	buffer_free(&text);

	/* A file in memory fails only for want of memory. */
	if (fclose(out) != 0)
		allocated(NULL);

	if (written && lseek(descriptor, 0, SEEK_SET) == 0)
		return descriptor;

	close(descriptor);
	return -1;
}

bool path_is_json_table(const char *path)
{
	if (!ends_with(path, ".json") && !ends_with(path, ".json.gz"))
		return false;

	struct reading reading = { .path = path };
	char *head = stream_head(&reading, KIB);
	bool is_list = head[strspn(head, white_space)] == '[';
	bool is_table = is_list && strchr(head, '{') && !strstr(head, "\"ph\"");

	free(head);
	return is_table;
}
