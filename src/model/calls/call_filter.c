#include "model/calls/call_filter.h"

#include <string.h>

bool call_filter_prepare(struct call_filter *filter, const struct selection *selection,
			 const struct conditions *conditions)
{
	*filter = (struct call_filter){ .scope = selection->scope };
	parse_window(selection->scope->window, &filter->window);

	for (size_t i = 0; conditions && i < conditions->count; i++) {
		const struct condition *condition = &conditions->items[i];
		enum call_key key = call_key_named(condition->column, strlen(condition->column));
		if (key == KEY_COUNT)
			continue;

		struct key_test *added = &filter->tests[filter->count++];
		added->key = key;
		if (!test_prepare(&added->test, condition, call_key_columns[key].unit)) {
			table_fail(selection->table, OUTCOME_USAGE, _("\"%s\" is not a value of %s."), condition->value,
				   condition->column);
			return false;
		}
	}

	return true;
}

bool call_filter_tests(const struct call_filter *filter, enum call_key key)
{
	for (size_t i = 0; i < filter->count; i++)
		if (filter->tests[i].key == key)
			return true;

	return false;
}

static bool capture_passes(const struct call_filter *filter, const struct capture *capture)
{
	union cell name = { .text = capture->name };
	for (size_t i = 0; i < filter->count; i++)
		if (filter->tests[i].key == KEY_CAPTURE && !test_holds(&filter->tests[i].test, name))
			return false;

	return true;
}

void call_filter_choose_captures(const struct call_filter *filter, struct selection *selection, bool side_by_side)
{
	size_t kept = 0;
	EACH(capture, selection->captures)
		if (capture_passes(filter, *capture))
			selection->captures.items[kept++] = *capture;
	selection->captures.count = kept;

	if (!side_by_side)
		selection_keep_newest(selection, RECORDS_GROUPS);
}

static bool passes_keys(const struct call_filter *filter, const struct call_source *source, const struct kernel *call,
			enum key_origin origin)
{
	for (size_t i = 0; i < filter->count; i++) {
		const struct key_test *test = &filter->tests[i];
		if (call_key_origin(test->key) != origin)
			continue;
		if (!test_holds(&test->test, call_key_value(source, call, test->key)))
			return false;
	}

	return true;
}

bool call_filter_passes_signature(const struct call_filter *filter, const struct call_source *source,
				  const struct kernel *call)
{
	return passes_keys(filter, source, call, OF_SIGNATURE);
}

static bool starts_in_window(const struct call_filter *filter, const struct call_source *source,
			     const struct kernel *call)
{
	if (call->start == NONE)
		return false;

	int64_t start = call->start - records_origin(source->records, call->device);
	return start >= filter->window.start && start < filter->window.end;
}

bool call_filter_passes_place(const struct call_filter *filter, const struct call_source *source,
			      const struct kernel *call)
{
	const struct scope *scope = filter->scope;
	int64_t device = wide_id(call->device);

	if (scope->window && !starts_in_window(filter, source, call))
		return false;
	if (!scope_has_device(scope, capture_rank(source->capture, device), device))
		return false;
	if (!scope_has_step(scope, wide_id(call->step)))
		return false;
	if (scope->phase && !scope_has_phase(scope, kernel_phase(source->records, call)))
		return false;

	return passes_keys(filter, source, call, OF_PLACE);
}

bool call_filter_passes_rest(const struct call_filter *filter, const struct call_source *source,
			     const struct kernel *call)
{
	return passes_keys(filter, source, call, OF_CALL);
}
