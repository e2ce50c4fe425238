#include "digest/read/set.h"

#include <math.h>

#include "base/dictionary.h"
#include "base/path.h"
#include "base/sort.h"
#include "digest/read/captures.h"

/* Captures that stopped more than an hour apart are taken to be of different runs. */
#define SAME_RUN_NS 3600e9

struct digest_set {
	const char *const *paths;
	struct digest_list *lists; /* one for each path */
	size_t count;
	struct text_pool *pool;
};

static void read_digest(void *context, size_t index)
{
	struct digest_set *set = context;
	digest_read_captures(&set->lists[index], set->paths[index], set->pool);
}

/* Returns NULL if the digest has none. */
static const struct capture *first_capture(const struct digest_list *list)
{
	return list->captures.count ? list->captures.items[0] : NULL;
}

/* The caller frees the order. */
static struct keyed *newest_first(const struct digest_set *set)
{
	struct keyed *order = allocate(set->count, sizeof(*order));
	for (size_t i = 0; i < set->count; i++) {
		const struct capture *capture = first_capture(&set->lists[i]);
		order[i] = (struct keyed){ .key = capture ? -digest_made_at(capture) : 0, .index = i };
	}

	sort_keyed(order, set->count);
	return order;
}

/* The ranks of one run have one schedule, and stop together. */
static bool of_different_runs(const struct settings *a, const struct settings *b)
{
	if (a->first_step != NONE && b->first_step != NONE && a->first_step != b->first_step)
		return true;
	if (a->stopped_at == NONE || b->stopped_at == NONE)
		return false;

	return fabs((double)a->stopped_at - (double)b->stopped_at) > SAME_RUN_NS;
}

static void note_other_runs(struct digest_set *set, size_t newest)
{
	const struct capture *reference = first_capture(&set->lists[newest]);
	if (!reference)
		return;

	for (size_t i = 0; i < set->count; i++) {
		const struct capture *capture = first_capture(&set->lists[i]);
		if (capture && of_different_runs(&reference->settings, &capture->settings))
			notes_add(
				&set->lists[i].notes, SEVERITY_WARNING, set->paths[i],
				_("seems to be of another run than %s, by its steps or time, and is analysed with it"),
				path_name(set->paths[newest]));
	}
}

/*
 * Adds the capture's identity to those that are known, and returns whether it is new.
 * Hosts may share a disk, or have different captures at one path, so neither host nor path tells which are the same.
 */
static bool add_identity(struct dictionary *known, const struct capture *capture)
{
	const struct settings *settings = &capture->settings;
	struct buffer key = { 0 };
	buffer_format(&key, "%" PRId64 " %" PRId64 " %" PRId64, settings->rank, settings->device, settings->stopped_at);

	if (settings->stopped_at == NONE)
		EACH(file, capture->files)
			buffer_format(&key, "/%s %" PRId64 " %" PRId64, path_name(file->path), file->bytes,
				      file->changed_at);
	if (!capture->files.count)
		buffer_add(&key, path_name(capture->origin ? capture->origin : capture->path));

	bool added = dictionary_add_new(known, key.bytes, key.length);
	buffer_free(&key);
	return added;
}

/* Hands the list's new captures to the survey, and frees the others. */
static void move_captures(struct survey *survey, struct dictionary *known, struct digest_list *list, const char *path)
{
	size_t repeats = 0;
	EACH(each, list->captures) {
		struct capture *capture = *each;
		capture->name = path_below(capture->path, survey->root);
		if (add_identity(known, capture)) {
			VECTOR_PUSH(survey->captures, capture);
		} else {
			repeats++;
			capture_free(capture);
		}
	}
	free(list->captures.items);

	if (repeats)
		notes_add(&list->notes, SEVERITY_INFO, path,
			  _("captures that the input has already, and that count once: %zu"), repeats);
}

void survey_add_digests(struct survey *survey, const char *const *paths, size_t count, struct text_pool *pool,
			unsigned threads)
{
	if (!count)
		return;

	struct digest_list *lists = allocate(count, sizeof(*lists));
	struct digest_set set = { .paths = paths, .lists = lists, .count = count, .pool = pool };
	parallel_for(threads, count, read_digest, &set);

	struct keyed *order = newest_first(&set);
	note_other_runs(&set, order[0].index);

	struct dictionary known = { 0 };
	EACH(capture, survey->captures)
		add_identity(&known, *capture);
	for (size_t i = 0; i < count; i++)
		move_captures(survey, &known, &lists[order[i].index], paths[order[i].index]);
	dictionary_free(&known);
	free(order);

	for (size_t i = 0; i < count; i++) {
		notes_append(&survey->notes, &lists[i].notes);
		notes_free(&lists[i].notes);
	}
	free(lists);
}
