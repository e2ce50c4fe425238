#include "scan/choose_files.h"

#include <limits.h>
#include <string.h>
#include <time.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

/* What a file's place and name count against it. Of the files of one kind, those with the least are read. */
enum {
	PENALTY_OUTPUT = 0, /* it lies in the capture's output directory */
	PENALTY_TOP = 1,
	PENALTY_NESTED_OUTPUT = 2, /* it lies in the output of the msprof capture within a framework's */
	PENALTY_OLD_DEVICE = 3, /* it lies in the old layout, below device_N */
	PENALTY_OLD_OTHER = 4,
	PENALTY_ELSEWHERE = 5,
	PENALTY_LABEL = 6, /* a label marks a copy that someone made, and outweighs any place */
};

bool is_output_directory(const char *name)
{
	return list_has("ASCEND_PROFILER_OUTPUT mindstudio_profiler_output summary timeline analyze", name);
}

/* `directory` is relative to the capture. */
static int directory_penalty(const char *directory)
{
	if (list_has("ASCEND_PROFILER_OUTPUT mindstudio_profiler_output", directory))
		return PENALTY_OUTPUT;
	if (text_equal(directory, "."))
		return PENALTY_TOP;

	const char *name = path_name(directory);
	if (text_equal(name, "mindstudio_profiler_output"))
		return PENALTY_NESTED_OUTPUT;
	if (!is_output_directory(name))
		return PENALTY_ELSEWHERE;

	return strstr(directory, "device_") ? PENALTY_OLD_DEVICE : PENALTY_OLD_OTHER;
}

static int file_penalty(const struct capture *capture, const struct data_file *file)
{
	char *directory = path_parent(path_below(file->path, capture->path));
	int penalty = directory_penalty(directory);
	free(directory);

	return *file->label ? penalty + PENALTY_LABEL : penalty;
}

/* Only a job's files are exported more than once. Each of the others holds different data. */
static bool may_be_repeated(const struct data_file *file)
{
	return data_file_format(file)->family == FAMILY_JOB;
}

static void keep_best_placed(struct capture *capture)
{
	int least[FILE_KIND_COUNT];
	for (size_t kind = 0; kind < FILE_KIND_COUNT; kind++)
		least[kind] = INT_MAX;

	EACH(file, capture->files) {
		int penalty = file_penalty(capture, file);
		least[file->kind] = MIN(least[file->kind], penalty);
	}

	EACH(file, capture->files)
		file->superseded = may_be_repeated(file) && file_penalty(capture, file) > least[file->kind];
}

/* A part is the data of one kind, device, model and iteration. It may be cut into slices. */
static int compare_parts(const struct data_file *a, const struct data_file *b)
{
	if (a->kind != b->kind)
		return compare_listed_order(a->kind, b->kind);
	if (a->device != b->device)
		return compare_integers(a->device, b->device);
	if (a->model != b->model)
		return compare_integers(a->model, b->model);

	return compare_integers(a->iteration, b->iteration);
}

/* A name without a slice is slice 0. */
static int64_t slice_number(const struct data_file *file)
{
	return file->slice == NONE ? 0 : file->slice;
}

/* Within a slice the newest export comes first. */
static int by_part_and_age(const void *left, const void *right)
{
	const struct data_file *a = left;
	const struct data_file *b = right;

	int order = compare_parts(a, b);
	if (order)
		return order;

	if (slice_number(a) != slice_number(b))
		return compare_integers(slice_number(a), slice_number(b));
	if (a->exported_at != b->exported_at)
		return compare_integers(b->exported_at, a->exported_at);

	return strverscmp(a->path, b->path);
}

static void supersede(struct capture *capture, struct data_file *older, const struct data_file *newer)
{
	older->superseded = true;

	if (capture->kind == CAPTURE_FILES && data_file_format(older)->warns_if_superseded)
		notes_add(&capture->notes, SEVERITY_WARNING, older->path,
			  _("taken as an older export of %s, and not read; if it is another run, move "
			    "it to a directory of its own"),
			  path_name(newer->path));
}

/* `stamp` has the digits YYYYMMDDhhmmss, and perhaps three more. */
static int64_t seconds_of_stamp(int64_t stamp)
{
	const int64_t least_with_milliseconds = 10000000000000000;
	if (stamp >= least_with_milliseconds)
		stamp /= 1000;

	struct tm time = { 0 };
	int *const fields[] = { &time.tm_sec, &time.tm_min, &time.tm_hour, &time.tm_mday, &time.tm_mon };
	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		*fields[i] = (int)(stamp % 100);
		stamp /= 100;
	}

	time.tm_mon--;
	time.tm_year = (int)stamp - 1900;
	return timegm(&time);
}

/* Several workers write the slices of one export, so a later one may be stamped a little before the first. */
static bool is_of_earlier_export(const struct data_file *file, const struct data_file *first_slice)
{
	enum { MOST_LEAD_SECONDS = 60 };

	if (file->exported_at == NONE || first_slice->exported_at == NONE)
		return file->exported_at < first_slice->exported_at;

	return seconds_of_stamp(first_slice->exported_at) - seconds_of_stamp(file->exported_at) > MOST_LEAD_SECONDS;
}

/* Of each part, keeps one file for each slice, unless it is of an earlier export than the first slice. The files are
 * sorted. */
static void keep_newest(struct capture *capture)
{
	const struct data_file *first_slice = NULL;
	const struct data_file *last_kept = NULL;

	EACH(file, capture->files) {
		if (file->superseded || !may_be_repeated(file))
			continue;

		if (!first_slice || compare_parts(first_slice, file) != 0) {
			first_slice = file;
			last_kept = file;
			continue;
		}

		bool repeats_slice = slice_number(file) == slice_number(last_kept);
		if (repeats_slice || is_of_earlier_export(file, first_slice))
			supersede(capture, file, last_kept);
		else
			last_kept = file;
	}
}

/* The 17 digits that end the name of one of msopprof's tables, or NULL. */
static const char *launch_stamp(const char *path)
{
	enum { STAMP_DIGITS = 17 };

	const char *underscore = strrchr(path_name(path), '_');
	return underscore && strspn(underscore + 1, "0123456789") == STAMP_DIGITS ? underscore + 1 : NULL;
}

/* Whether the two paths differ only in their stamps. */
static bool is_other_launch(const char *path, const char *other)
{
	const char *stamp = launch_stamp(path);
	return stamp && launch_stamp(other) && strncmp(path, other, (size_t)(stamp - path)) == 0;
}

/*
 * Tables that differ only in their stamps are of separate launches, which `iteration` numbers from 1. A file without a
 * stamp was overwritten each time, and is of the last. The files are sorted.
 */
static void number_launches(struct capture *capture)
{
	int64_t launches = 0;
	EACH(file, capture->files) {
		if (data_file_format(file)->family != FAMILY_KERNEL)
			continue;

		bool follows = file > capture->files.items && is_other_launch(file->path, file[-1].path);
		file->iteration = follows ? file[-1].iteration + 1 : 1;
		launches = MAX(launches, file->iteration);
	}

	EACH(file, capture->files) {
		if (data_file_format(file)->family != FAMILY_KERNEL)
			continue;

		if (launches == 1)
			file->iteration = NONE;
		else if (!launch_stamp(file->path))
			file->iteration = launches;
	}
}

void choose_files(struct capture *capture)
{
	keep_best_placed(capture);
	VECTOR_SORT(capture->files, by_part_and_age);
	keep_newest(capture);
	number_launches(capture);
}
