#include "model/load.h"

#include "base/path.h"
#include "model/iterations.h"
#include "model/sources.h"
#include "records/groups.h"
#include "scan/digest_file.h"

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
		if (file->kind != source->file || file->superseded)
			continue;
		reading->path = file->path;
		reading->device = file->device == NONE ? capture->settings.device : file->device;
		reading->iteration = file->iteration;
		reading->file = (uint32_t)reading->records->files.count;
		VECTOR_PUSH(reading->records->files, file->path);
		enum read_result result = job_cancelled(reading->job) ? READ_FAILED : source->read(reading);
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
	for (size_t i = 0; i < source_count && !steps_in(records).count; i++)
		if (sources[i].gives == RECORDS_STEPS && sources[i].read)
			read_files(&sources[i], capture, &reading);
	bool numbered = steps_in(records).count && steps_in(records).items[0].id != NONE;
	records_release(records);
	return numbered;
}

/* Calls stay as they are unless the reader began to group them. */
static void finish_grouping(struct grouper *grouper)
{
	struct records *records = grouper->into;
	records->steps_folded = grouper->latest.items != NULL;
	if (records->steps_folded) {
		grouper_take(grouper, records, kernels_in(records).count);
		writable_kernels(records)->count = 0;
	}
}

/* A source that exists but is bad ends the search: a silent change of source would change the figures. */
struct records *load_records(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
			     const struct job *job, atomic_llong *progress)
{
	if (capture->digest)
		return digest_records(capture, kind, job);
	bool tallying = kind == RECORDS_TALLIES && !dataset->options.iteration_marker;
	kind = kind_held(capture, kind);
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
		reading.progress = progress;
		struct grouper grouper = { records };
		reading.grouper = tallying ? &grouper : NULL;
		records->steps_folded = tallying;
		notes_append(&records->notes, &none->notes);
		enum read_result result = source->derive ? derive(dataset, source, capture, &reading) :
							   read_files(source, capture, &reading);
		finish_grouping(&grouper);
		records_find_origins(records);
		if (kernels_in(records).count)
			find_iterations(&reading,
					kernels_in(records).items[0].step == NO_ID &&
						!reports_step_numbers(dataset, capture),
					dataset->options.iteration_marker);
		grouper_mark_steps(&grouper, records, kernels_in(records).count);
		grouper_free(&grouper);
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

bool dataset_reread(struct dataset *dataset, const struct records *records, const struct kernel *kernel,
		    struct notes *notes, field_sink *sink, void *context)
{
	struct reading reading = new_reading(dataset, notes);
	reading.path = records->files.items[kernel->file];
	return sources[records->source].reread(&reading, kernel, sink, context);
}
