#include "scan/survey.h"

#include <string.h>

#include "base/dictionary.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "scan/closed_files.h"
#include "scan/find_captures.h"
#include "scan/runs.h"

/* What the threads that examine the captures share. */
struct examination {
	const struct survey *survey;
	struct text_pool *pool;
};

static const char *capture_name(const struct survey *survey, const struct capture *capture, struct text_pool *pool)
{
	bool at_root = text_equal(capture->path, survey->root);
	const char *below_root = path_below(capture->path, survey->root);

	if (*capture->label)
		return at_root ? capture->label : intern_format(pool, "%s/%s", below_root, capture->label);
	if (at_root && (survey->captures.count == 1 || *below_root == '.'))
		return survey->title;

	return below_root;
}

static void examine_and_name(void *context, size_t index)
{
	const struct examination *examination = context;
	struct capture *capture = examination->survey->captures.items[index];

	capture_examine(capture, examination->pool);
	capture->name = capture_name(examination->survey, capture, examination->pool);
}

/* Captures without a rank come last. */
static int compare_ranks(int64_t a, int64_t b)
{
	if (a == b)
		return 0;
	if (a == NONE)
		return 1;
	if (b == NONE)
		return -1;

	return compare_integers(a, b);
}

static int by_rank_and_name(const void *left, const void *right)
{
	const struct capture *a = *(const struct capture *const *)left;
	const struct capture *b = *(const struct capture *const *)right;

	int order = compare_ranks(a->settings.rank, b->settings.rank);
	if (!order)
		order = strverscmp(a->name, b->name);
	if (!order)
		order = strcmp(a->path, b->path);
	return order;
}

/* Sorts and numbers the captures, and makes their names unique. */
static void number_captures(struct survey *survey, struct text_pool *pool)
{
	VECTOR_SORT(survey->captures, by_rank_and_name);

	struct dictionary names = { 0 };
	for (size_t i = 0; i < survey->captures.count; i++) {
		struct capture *capture = survey->captures.items[i];
		capture->index = i;
		while (!dictionary_add_new(&names, capture->name, strlen(capture->name)))
			capture->name = intern_format(pool, "%s+", capture->name);
	}

	dictionary_free(&names);
}

static enum family survey_family(const struct survey *survey)
{
	if (!survey->captures.count)
		return FAMILY_JOB;

	enum family family = FAMILY_COUNT;
	EACH(capture, survey->captures)
		family = prevailing_family(family, (*capture)->family);

	return family;
}

void survey_scan(struct survey *survey, const struct survey_request *request, digest_reader *add_digests,
		 struct text_pool *pool, const struct job *job)
{
	*survey = (struct survey){ .title = "" };

	struct survey_inputs inputs = resolve_inputs(request, pool, &survey->notes);
	name_survey(survey, inputs, pool);
	digest_paths digests = find_captures(survey, inputs, request->encoding, pool, job);
	free(inputs.items);

	struct examination examination = { .survey = survey, .pool = pool };
	parallel_for(request->threads, survey->captures.count, examine_and_name, &examination);

	add_digests(survey, digests.items, digests.count, pool, request->threads);
	free(digests.items);

	number_captures(survey, pool);
	survey->family = survey_family(survey);
	find_runs(survey, pool);
	note_closed_files(survey);
}

void survey_free(struct survey *survey)
{
	EACH(capture, survey->captures)
		capture_free(*capture);

	free(survey->captures.items);
	notes_free(&survey->notes);
}

bool survey_is_on_gpus(const struct survey *survey)
{
	return captures_are_on_gpus((const struct capture *const *)survey->captures.items, survey->captures.count);
}
