#include "model/dataset.h"

#include "base/path.h"
#include "model/iterations.h"
#include "model/sources.h"

/* One kind of record of one capture. */
struct slot {
	pthread_mutex_t lock; /* held while reading */
	struct records *_Atomic records; /* failures are remembered too */
	atomic_llong bytes_wanted, bytes_read;
	atomic_int awaited;
};

static size_t slot_count(const struct dataset *dataset)
{
	return dataset->survey.captures.count * RECORD_KIND_COUNT;
}

static struct slot *slot_of(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	return &dataset->slots[capture->index * RECORD_KIND_COUNT + kind];
}

struct dataset *dataset_open(const struct dataset_options *options, struct text_pool *pool, const struct job *job)
{
	struct dataset *dataset = allocate(1, sizeof(*dataset));
	*dataset = (struct dataset){ *options, pool };
	survey_run(&dataset->survey, &options->input, pool, job);
	dataset->slots = allocate(slot_count(dataset), sizeof(*dataset->slots));
	for (size_t i = 0; i < slot_count(dataset); i++)
		pthread_mutex_init(&dataset->slots[i].lock, NULL);
	return dataset;
}

void dataset_close(struct dataset *dataset)
{
	if (!dataset)
		return;
	for (size_t i = 0; i < slot_count(dataset); i++) {
		pthread_mutex_destroy(&dataset->slots[i].lock);
		records_release(dataset->slots[i].records);
	}
	free(dataset->slots);
	survey_free(&dataset->survey);
	free(dataset);
}

static struct reading new_reading(const struct dataset *dataset, struct notes *notes)
{
	return (struct reading){ .encoding = dataset->options.input.encoding,
				 .device = NONE,
				 .iteration = NONE,
				 .pool = dataset->pool,
				 .notes = notes,
				 .threads = dataset->options.input.threads };
}

/* All of a source's files make one set of records: slices, devices, iterations. */
static enum read_result read_files(const struct source *source, const struct capture *capture, struct reading *reading)
{
	bool done = false, failed = false;
	EACH(file, capture->files) {
		if (file->kind != source->file || file->superseded || job_cancelled(reading->job))
			continue;
		reading->path = file->path;
		reading->device = file->device == NONE ? capture->settings.device : file->device;
		reading->iteration = file->iteration;
		reading->file = (uint32_t)reading->records->files.count;
		VECTOR_PUSH(reading->records->files, file->path);
		enum read_result result = source->read(reading);
		reading_finish(reading);
		done |= result == READ_DONE;
		failed |= result == READ_FAILED;
	}
	return done ? READ_DONE : failed ? READ_FAILED : READ_ABSENT;
}

static enum read_result derive(struct dataset *dataset, const struct source *source, const struct capture *capture,
			       struct reading *reading)
{
	struct records *from = dataset_records(dataset, capture, source->from, reading->job);
	enum read_result result = READ_ABSENT;
	if (from && from->files.count) {
		EACH(path, from->files)
			VECTOR_PUSH(reading->records->files, *path);
		notes_append(reading->notes, &from->notes);
		reading->path = from->files.items[0];
		reading->records->derived = true;
		result = from->failed ? READ_FAILED : source->derive(reading, from);
	}
	records_release(from);
	return result;
}

static void name_alternative(struct records *records, const struct capture *capture, enum record_kind kind)
{
	for (size_t i = records->source + 1; i < source_count; i++) {
		const struct data_file *file =
			sources[i].gives == kind && sources[i].read ? capture_file(capture, sources[i].file) : NULL;
		if (file) {
			notes_add(&records->notes, SEVERITY_INFO, file->path,
				  _("may have what %s lost; name it directly to read it"),
				  path_name(records->files.items[0]));
			return;
		}
	}
}

/* Read apart from its slot, whose own loading may be what waits for these kernels. */
static bool reports_step_numbers(const struct dataset *dataset, const struct capture *capture)
{
	struct records *records = records_new();
	struct reading reading = new_reading(dataset, &records->notes);
	reading.records = records;
	for (size_t i = 0; i < source_count && !records->steps.count; i++)
		if (sources[i].gives == RECORDS_STEPS && sources[i].read)
			read_files(&sources[i], capture, &reading);
	bool numbered = records->steps.count && records->steps.items[0].id != NONE;
	records_release(records);
	return numbered;
}

/* A source that exists but is bad ends the search: a silent change of source would change the figures. */
static struct records *load(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
			    const struct job *job)
{
	/* If no source has any, the first that was looked into stands for "none found". */
	struct records *none = records_new();
	for (size_t i = 0; i < source_count; i++) {
		const struct source *source = &sources[i];
		if (source->gives != kind || !(source->derive || capture_file(capture, source->file)))
			continue;
		struct records *records = records_new();
		struct reading reading = new_reading(dataset, &records->notes);
		reading.job = job;
		reading.records = records;
		reading.progress = &slot_of(dataset, capture, kind)->bytes_read;
		notes_append(&records->notes, &none->notes);
		enum read_result result = source->derive ? derive(dataset, source, capture, &reading) :
							   read_files(source, capture, &reading);
		records_find_origins(records);
		if (records->kernels.count)
			find_iterations(&reading,
					records->kernels.items[0].step == NO_ID &&
						!reports_step_numbers(dataset, capture),
					dataset->options.iteration_marker);
		records->source = i;
		records->failed = result == READ_FAILED;
		if (records->failed)
			name_alternative(records, capture, kind);
		if (result != READ_ABSENT) {
			records_release(none);
			return records;
		}
		if (!source->derive && !none->files.count)
			VECTOR_PUSH(none->files, records->files.items[0]);
		notes_free(&none->notes);
		notes_append(&none->notes, &records->notes);
		records_release(records);
	}
	return none;
}

struct records *dataset_records(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
				const struct job *job)
{
	struct slot *slot = slot_of(dataset, capture, kind);
	pthread_mutex_lock(&slot->lock);
	if (!slot->records && !job_cancelled(job)) {
		slot->bytes_read = 0;
		struct records *records = load(dataset, capture, kind, job);
		if (job_cancelled(job))
			records_release(records);
		else
			slot->records = records;
	}
	struct records *records = slot->records ? records_retain(slot->records) : NULL;
	pthread_mutex_unlock(&slot->lock);
	return records;
}

int64_t dataset_cost(struct dataset *dataset, const struct capture *capture, enum record_kind kind)
{
	int64_t bytes = source_bytes(capture, &kind);
	return slot_of(dataset, capture, kind)->records ? 0 : bytes;
}

void dataset_await(struct dataset *dataset, const struct capture *capture, enum record_kind kind, int change)
{
	int64_t bytes = source_bytes(capture, &kind);
	struct slot *slot = slot_of(dataset, capture, kind);
	if (change > 0 && !slot->awaited)
		slot->bytes_wanted = slot->records ? 0 : bytes;
	slot->awaited += change;
}

struct progress dataset_progress(struct dataset *dataset)
{
	struct progress progress = { 0 };
	for (size_t i = 0; i < slot_count(dataset); i++) {
		struct slot *slot = &dataset->slots[i];
		int64_t wanted = slot->awaited ? slot->bytes_wanted : 0, read = slot->bytes_read;
		progress.total += wanted;
		progress.done += slot->records ? wanted : MIN(read, wanted);
	}
	return progress;
}

bool dataset_reread(struct dataset *dataset, const struct records *records, const struct kernel *kernel,
		    struct notes *notes, field_sink *sink, void *context)
{
	struct reading reading = new_reading(dataset, notes);
	reading.path = records->files.items[kernel->file];
	return sources[records->source].reread(&reading, kernel, sink, context);
}
