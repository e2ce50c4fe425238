#include "digest/write/writer.h"

#include <limits.h>
#include <time.h>
#include <unistd.h>

#include "base/relay.h"
#include "base/text.h"
#include "digest/write/condense.h"
#include "digest/write/packer.h"

struct digest_writer {
	struct selection *selection;
	struct packer packer;
	int64_t number; /* that of the capture being packed, or WHOLE_DIGEST before the first */
};

/* What one thread hands over to be packed. */
struct condensed_capture {
	const struct capture *capture;
	struct records *parts[DIGEST_PART_COUNT];
};

/* The rows borrow their texts from the notes. */
typedef VECTOR(struct note_row) note_rows;

static void pack(struct digest_writer *writer, const struct packed_table *table, const void *rows, size_t count)
{
	pack_rows(&writer->packer, table, writer->number, rows, count);
}

static void add_note_rows(note_rows *rows, const char *part, const struct notes *notes)
{
	EACH(note, notes->list) {
		struct note_row row = {
			.part = part,
			.severity = note->severity,
			.path = note->path,
			.message = note->message,
			.line = note->line,
		};
		VECTOR_PUSH(*rows, row);
	}
}

/* Spells the members as in "0-7,16", in the communicator's order. */
static const char *member_text(const struct communicator *communicator, struct text_pool *pool)
{
	const int32_t *members = communicator->members;
	struct buffer text = { 0 };

	size_t first = 0;
	while (first < communicator->size) {
		size_t last = first;
		while (last + 1 < communicator->size && members[last + 1] - 1 == members[last])
			last++;

		buffer_separate(&text, ",");
		buffer_format(&text, "%d", members[first]);
		if (last > first)
			buffer_format(&text, "-%d", members[last]);
		first = last + 1;
	}

	const char *interned = intern(pool, text.bytes);
	buffer_free(&text);
	return interned;
}

static void pack_communicators(struct digest_writer *writer, struct communicators communicators)
{
	struct communicator_row *rows = allocate(communicators.count, sizeof(*rows));
	for (size_t i = 0; i < communicators.count; i++) {
		const struct communicator *communicator = &communicators.items[i];
		rows[i] = (struct communicator_row){
			.hash = communicator->hash,
			.name = communicator->name,
			.members = member_text(communicator, writer->selection->dataset->pool),
		};
	}

	pack(writer, &communicator_table, rows, communicators.count);
	free(rows);
}

static void pack_identity(struct digest_writer *writer, const struct capture *capture)
{
	/* Its path here is its origin to whoever reads the digest. */
	struct capture row = *capture;
	row.origin = capture->path;

	pack(writer, &capture_table, &row, 1);
	pack(writer, &device_table, capture->devices.items, capture->devices.count);
	pack(writer, &file_table, capture->files.items, capture->files.count);
	pack_communicators(writer, capture->settings.groups);
}

static void pack_records(struct digest_writer *writer, const struct digest_part *part, const struct records *records)
{
	for (size_t i = 0; part->tables[i]; i++) {
		struct any_vector rows = records_any_vector(records, part->tables[i]->records);
		pack(writer, part->tables[i], rows.items, rows.count);
	}
}

/* A part with neither a source nor a note gets no row. */
static void pack_part_rows(struct digest_writer *writer, const struct condensed_capture *condensed)
{
	struct part_row rows[DIGEST_PART_COUNT];
	size_t count = 0;

	for (size_t i = 0; i < DIGEST_PART_COUNT; i++) {
		const struct records *records = condensed->parts[i];
		if (!records->files.count && !records->notes.list.count)
			continue;

		rows[count++] = (struct part_row){
			.name = digest_parts[i].name,
			.path = records->files.count ? records->files.items[0] : NULL,
			.failed = records->failed,
			.derived = records->derived,
			.inferred = records->inferred,
			.names_only = records->names_only,
			.steps_folded = records->steps_folded,
			.incomplete = records->incomplete,
			.clock_mhz = records->clock_mhz,
		};
	}

	pack(writer, &part_table, rows, count);
}

static void pack_notes(struct digest_writer *writer, const struct condensed_capture *condensed)
{
	note_rows rows = { 0 };
	add_note_rows(&rows, NULL, &condensed->capture->notes);
	for (size_t i = 0; i < DIGEST_PART_COUNT; i++)
		add_note_rows(&rows, digest_parts[i].name, &condensed->parts[i]->notes);

	pack(writer, &note_table, rows.items, rows.count);
	free(rows.items);
}

static void condense_one(const void *context, void *worker, size_t index)
{
	const struct digest_writer *writer = context;
	struct condensed_capture *condensed = worker;

	condensed->capture = writer->selection->captures.items[index];
	condense_capture(condensed->parts, writer->selection->dataset, condensed->capture);
}

static void release_parts(void *worker)
{
	struct condensed_capture *condensed = worker;
	for (size_t i = 0; i < DIGEST_PART_COUNT; i++)
		records_release(condensed->parts[i]);

	*condensed = (struct condensed_capture){ 0 };
}

static bool pack_one(void *context, void *worker)
{
	struct digest_writer *writer = context;
	struct condensed_capture *condensed = worker;
	writer->number++;

	pack_identity(writer, condensed->capture);
	for (size_t i = 0; i < DIGEST_PART_COUNT; i++) {
		pack_records(writer, &digest_parts[i], condensed->parts[i]);
		notes_append(&writer->selection->table->notes, &condensed->parts[i]->notes);
	}
	pack_part_rows(writer, condensed);
	pack_notes(writer, condensed);

	release_parts(condensed);
	return writer->packer.state == SQLITE_OK;
}

static int64_t ns_since_epoch(void)
{
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* Packs the rows that are about the whole file. */
static void pack_about(struct digest_writer *writer, const char *program)
{
	struct about_row about = {
		.program = program,
		.host = writer->packer.host,
		.made_at = ns_since_epoch(),
		.captures = (int64_t)writer->selection->captures.count,
	};
	pack(writer, &about_table, &about, 1);

	note_rows rows = { 0 };
	add_note_rows(&rows, NULL, &writer->selection->dataset->survey.notes);
	pack(writer, &note_table, rows.items, rows.count);
	free(rows.items);
}

/* Each thread holds one capture's kernels and spans, so the memory limit bounds their number. */
static unsigned thread_count(const struct selection *selection)
{
	struct dataset *dataset = selection->dataset;
	size_t for_kernels = batch_size(dataset, selection->captures.items, selection->captures.count, RECORDS_KERNELS);
	size_t for_spans = batch_size(dataset, selection->captures.items, selection->captures.count, RECORDS_SPANS);

	size_t fitting = MIN(for_kernels, for_spans);
	return (unsigned)MIN(dataset->options.input.threads, fitting);
}

void digest_write(FILE *out, struct selection *selection, const char *program)
{
	static const struct relay relay = {
		.worker_size = sizeof(struct condensed_capture),
		.prepare = condense_one,
		.take = pack_one,
		.free_worker = release_parts,
	};

	char host[HOST_NAME_MAX + 1] = "";
	gethostname(host, HOST_NAME_MAX);

	struct digest_writer writer = {
		.selection = selection,
		.packer = packer_start(host, DIGEST_APPLICATION_ID, DIGEST_VERSION),
		.number = WHOLE_DIGEST,
	};
	pack_about(&writer, program);
	relay_run(&relay, thread_count(selection), selection->captures.count, &writer);

	const char *failure = packer_finish(&writer.packer, out);
	if (failure)
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("The digest cannot be built: %s. One holds up to 2 GB; digest fewer captures at a time."),
			   failure);
}
