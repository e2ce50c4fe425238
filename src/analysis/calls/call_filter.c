#include "analysis/calls/call_filter.h"

#include <string.h>

#include "analysis/calls/call_keys.h"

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
		filter->tests[filter->count].key = key;
		if (!test_prepare(&filter->tests[filter->count++].test, condition, call_key_columns[key].unit)) {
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

/* Those on the keys from `first` up to `end`. */
static bool passes(const struct call_filter *filter, const struct call_source *source, const struct kernel *kernel,
		   enum call_key first, enum call_key end)
{
	for (size_t i = 0; i < filter->count; i++) {
		enum call_key key = filter->tests[i].key;
		if (key >= first && key < end &&
		    !test_holds(&filter->tests[i].test, call_key_value(source, kernel, key)))
			return false;
	}
	return true;
}

void call_filter_choose_captures(const struct call_filter *filter, struct selection *selection, bool side_by_side)
{
	size_t kept = 0;
	EACH(capture, selection->captures) {
		bool passing = true;
		for (size_t i = 0; i < filter->count; i++)
			passing &= filter->tests[i].key != KEY_CAPTURE ||
				   test_holds(&filter->tests[i].test, (union cell){ .text = (*capture)->name });
		if (passing)
			selection->captures.items[kept++] = *capture;
	}
	selection->captures.count = kept;
	if (!side_by_side)
		selection_keep_newest(selection, RECORDS_GROUPS);
}

bool call_filter_passes_signature(const struct call_filter *filter, const struct call_source *source,
				  const struct kernel *kernel)
{
	return passes(filter, source, kernel, 0, SIGNATURE_KEY_COUNT);
}

bool call_filter_passes_place(const struct call_filter *filter, const struct call_source *source,
			      const struct kernel *kernel)
{
	int64_t device = wide_id(kernel->device);
	if (filter->scope->window) {
		int64_t start =
			kernel->start == NONE ? NONE : kernel->start - records_origin(source->records, kernel->device);
		if (start == NONE || start < filter->window.start || start >= filter->window.end)
			return false;
	}
	return scope_has_device(filter->scope, capture_rank(source->capture, device), device) &&
	       scope_has_step(filter->scope, wide_id(kernel->step)) &&
	       (!filter->scope->phase || scope_has_phase(filter->scope, kernel_phase(source->records, kernel))) &&
	       passes(filter, source, kernel, KEY_RANK, KEY_STREAM);
}

bool call_filter_passes_rest(const struct call_filter *filter, const struct call_source *source,
			     const struct kernel *kernel)
{
	return passes(filter, source, kernel, KEY_STREAM, KEY_COUNT);
}
