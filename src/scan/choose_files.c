#include "scan/choose_files.h"

#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

bool is_output_directory(const char *name)
{
	return list_has("ASCEND_PROFILER_OUTPUT mindstudio_profiler_output summary timeline analyze", name);
}

/* Where a file lies, best first. */
enum place { PLACE_OUTPUT, PLACE_TOP, PLACE_NESTED_OUTPUT, PLACE_OLD_DEVICE, PLACE_OLD_OTHER, PLACE_ELSEWHERE };

static enum place place_of(const struct capture *capture, const struct data_file *file)
{
	char *directory = path_parent(path_below(file->path, capture->path));
	enum place place = PLACE_ELSEWHERE;
	if (list_has("ASCEND_PROFILER_OUTPUT mindstudio_profiler_output", directory))
		place = PLACE_OUTPUT;
	else if (strcmp(directory, ".") == 0)
		place = PLACE_TOP;
	else if (strcmp(path_name(directory), "mindstudio_profiler_output") == 0)
		place = PLACE_NESTED_OUTPUT;
	else if (is_output_directory(path_name(directory)))
		place = strstr(directory, "device_") ? PLACE_OLD_DEVICE : PLACE_OLD_OTHER;
	free(directory);
	return place;
}

/* Lower is better. A label marks a copy that someone made. */
static int standing(const struct capture *capture, const struct data_file *file)
{
	return (int)place_of(capture, file) + (*file->label ? PLACE_ELSEWHERE + 1 : 0);
}

static int compare_parts(const struct data_file *a, const struct data_file *b)
{
	int order = compare_integers(a->kind, b->kind);
	order = order ? order : compare_integers(a->device, b->device);
	order = order ? order : compare_integers(a->model, b->model);
	return order ? order : compare_integers(a->iteration, b->iteration);
}

/* An unsliced name is slice 0. Within a slice the newest comes first. */
static int by_part_and_age(const void *left, const void *right)
{
	const struct data_file *a = left, *b = right;
	int order = compare_parts(a, b);
	order = order ? order : compare_integers(MAX(a->slice, 0), MAX(b->slice, 0));
	order = order ? order : compare_integers(b->exported_at, a->exported_at);
	return order ? order : strverscmp(a->path, b->path);
}

static bool stands_alone(const struct data_file *file)
{
	return file_kind_family(file->kind) != FAMILY_JOB;
}

static void keep_newest(struct capture *capture)
{
	const struct data_file *first = NULL, *last = NULL;
	EACH(file, capture->files) {
		if (file->superseded || stands_alone(file))
			continue;
		if (!first || compare_parts(first, file) != 0) {
			first = file;
		} else if (MAX(file->slice, 0) == MAX(last->slice, 0) || file->exported_at < first->exported_at) {
			file->superseded = true;
			if (capture->kind == CAPTURE_FILES && file->kind == FILE_OP_SUMMARY)
				notes_add(&capture->notes, SEVERITY_WARNING, file->path,
					  _("taken as an older export of %s, and not read; if it is another run, move "
					    "it to a directory of its own"),
					  path_name(last->path));
			continue;
		}
		last = file;
	}
}

void choose_files(struct capture *capture)
{
	int best[FILE_KIND_COUNT];
	for (size_t kind = 0; kind < FILE_KIND_COUNT; kind++)
		best[kind] = INT32_MAX;
	EACH(file, capture->files) {
		int own = standing(capture, file);
		best[file->kind] = MIN(best[file->kind], own);
	}
	EACH(file, capture->files)
		file->superseded = !stands_alone(file) && standing(capture, file) > best[file->kind];
	VECTOR_SORT(capture->files, by_part_and_age);
	keep_newest(capture);
}
