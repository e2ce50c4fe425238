#include "model/load.h"

#include "base/path.h"
#include "digest/read/records.h"
#include "model/iterations.h"
#include "model/kernel_checks.h"
#include "model/sources.h"
#include "read/readers.h"
#include "records/communication.h"
#include "records/device.h"
#include "records/groups.h"
#include "records/host.h"

#define MOST_SPAN_BYTES_FOR_PAUSES (256 * MIB)
#define MOST_DATABASE_BYTES_FOR_CHECK (16 * MIB)

/* The search for one kind of record among a capture's sources. */
struct source_search {
	struct dataset *dataset;
	const struct capture *capture;
	enum record_kind kind;
	bool tallying; /* a reader may group the calls as it goes */
	bool few_shapes;
	bool tallied_repeats; /* it has grouped rows that repeat earlier ones */
	const struct job *job;
	atomic_llong *progress;

	/* This is the answer if no source has any. It names the first file looked into, and gathers the notes. */
	struct records *none_found;
};

static struct reading new_reading(const struct dataset *dataset, struct notes *notes)
{
	return (struct reading){
		.encoding = dataset->options.input.encoding,
		.device = NONE,
		.iteration = NONE,
		.pool = dataset->pool,
		.notes = notes,
		.threads = dataset->options.input.threads,
	};
}

static enum read_result read_file(struct reading *reading, const struct capture *capture, const struct data_file *file,
				  enum record_kind kind)
{
	reading->path = file->path;
	reading->device = file->device == NONE ? capture->settings.device : file->device;
	reading->iteration = file->iteration;
	reading->file = (uint32_t)reading->records->files.count;
	VECTOR_PUSH(reading->records->files, file->path);

	enum read_result result = READ_FAILED;
	if (!job_cancelled(reading->job))
		result = data_file_format(file)->readers[kind].read(reading);

	reading_finish(reading);
	return result;
}

/* All the files of one format, which may be slices, devices or iterations, make one set of records. */
static enum read_result read_files(struct reading *reading, const struct capture *capture, enum file_kind source,
				   enum record_kind kind)
{
	bool done = false;
	bool failed = false;

	EACH(file, capture->files) {
		if (file->kind != source || file->superseded)
			continue;

		enum read_result result = read_file(reading, capture, file, kind);
		done = done || result == READ_DONE;
		failed = failed || result == READ_FAILED;
	}

	if (done)
		return READ_DONE;
	return failed ? READ_FAILED : READ_ABSENT;
}

/* Reads them apart from the dataset's copy, whose loading may be what waits for these kernels. */
static struct records *read_apart(const struct source_search *search, enum record_kind kind, enum file_kind source)
{
	struct records *records = records_new();
	struct reading reading = new_reading(search->dataset, &records->notes);
	reading.records = records;

	read_files(&reading, search->capture, source, kind);
	return records;
}

static bool reports_step_numbers(const struct source_search *search)
{
	struct file_sources sources;
	find_file_sources(&sources, search->capture, RECORDS_STEPS);

	for (size_t i = 0; i < sources.count; i++) {
		struct records *records = read_apart(search, RECORDS_STEPS, sources.items[i]);
		bool found = steps_in(records).count > 0;
		bool numbered = found && steps_in(records).items[0].id != NONE;

		records_release(records);
		if (found)
			return numbered;
	}

	return false;
}

static bool may_take_core_types(const struct source_search *search, const struct records *records)
{
	return capture_file(search->capture, FILE_TASK_TIME_CSV) && lacks_core_types(records);
}

static bool is_kernel_table(const struct records *records)
{
	return records->source == FILE_KERNEL_DETAILS || records->source == FILE_OP_SUMMARY;
}

/* A file with the same kernels as the table, if one is quick to read; or NULL. */
static const struct data_file *second_kernel_source(const struct capture *capture)
{
	const struct data_file *totals = capture_file(capture, FILE_OP_STATISTIC);
	const struct data_file *database = capture_database(capture);
	if (totals)
		return totals;

	return database && database->bytes <= MOST_DATABASE_BYTES_FOR_CHECK ? database : NULL;
}

static void cross_check_kernels(const struct source_search *search, struct reading *reading)
{
	const struct capture *capture = search->capture;
	const struct data_file *step_file = capture_file(capture, FILE_STEP_CSV);
	if (!step_file)
		step_file = capture_file(capture, FILE_ANALYSIS_DB);

	if (step_file) {
		struct records *steps = read_apart(search, RECORDS_STEPS, step_file->kind);
		check_against_steps(reading, steps);
		records_release(steps);
		return;
	}

	struct records *records = reading->records;
	if (!is_kernel_table(records))
		return;

	const struct data_file *second = second_kernel_source(capture);
	if (second) {
		struct records *kernels = read_apart(search, RECORDS_KERNELS, second->kind);
		check_against_kernels(reading, kernels);
		records_release(kernels);
	}

	if (!records->incomplete)
		check_against_waits(reading, &file_formats[records->source]->readers[RECORDS_KERNELS]);
}

static void consult_other_files(const struct source_search *search, struct reading *reading)
{
	struct records *records = reading->records;
	if (is_kernel_table(records))
		drop_repeated_calls(reading);

	if (kernels_in(records).count && may_take_core_types(search, records)) {
		struct records *tasks = read_apart(search, RECORDS_TASKS, FILE_TASK_TIME_CSV);
		take_core_types(records, tasks, reading->pool);
		records_release(tasks);
	}

	if (kernels_in(records).count || call_groups_in(records).count)
		cross_check_kernels(search, reading);

	if (records->source == FILE_STEP_CSV && capture_file(search->capture, FILE_ANALYSIS_DB)) {
		struct records *steps = read_apart(search, RECORDS_STEPS, FILE_ANALYSIS_DB);
		check_steps_against_steps(reading, steps);
		records_release(steps);
	}
}

/* Calls stay as they are unless the reader began to group them. */
static void finish_grouping(struct grouper *grouper)
{
	struct records *records = grouper->into;
	records->steps_folded = grouper->latest.items != NULL;
	if (!records->steps_folded)
		return;

	grouper_take(grouper, records, kernels_in(records).count);
	writable_kernels(records)->count = 0;
}

/* The host's calls are read only if there is a pause to explain, and only if that is quick. */
static void explain_pauses(const struct source_search *search, struct records *records)
{
	int64_t bytes = source_size(search->capture, RECORDS_SPANS);
	if (!bytes || bytes > MOST_SPAN_BYTES_FOR_PAUSES || !iterations_pause(records))
		return;

	struct records *host = dataset_records(search->dataset, search->capture, RECORDS_SPANS, search->job);
	if (host && !host->failed)
		count_worked_pauses(records, host);
	records_release(host);
}

/* Works out what follows from the calls just read, if there are any: their groups, origins, iterations and steps. */
static void finish_kernels(const struct source_search *search, struct reading *reading, struct grouper *grouper)
{
	struct records *records = reading->records;
	finish_grouping(grouper);
	consult_other_files(search, reading);
	records_find_origins(records);

	kernels_vector kernels = kernels_in(records);
	if (kernels.count) {
		bool unmarked = kernels.items[0].step == NO_ID;
		bool may_infer = unmarked && !reports_step_numbers(search);
		find_iterations(reading, may_infer, search->dataset->options.iteration_marker);
		explain_pauses(search, records);
	}

	grouper_mark_steps(grouper, records, kernels_in(records).count);
}

/* The reading has new records, which start with the notes of the sources tried before. */
static struct reading start_reading(const struct source_search *search)
{
	struct records *records = records_new();
	notes_append(&records->notes, &search->none_found->notes);

	struct reading reading = new_reading(search->dataset, &records->notes);
	reading.records = records;
	reading.job = search->job;
	reading.progress = search->progress;
	return reading;
}

/* Returns the records, unless the source had none. Then it keeps their notes, releases them and returns NULL. */
static struct records *finish_reading(struct source_search *search, struct records *records, enum read_result result)
{
	records->failed = result == READ_FAILED;
	if (result != READ_ABSENT)
		return records;

	notes_free(&search->none_found->notes);
	notes_append(&search->none_found->notes, &records->notes);
	records_release(records);
	return NULL;
}

/* The vector of that kind that a trace's spans come with, or NULL. */
static const struct record_type *type_among_spans(enum record_kind kind)
{
	if (kind == RECORDS_EXCHANGES)
		return &exchanges_type;

	return kind == RECORDS_SAMPLES ? &samples_type : NULL;
}

/* Saves a second scan of a trace whose spans are read anyway. False if they are not, or come from elsewhere. */
static bool take_from_spans(const struct source_search *search, struct reading *reading, enum read_result *result)
{
	struct records *records = reading->records;
	const struct record_type *type = type_among_spans(search->kind);
	const struct file_format *format = file_formats[records->source];
	if (!type || !format->trace || format->readers[RECORDS_SPANS].read != read_trace_spans ||
	    !dataset_expects(search->dataset, search->capture, RECORDS_SPANS))
		return false;

	struct records *host = dataset_records(search->dataset, search->capture, RECORDS_SPANS, search->job);
	bool serves = host && !host->failed && host->source == records->source && spans_in(host).count;
	if (serves) {
		EACH(path, host->files)
			VECTOR_PUSH(records->files, *path);
		notes_append(&records->notes, &host->notes);
		*result = records_copy_vector(records, host, type) ? READ_DONE : READ_ABSENT;
	}

	records_release(host);
	return serves;
}

/* Returns NULL if the files of that format do not hold the records. */
static struct records *try_file_source(struct source_search *search, enum file_kind source)
{
	struct reading reading = start_reading(search);
	struct records *records = reading.records;
	records->source = source;
	records->steps_folded = search->tallying;

	struct grouper grouper = { .into = records };
	reading.few_shapes = search->few_shapes;
	reading.grouper = search->tallying ? &grouper : NULL;
	enum read_result result;
	if (!take_from_spans(search, &reading, &result))
		result = read_files(&reading, search->capture, source, search->kind);
	finish_kernels(search, &reading, &grouper);
	search->tallied_repeats = grouper.has_repeats;
	grouper_free(&grouper);

	if (result == READ_ABSENT && !search->none_found->files.count)
		VECTOR_PUSH(search->none_found->files, records->files.items[0]);

	return finish_reading(search, records, result);
}

static void note_alternative(struct records *failed, const struct data_file *alternative)
{
	notes_add(&failed->notes, SEVERITY_INFO, alternative->path,
		  _("may have what %s lost; name it directly to read it"), path_name(failed->files.items[0]));
}

/* A source that exists but is bad ends the search: a silent change of source would change the figures. */
static struct records *try_file_sources(struct source_search *search)
{
	struct file_sources sources;
	find_file_sources(&sources, search->capture, search->kind);

	for (size_t i = 0; i < sources.count; i++) {
		struct records *records = try_file_source(search, sources.items[i]);
		if (!records)
			continue;

		if (records->failed && i + 1 < sources.count)
			note_alternative(records, capture_file(search->capture, sources.items[i + 1]));
		return records;
	}

	return NULL;
}

/* Derived records have the files and notes of the records that they come from. */
static enum read_result derive(struct reading *reading, const struct derived_source *source,
			       const struct derivation *derivation)
{
	const struct records *from = derivation->from;
	if (!from || !from->files.count)
		return READ_ABSENT;

	EACH(path, from->files)
		VECTOR_PUSH(reading->records->files, *path);
	notes_append(reading->notes, &from->notes);
	reading->path = from->files.items[0];
	reading->records->derived = true;

	return from->failed ? READ_FAILED : source->derive(reading, derivation);
}

/* Returns NULL if there is nothing to derive the records from. */
static struct records *try_derived_source(struct source_search *search)
{
	const struct derived_source *source = derived_source_of(search->kind);
	if (!source)
		return NULL;

	struct reading reading = start_reading(search);
	struct records *from = dataset_records(search->dataset, search->capture, source->from, search->job);
	struct records *help = NULL;
	if (source->helped_by != RECORDS_NONE && from && from->files.count)
		help = dataset_records(search->dataset, search->capture, source->helped_by, search->job);

	struct derivation derivation = { .capture = search->capture, .from = from, .help = help };
	enum read_result result = derive(&reading, source, &derivation);
	records_release(help);
	records_release(from);

	return finish_reading(search, reading.records, result);
}

struct records *load_records(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
			     const struct job *job, atomic_llong *progress)
{
	if (capture->digest)
		return digest_records(capture, kind, job);

	struct source_search search = {
		.dataset = dataset,
		.capture = capture,
		.kind = kind_held(capture, kind),
		.tallying = kind_is_tallied(kind) && !dataset->options.iteration_marker,
		.few_shapes = kind == RECORDS_TYPE_TALLIES,
		.job = job,
		.progress = progress,
		.none_found = records_new(),
	};

	struct records *records = try_file_sources(&search);

	/* Repeats are dropped from single calls, and core types joined to them, but the reader has tallied them away.
	 */
	if (records && records->steps_folded && (search.tallied_repeats || may_take_core_types(&search, records))) {
		records_release(records);
		search.tallying = false;
		records = try_file_sources(&search);
	}

	if (!records)
		records = try_derived_source(&search);
	if (!records)
		return search.none_found;

	records_release(search.none_found);
	return records;
}

bool dataset_reread(struct dataset *dataset, const struct records *records, const struct kernel *kernel,
		    struct notes *notes, field_sink *sink, void *context)
{
	struct reading reading = new_reading(dataset, notes);
	reading.path = records->files.items[kernel->file];

	const struct format_reader *reader = &file_formats[records->source]->readers[RECORDS_KERNELS];
	return reader->reread(&reading, kernel, sink, context);
}
