/* The list of views, and what can be told from a view's declaration. */
#include "base/text.h"
#include "model/sources.h"
#include "view/view.h"

const struct view *const views[] = {
#define VIEW(name) &(name),
#include "view/views.def"
#undef VIEW
};

const size_t view_count = COUNT_OF(views);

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

bool view_may_answer(const struct view *view, const struct survey *survey)
{
	if (view->needs == RECORDS_NONE || view->answers_from_other_records)
		return true;

	bool digest_may_answer = record_kind_info(view->needs)->family == FAMILY_JOB;
	EACH(capture, survey->captures)
		if (source_size(*capture, view->needs) || ((*capture)->digest && digest_may_answer))
			return true;
	return false;
}
