/* The list of views, and what can be told from a view's declaration. */
#include "base/text.h"
#include "model/sources.h"
#include "view/view.h"

const struct view *const views[] = {
#define VIEW_GROUP(title)
#define VIEW(name) &(name),
#include "view/views.def"
#undef VIEW
#undef VIEW_GROUP
};

/* Each entry has one of the two. */
static const struct {
	const char *group;
	const struct view *view;
} grouped_views[] = {
#define VIEW_GROUP(title) { .group = (title) },
#define VIEW(name) { .view = &(name) },
#include "view/views.def" /* NOLINT(readability-duplicate-include) */
#undef VIEW
#undef VIEW_GROUP
};

const size_t view_count = COUNT_OF(views);

const char *view_group(const struct view *view)
{
	const char *group = NULL;
	for (size_t i = 0; i < COUNT_OF(grouped_views) && grouped_views[i].view != view; i++)
		if (grouped_views[i].group)
			group = grouped_views[i].group;

	return group;
}

const struct view *view_named(const char *name)
{
	for (size_t i = 0; i < view_count; i++)
		if (text_equal(views[i]->name, name))
			return views[i];
	return NULL;
}

void add_view_names(struct buffer *out)
{
	for (size_t i = 0; i < view_count; i++)
		buffer_format(out, " %s", views[i]->name);
}

const struct column *view_key(const struct view *view, const char *id)
{
	for (size_t i = 0; i < view->key_count; i++)
		if (text_equal(view->keys[i].id, id))
			return &view->keys[i];
	return NULL;
}

struct subject view_subject(const struct view *view, const char *item, struct text_pool *pool)
{
	if (!item)
		return (struct subject){ .kind = SUBJECT_NONE };
	if (!view->parse_subject)
		return unrecognised_subject(item, pool);
	return view->parse_subject(item, pool);
}

static bool scope_may_have(const struct survey *survey, const struct scope *scope, enum record_kind kind)
{
	bool digest_may_have = record_kind_info(kind)->family == FAMILY_JOB;
	EACH(capture, survey->captures)
		if (scope_has_capture(scope, *capture) &&
		    (source_size(*capture, kind) || ((*capture)->digest && digest_may_have)))
			return true;
	return false;
}

enum record_kind view_lack(const struct view *view, const struct survey *survey, const struct scope *scope)
{
	bool has_one_need = view->needs != RECORDS_NONE && !view->answers_from_other_records;
	if (has_one_need && !scope_may_have(survey, scope, view->needs))
		return view->needs;

	for (size_t i = 0; i < COUNT_OF(view->useful_records) && view->useful_records[i] != RECORDS_NONE; i++)
		if (scope_may_have(survey, scope, view->useful_records[i]))
			return RECORDS_NONE;
	return view->useful_records[0];
}
