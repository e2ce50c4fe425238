/* Calls as a Chrome trace. Times count from each rank's first task, since Perfetto reads them into doubles. */
#include <inttypes.h>

#include "base/number.h"
#include "output/output.h"

struct track {
	int64_t process;
	int64_t end; /* of its last slice */
	size_t overflow; /* the track for slices that would overlap that one, or 0 */
};

struct writer {
	FILE *out;
	const struct table *table;
	struct dictionary processes, streams;
	VECTOR(size_t) first_tracks; /* of each stream */
	VECTOR(struct track) tracks;
	const char *separator;
};

/* Frees `name`. */
static void write_name(struct writer *writer, const char *kind, int64_t process, size_t track, char *name)
{
	fprintf(writer->out, "%s{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%" PRId64 ",\"tid\":%zu,\"args\":{\"name\":",
		writer->separator, kind, process, track + 1);
	write_json_text(writer->out, name);
	fputs("}}", writer->out);
	writer->separator = ",\n";
	free(name);
}

static int64_t process_of(struct writer *writer, size_t row)
{
	const char *capture = table_text_at(writer->table, row, "capture");
	int64_t device = table_integer_at(writer->table, row, "device"),
		rank = table_integer_at(writer->table, row, "rank");
	union cell key[] = { { .text = capture }, { .integer = device } };
	size_t known = writer->processes.keys.count, number = dictionary_add(&writer->processes, key, sizeof(key));
	if (number == known)
		write_name(writer, "process", (int64_t)number + 1, 0,
			   rank != NONE	  ? format_text("rank %" PRId64, rank) :
			   device != NONE ? format_text("%s, device %" PRId64, capture, device) :
					    copy_text(capture));
	return (int64_t)number + 1;
}

static size_t add_track(struct writer *writer, int64_t process, int64_t stream)
{
	write_name(writer, "thread", process, writer->tracks.count,
		   stream == NONE ? copy_text("No stream") : format_text("Stream %" PRId64, stream));
	VECTOR_PUSH(writer->tracks, (struct track){ process, NONE });
	return writer->tracks.count - 1;
}

/* Slices of one track must not overlap, or a viewer nests them. */
static size_t track_of(struct writer *writer, size_t row, int64_t start)
{
	enum { MOST_TRIES = 64 };
	int64_t key[] = { process_of(writer, row), table_integer_at(writer->table, row, "stream") };
	size_t number =
		NUMBER_FOR(&writer->streams, key, sizeof(key), writer->first_tracks, add_track(writer, key[0], key[1]));
	size_t track = writer->first_tracks.items[number];
	for (int tries = 0; writer->tracks.items[track].end > start && tries < MOST_TRIES; tries++) {
		size_t next = writer->tracks.items[track].overflow ? writer->tracks.items[track].overflow :
								     add_track(writer, key[0], key[1]);
		track = writer->tracks.items[track].overflow = next;
	}
	return track;
}

static void write_slice(struct writer *writer, size_t row, struct buffer *text)
{
	static const char *const arguments[] = { "type", "core", "shapes", "dtype", "output_shapes", "step" };
	const struct table *table = writer->table;
	int64_t start = table_integer_at(table, row, "start_us"),
		duration = table_integer_at(table, row, "duration_us");
	size_t track = track_of(writer, row, start);
	writer->tracks.items[track].end = start + duration;
	buffer_clear(text);
	add_fixed(text, start, 3);
	buffer_add(text, ",\"dur\":");
	add_fixed(text, duration, 3);
	fprintf(writer->out, ",\n{\"ph\":\"X\",\"pid\":%" PRId64 ",\"tid\":%zu,\"ts\":%s,\"cat\":\"%s\",\"name\":",
		writer->tracks.items[track].process, track + 1, text->bytes, table_text_at(table, row, "class"));
	write_json_text(writer->out, table_text_at(table, row, table_text_at(table, row, "name") ? "name" : "type"));
	for (size_t i = 0; i < COUNT_OF(arguments); i++) {
		size_t column = table_column(table, arguments[i]);
		buffer_clear(text);
		add_cell_exact(text, table->columns.items[column].unit, table_cell(table, row, column));
		if (!text->length && i)
			continue;
		fprintf(writer->out, i ? ",\"%s\":" : ",\"args\":{\"%s\":", arguments[i]);
		write_json_text(writer->out, text->bytes);
	}
	fputs("}}", writer->out);
}

size_t write_chrome_trace(FILE *out, const struct excerpt *excerpt)
{
	struct writer writer = { out, excerpt->table, .separator = "\n" };
	struct rows rows = { allocate(excerpt->rows.count, sizeof(*rows.items)) };
	for (size_t i = 0; i < excerpt->rows.count; i++)
		if (table_integer_at(excerpt->table, excerpt->rows.items[i], "start_us") != NONE)
			rows.items[rows.count++] = excerpt->rows.items[i];
	rows_sort(&rows, excerpt->table, table_column(excerpt->table, "start_us"), false);
	struct buffer text = { 0 };
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
	for (size_t i = 0; i < rows.count && !ferror(out); i++)
		write_slice(&writer, rows.items[i], &text);
	fputs("\n]}\n", out);
	buffer_free(&text);
	dictionary_free(&writer.processes);
	dictionary_free(&writer.streams);
	free(writer.first_tracks.items);
	free(writer.tracks.items);
	free(rows.items);
	return excerpt->rows.count - rows.count;
}
