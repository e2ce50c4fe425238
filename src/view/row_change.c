#include "view/row_change.h"

#include <inttypes.h>

#include "analysis/replay/path.h"
#include "base/text.h"

static void add_condition(struct buffer *out, const char *key, const char *sign, const char *value)
{
	buffer_separate(out, "+");
	buffer_format(out, "%s%s%s", key, sign, value);
}

/* Frees the buffer. With no conditions, the change is of every compute kernel. */
static struct row_change change_of_conditions(struct buffer *conditions, struct text_pool *pool)
{
	struct row_change change = { .subject =
					     intern(pool, conditions->length ? conditions->bytes : "class=compute") };
	buffer_free(conditions);
	return change;
}

struct row_change change_of_calls(struct drill *drill)
{
	drill->from->view->filter_to_row_calls(drill);

	/* A change to kernels never touches communication, so the class would only make it longer. */
	struct buffer conditions = { 0 };
	for (size_t i = 0; i < drill->next.filters.count; i++) {
		const struct condition *filter = &drill->next.filters.items[i];
		if (!text_equal(filter->column, "class") || !text_equal(filter->value, "compute"))
			add_condition(&conditions, filter->column, relation_sign(filter->relation), filter->value);
	}

	return change_of_conditions(&conditions, drill->pool);
}

/* The row's value for a key, else the one that its query is filtered to, else NULL. */
static const char *value_of(const struct drill *drill, const char *id)
{
	const char *text = table_text_at(drill->table, drill->row, id);
	int64_t number = table_integer_at(drill->table, drill->row, id);
	if (text)
		return text;
	if (number != NONE)
		return intern_format(drill->pool, "%" PRId64, number);

	const struct conditions *filters = &drill->from->filters;
	for (size_t i = 0; i < filters->count; i++) {
		const struct condition *filter = &filters->items[i];
		if (text_equal(filter->column, id) && filter->relation == RELATION_EQUAL && *filter->value)
			return filter->value;
	}
	return NULL;
}

/* The value with a prefix, interned; or NULL if the row has none. */
static const char *prefixed_value(const struct drill *drill, const char *prefix, const char *id)
{
	const char *value = value_of(drill, id);
	return value ? intern_format(drill->pool, "%s%s", prefix, value) : NULL;
}

struct row_change change_of_rank(struct drill *drill)
{
	const char *on_time = prefixed_value(drill, "on-time:", "rank");
	if (table_integer_at(drill->table, drill->row, "captured") == 0)
		return (struct row_change){ .complete = on_time };

	return (struct row_change){ .subject = prefixed_value(drill, "rank=", "rank"), .complete = on_time };
}

struct row_change change_of_collective(struct drill *drill)
{
	return (struct row_change){ .subject = prefixed_value(drill, "op=", "op") };
}

struct row_change change_of_finding(struct drill *drill)
{
	return (struct row_change){ .subject = prefixed_value(drill, "fix:", "id") };
}

/* Changes that were asked for are in force already. */
struct row_change change_as_listed(struct drill *drill)
{
	return (struct row_change){ .complete =
					    drill->from->changes.count ? NULL : prefixed_value(drill, "", "change") };
}

static struct row_change change_of_path_kernels(struct drill *drill)
{
	static const char *const keys[] = {
		"type",	  "name",     "shapes", "rank",	 "pass",  "part",
		"module", "operator", "code",	"stage", "layer", "micro_batch",
	};

	struct buffer conditions = { 0 };
	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		const char *value = value_of(drill, keys[i]);
		bool repeats_type = text_equal(keys[i], "name") && value_of(drill, "type");
		if (value && !repeats_type)
			add_condition(&conditions, keys[i], "=", value);
	}

	return change_of_conditions(&conditions, drill->pool);
}

struct row_change change_of_path_row(struct drill *drill, const char *cause)
{
	if (!cause)
		return change_of_rank(drill);

	const char *collective = prefixed_value(drill, "op=", "type");
	const char *on_time = prefixed_value(drill, "on-time:", "rank");

	if (text_equal(cause, path_cause_name(PATH_COMPUTE)))
		return change_of_path_kernels(drill);
	if (text_equal(cause, path_cause_name(PATH_TRANSFER)))
		return (struct row_change){ .subject = collective ? collective : "network" };
	if (text_equal(cause, path_cause_name(PATH_HOST)))
		return (struct row_change){ .subject = "host" };
	if (text_equal(cause, path_cause_name(PATH_LATE_RANK)))
		return (struct row_change){ .complete = on_time ? on_time : "on-time:all" };

	return (struct row_change){ 0 };
}
