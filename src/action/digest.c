#include "action/digest.h"

#include <limits.h>
#include <time.h>
#include <unistd.h>

#include "base/relay.h"
#include "base/text.h"
#include "digest/write/condense.h"
#include "output/output.h"
#include "output/packer.h"
#include "scan/advice.h"

struct run {
	struct selection *selection;
	struct packer packer;
	int64_t written;
};

struct worker {
	const struct capture *capture;
	struct records *parts[DIGEST_KIND_COUNT];
};

struct note_rows {
	VECTOR(struct digest_note) list;
};

static void add_notes(struct note_rows *rows, const char *part, const struct notes *notes)
{
	EACH(note, notes->list)
		VECTOR_PUSH(rows->list,
			    (struct digest_note){ part, note->severity, note->path, note->message, note->line });
}

/* In the group's own order. */
static const char *member_list(const struct communicator *group, struct text_pool *pool)
{
	struct buffer text = { 0 };
	for (size_t first = 0, last; first < group->size; first = last + 1) {
		for (last = first; last + 1 < group->size && group->members[last + 1] - 1 == group->members[last];)
			last++;
		buffer_separate(&text, ",");
		buffer_format(&text, last > first ? "%d-%d" : "%d", group->members[first], group->members[last]);
	}
	const char *list = intern(pool, text.bytes);
	buffer_free(&text);
	return list;
}

static void pack_identity(struct run *run, const struct capture *capture)
{
	struct capture row = *capture;
	struct communicators groups = capture->settings.groups;
	struct digest_group *rows = allocate(groups.count, sizeof(*rows));
	row.origin = capture->path;
	for (size_t i = 0; i < groups.count; i++)
		rows[i] = (struct digest_group){ groups.items[i].hash, groups.items[i].name,
						 member_list(&groups.items[i], run->selection->dataset->pool) };
	pack_rows(&run->packer, &capture_table, run->written, &row, 1);
	pack_rows(&run->packer, &device_table, run->written, capture->devices.items, capture->devices.count);
	pack_rows(&run->packer, &file_table, run->written, capture->files.items, capture->files.count);
	pack_rows(&run->packer, &group_table, run->written, rows, groups.count);
	free(rows);
}

static void condense_one(const void *context, void *own, size_t index)
{
	const struct selection *selection = ((const struct run *)context)->selection;
	struct worker *worker = own;
	worker->capture = selection->captures.items[index];
	condense_capture(worker->parts, selection->dataset, worker->capture);
}

static void release_parts(void *own)
{
	struct worker *worker = own;
	for (size_t i = 0; i < DIGEST_KIND_COUNT; i++)
		records_release(worker->parts[i]);
	*worker = (struct worker){ 0 };
}

static bool pack_one(void *context, void *own)
{
	struct run *run = context;
	struct worker *worker = own;
	struct note_rows notes = { 0 };
	struct digest_part parts[DIGEST_KIND_COUNT];
	size_t count = 0;
	run->written++;
	pack_identity(run, worker->capture);
	add_notes(&notes, NULL, &worker->capture->notes);
	for (size_t i = 0; i < DIGEST_KIND_COUNT; i++) {
		const struct records *records = worker->parts[i];
		if (records->files.count || records->notes.list.count)
			parts[count++] = (struct digest_part){
				digest_kinds[i].name,  records->files.count ? records->files.items[0] : NULL,
				records->failed,       records->derived,
				records->inferred,     records->names_only,
				records->steps_folded, records->clock_mhz
			};
		add_notes(&notes, digest_kinds[i].name, &records->notes);
		notes_append(&run->selection->table->notes, &records->notes);
		for (const struct record_table *const *table = digest_kinds[i].tables; *table; table++) {
			struct any_vector rows = records_any_vector(records, (*table)->type);
			pack_rows(&run->packer, &(*table)->table, run->written, rows.items, rows.count);
		}
	}
	pack_rows(&run->packer, &part_table, run->written, parts, count);
	pack_rows(&run->packer, &note_table, run->written, notes.list.items, notes.list.count);
	free(notes.list.items);
	release_parts(worker);
	return run->packer.state == SQLITE_OK;
}

static bool keep_job_captures(struct selection *selection)
{
	struct notes *notes = &selection->table->notes;
	size_t kept = 0;
	EACH(each, selection->captures) {
		const struct capture *capture = *each;
		struct buffer fault = { 0 };
		add_fault(&fault, capture);
		if (capture->digest || capture->family != FAMILY_JOB)
			notes_add(notes, SEVERITY_WARNING, capture->path,
				  capture->digest ? _("left out, for it is digested already; digests in one directory "
						      "open as one") :
						    _("its files of msopprof or of host tools are left out: a digest "
						      "holds only a job's captures"));
		else
			selection->captures.items[kept++] = capture;
		if (fault.length && !capture->digest)
			notes_add(notes, SEVERITY_WARNING, capture->path, "%s", fault.bytes);
		buffer_free(&fault);
	}
	selection->captures.count = kept;
	if (!kept)
		table_fail(selection->table, OUTCOME_NO_DATA, _("There is no capture to digest."));
	return kept > 0;
}

static void pack_all(struct selection *selection, FILE *out)
{
	static const struct relay relay = { sizeof(struct worker), condense_one, pack_one, release_parts };
	struct dataset *dataset = selection->dataset;
	char host[HOST_NAME_MAX + 1] = "";
	struct timespec now;
	struct note_rows notes = { 0 };
	gethostname(host, HOST_NAME_MAX);
	clock_gettime(CLOCK_REALTIME, &now);
	struct run run = { selection, packer_start(host, DIGEST_APPLICATION_ID, DIGEST_VERSION) };
	struct digest_about about = { PACKAGE_STRING, host, now.tv_sec * 1000000000 + now.tv_nsec,
				      (int64_t)selection->captures.count };
	add_notes(&notes, NULL, &dataset->survey.notes);
	pack_rows(&run.packer, &about_table, WHOLE_DIGEST, &about, 1);
	pack_rows(&run.packer, &note_table, WHOLE_DIGEST, notes.list.items, notes.list.count);
	free(notes.list.items);
	size_t for_kernels = batch_size(dataset, selection->captures.items, selection->captures.count, RECORDS_KERNELS);
	size_t for_spans = batch_size(dataset, selection->captures.items, selection->captures.count, RECORDS_SPANS);
	relay_run(&relay, (unsigned)MIN(dataset->options.input.threads, MIN(for_kernels, for_spans)),
		  selection->captures.count, &run);
	const char *failure = packer_finish(&run.packer, out);
	if (failure)
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("The digest cannot be built: %s. One holds up to 2 GB; digest fewer captures at a time."),
			   failure);
}

enum outcome write_digest(FILE *out, const struct dataset_options *input, const struct scope *scope,
			  struct text_pool *pool)
{
	/* Paths are stored whole, since they are read on another host. */
	struct dataset_options options = *input;
	const char **paths = allocate(input->input.path_count, sizeof(*paths));
	for (size_t i = 0; i < input->input.path_count; i++) {
		char *real = realpath(input->input.paths[i], NULL);
		paths[i] = real ? intern(pool, real) : input->input.paths[i];
		free(real);
	}
	options.input.paths = paths;
	options.single_pass = true;
	struct table *table = table_new(SHAPE_ROWS);
	struct selection selection = { dataset_open(&options, pool, NULL), scope, NULL, table };
	if (selection_open_all(&selection) && keep_job_captures(&selection))
		pack_all(&selection, out);
	enum outcome outcome = table->outcome;
	notes_drop_repeats(&table->notes);
	write_notes(stderr, &table->notes);
	if (outcome != OUTCOME_DONE)
		write_message(stderr, "%s", table->problem);
	selection_close(&selection);
	dataset_close(selection.dataset);
	table_release(table);
	free(paths);
	return outcome;
}
