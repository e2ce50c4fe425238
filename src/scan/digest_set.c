#include "scan/digest_set.h"

#include <math.h>

#include "base/dictionary.h"
#include "base/path.h"
#include "base/sort.h"
#include "scan/digest_file.h"

struct run {
	const char *const *paths;
	struct text_pool *pool;
	struct digest_list *lists;
};

static void read_one(void *context, size_t index)
{
	struct run *run = context;
	digest_read_captures(&run->lists[index], run->paths[index], run->pool);
}

/* Hosts may share a disk, or have different captures at one path, so neither tells which are the same. */
static bool is_new(struct dictionary *known, const struct capture *capture)
{
	const struct settings *settings = &capture->settings;
	struct buffer key = { 0 };
	buffer_format(&key, "%" PRId64 " %" PRId64 " %" PRId64, settings->rank, settings->device, settings->stopped_at);
	EACH(file, capture->files)
		if (settings->stopped_at == NONE)
			buffer_format(&key, "/%s %" PRId64 " %" PRId64, path_name(file->path), file->bytes,
				      file->changed_at);
	if (!capture->files.count)
		buffer_add(&key, path_name(capture->origin ? capture->origin : capture->path));
	bool added = dictionary_add_new(known, key.bytes, key.length);
	buffer_free(&key);
	return added;
}

/* The ranks of one run have one schedule, and stop together. */
static bool of_other_runs(const struct settings *a, const struct settings *b)
{
	const double hour = 3600e9;
	return (a->first_step != NONE && b->first_step != NONE && a->first_step != b->first_step) ||
	       (a->stopped_at != NONE && b->stopped_at != NONE &&
		fabs((double)a->stopped_at - (double)b->stopped_at) > hour);
}

/* Returns how many were there already. */
static size_t add_new(struct survey *survey, struct dictionary *known, struct digest_list *list)
{
	size_t repeats = 0;
	EACH(capture, list->captures) {
		(*capture)->name = path_below((*capture)->path, survey->root);
		if (is_new(known, *capture)) {
			VECTOR_PUSH(survey->captures, *capture);
			continue;
		}
		repeats++;
		capture_free(*capture);
	}
	free(list->captures.items);
	return repeats;
}

void survey_add_digests(struct survey *survey, const char *const *paths, size_t count, struct text_pool *pool,
			unsigned threads)
{
	if (!count)
		return;
	struct run run = { paths, pool, allocate(count, sizeof(*run.lists)) };
	struct keyed *order = allocate(count, sizeof(*order));
	struct dictionary known = { 0 };
	parallel_for(threads, count, read_one, &run);
	for (size_t i = 0; i < count; i++)
		order[i] = (struct keyed){
			run.lists[i].captures.count ? -digest_made_at(run.lists[i].captures.items[0]) : 0, i
		};
	sort_keyed(order, count);
	EACH(capture, survey->captures)
		is_new(&known, *capture);
	const struct digest_list *newest = &run.lists[order[0].index];
	for (size_t i = 0; newest->captures.count && i < count; i++)
		if (run.lists[i].captures.count &&
		    of_other_runs(&newest->captures.items[0]->settings, &run.lists[i].captures.items[0]->settings))
			notes_add(
				&run.lists[i].notes, SEVERITY_WARNING, paths[i],
				_("seems to be of another run than %s, by its steps or time, and is analysed with it"),
				path_name(paths[order[0].index]));
	for (size_t i = 0; i < count; i++) {
		size_t repeats = add_new(survey, &known, &run.lists[order[i].index]);
		if (repeats)
			notes_add(&run.lists[order[i].index].notes, SEVERITY_INFO, paths[order[i].index],
				  _("captures that the input has already, and that count once: %zu"), repeats);
	}
	for (size_t i = 0; i < count; i++) {
		notes_append(&survey->notes, &run.lists[i].notes);
		notes_free(&run.lists[i].notes);
	}
	dictionary_free(&known);
	free(order);
	free(run.lists);
}
