/* Calls as a Chrome trace. Times count from each rank's first task, since Perfetto reads them into doubles. */
#include <inttypes.h>

#include "base/number.h"
#include "output/output.h"

enum {
	MICROSECOND_DECIMALS = 3,
	MOST_OVERFLOW_TRACKS = 64, /* for one stream; beyond them, its slices overlap */
};

/* What a viewer shows as a thread. Its tid is its place among the tracks, plus one. */
struct track {
	int64_t pid;
	int64_t end; /* of its last slice */
	size_t overflow; /* the track for slices that would overlap that one, or 0 */
};

/* Each device of each capture is a process of the trace. */
struct process_key {
	const char *capture;
	int64_t device;
};

struct stream_key {
	int64_t pid;
	int64_t stream;
};

struct trace_writer {
	FILE *out;
	const struct table *table;
	struct dictionary processes;
	struct dictionary streams;
	VECTOR(size_t) first_tracks; /* of each stream */
	VECTOR(struct track) tracks;
	const char *separator; /* goes before the next event */
	struct buffer scratch;
};

/* Writes the event that names a "process" or a "thread". Frees `name`. */
static void write_name(struct trace_writer *writer, const char *kind, int64_t pid, size_t track, char *name)
{
	fprintf(writer->out, "%s{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%" PRId64 ",\"tid\":%zu,\"args\":{\"name\":",
		writer->separator, kind, pid, track + 1);
	write_json_text(writer->out, name);
	fputs("}}", writer->out);

	writer->separator = ",\n";
	free(name);
}

static char *process_name(const struct process_key *process, int64_t rank)
{
	if (rank != NONE)
		return format_text("rank %" PRId64, rank);
	if (process->device != NONE)
		return format_text("%s, device %" PRId64, process->capture, process->device);

	return copy_text(process->capture);
}

/* Names the process in the trace when it first appears. */
static int64_t pid_of(struct trace_writer *writer, size_t row)
{
	struct process_key key = {
		.capture = table_text_at(writer->table, row, "capture"),
		.device = table_integer_at(writer->table, row, "device"),
	};
	size_t known = writer->processes.keys.count;
	size_t number = dictionary_add(&writer->processes, &key, sizeof(key));
	int64_t pid = (int64_t)number + 1;

	if (number == known) {
		int64_t rank = table_integer_at(writer->table, row, "rank");
		write_name(writer, "process", pid, 0, process_name(&key, rank));
	}

	return pid;
}

static size_t add_track(struct trace_writer *writer, const struct stream_key *key)
{
	size_t track = writer->tracks.count;
	VECTOR_PUSH(writer->tracks, (struct track){ .pid = key->pid, .end = NONE });

	char *name = key->stream == NONE ? copy_text("No stream") : format_text("Stream %" PRId64, key->stream);
	write_name(writer, "thread", key->pid, track, name);
	return track;
}

static size_t first_track(struct trace_writer *writer, const struct stream_key *key)
{
	size_t number = dictionary_add(&writer->streams, key, sizeof(*key));
	if (number == writer->first_tracks.count) {
		size_t track = add_track(writer, key);
		VECTOR_PUSH(writer->first_tracks, track);
	}

	return writer->first_tracks.items[number];
}

static size_t overflow_track(struct trace_writer *writer, const struct stream_key *key, size_t track)
{
	if (!writer->tracks.items[track].overflow) {
		/* Adding a track may move the vector. */
		size_t added = add_track(writer, key);
		writer->tracks.items[track].overflow = added;
	}

	return writer->tracks.items[track].overflow;
}

/* Slices of one track must not overlap, or a viewer nests them. */
static size_t track_of(struct trace_writer *writer, size_t row, int64_t start)
{
	int64_t pid = pid_of(writer, row);
	struct stream_key key = { .pid = pid, .stream = table_integer_at(writer->table, row, "stream") };

	size_t track = first_track(writer, &key);
	for (int tries = 0; tries < MOST_OVERFLOW_TRACKS && writer->tracks.items[track].end > start; tries++)
		track = overflow_track(writer, &key, track);

	return track;
}

/* The text is valid until the scratch buffer is next used, and empty for a missing value. */
static const char *exact_text(struct trace_writer *writer, size_t row, const char *id)
{
	const struct table *table = writer->table;
	size_t column = table_column(table, id);

	buffer_clear(&writer->scratch);
	add_cell_exact(&writer->scratch, table->columns.items[column].unit, table_cell(table, row, column));
	return buffer_text(&writer->scratch);
}

static void write_arguments(struct trace_writer *writer, size_t row)
{
	static const char *const optional[] = { "core", "shapes", "dtype", "output_shapes", "step" };

	fputs(",\"args\":{\"type\":", writer->out);
	write_json_text(writer->out, exact_text(writer, row, "type"));

	for (size_t i = 0; i < COUNT_OF(optional); i++) {
		const char *text = exact_text(writer, row, optional[i]);
		if (!*text)
			continue;

		fprintf(writer->out, ",\"%s\":", optional[i]);
		write_json_text(writer->out, text);
	}
	fputc('}', writer->out);
}

static void write_time(struct trace_writer *writer, const char *before, int64_t ns)
{
	buffer_clear(&writer->scratch);
	add_fixed(&writer->scratch, ns, MICROSECOND_DECIMALS);
	fputs(before, writer->out);
	fputs(writer->scratch.bytes, writer->out);
}

static void write_slice(struct trace_writer *writer, size_t row)
{
	const struct table *table = writer->table;
	int64_t start = table_integer_at(table, row, "start_us");
	int64_t duration = table_integer_at(table, row, "duration_us");
	const char *name = table_text_at(table, row, "name");

	size_t number = track_of(writer, row, start);
	struct track *track = &writer->tracks.items[number];
	track->end = start + duration;

	fprintf(writer->out, ",\n{\"ph\":\"X\",\"pid\":%" PRId64 ",\"tid\":%zu", track->pid, number + 1);
	write_time(writer, ",\"ts\":", start);
	write_time(writer, ",\"dur\":", duration);
	fprintf(writer->out, ",\"cat\":\"%s\",\"name\":", table_text_at(table, row, "class"));
	write_json_text(writer->out, name ? name : table_text_at(table, row, "type"));
	write_arguments(writer, row);
	fputc('}', writer->out);
}

/* The rows that have a start, earliest first. */
static struct rows rows_by_start(const struct excerpt *excerpt)
{
	struct rows rows = { .items = allocate(excerpt->rows.count, sizeof(*rows.items)) };

	for (size_t i = 0; i < excerpt->rows.count; i++) {
		uint32_t row = excerpt->rows.items[i];
		if (table_integer_at(excerpt->table, row, "start_us") != NONE)
			rows.items[rows.count++] = row;
	}

	rows_sort(&rows, excerpt->table, table_column(excerpt->table, "start_us"), false);
	return rows;
}

static void trace_writer_free(struct trace_writer *writer)
{
	buffer_free(&writer->scratch);
	dictionary_free(&writer->processes);
	dictionary_free(&writer->streams);
	free(writer->first_tracks.items);
	free(writer->tracks.items);
}

size_t write_chrome_trace(FILE *out, const struct excerpt *excerpt)
{
	struct trace_writer writer = { .out = out, .table = excerpt->table, .separator = "\n" };
	struct rows rows = rows_by_start(excerpt);

	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
	for (size_t i = 0; i < rows.count && !ferror(out); i++)
		write_slice(&writer, rows.items[i]);
	fputs("\n]}\n", out);

	trace_writer_free(&writer);
	free(rows.items);
	return excerpt->rows.count - rows.count;
}
