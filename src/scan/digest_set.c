#include "scan/digest_set.h"

#include <limits.h>
#include <unistd.h>

#include "base/dictionary.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/text.h"
#include "scan/digest.h"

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

/* On shared storage every host sees the same capture. Only its time of stopping tells it from another at that path. */
static bool is_new(struct dictionary *known, const struct capture *capture, const char *origin)
{
	const struct settings *settings = &capture->settings;
	const char *path = strchr(origin, ':');
	char *key = format_text("%s\n%s\n%" PRId64 " %" PRId64, path && settings->stopped_at != NONE ? path : origin,
				capture->label, settings->rank, settings->stopped_at);
	bool added = dictionary_add_new(known, key, strlen(key));
	free(key);
	return added;
}

static void know_captures(struct dictionary *known, const struct survey *survey)
{
	char host[HOST_NAME_MAX + 1] = "";
	gethostname(host, HOST_NAME_MAX);
	EACH(capture, survey->captures) {
		char *real = realpath((*capture)->path, NULL), *origin = format_text("%s:%s", host, real ? real : "");
		is_new(known, *capture, origin);
		free(real);
		free(origin);
	}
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
	know_captures(&known, survey);
	for (size_t i = 0; i < count; i++) {
		struct digest_list *list = &run.lists[order[i].index];
		size_t repeats = 0;
		EACH(capture, list->captures) {
			(*capture)->name = path_below((*capture)->path, survey->root);
			if (is_new(&known, *capture, (*capture)->origin)) {
				VECTOR_PUSH(survey->captures, *capture);
				continue;
			}
			repeats++;
			capture_free(*capture);
		}
		if (repeats)
			notes_add(&list->notes, SEVERITY_INFO, paths[order[i].index],
				  _("captures that the input has already, and that count once: %zu"), repeats);
		free(list->captures.items);
	}
	for (size_t i = 0; i < count; i++) {
		notes_append(&survey->notes, &run.lists[i].notes);
		notes_free(&run.lists[i].notes);
	}
	dictionary_free(&known);
	free(order);
	free(run.lists);
}
