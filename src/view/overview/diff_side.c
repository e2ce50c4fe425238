#include "view/overview/diff_side.h"

#include <math.h>

#include "base/path.h"
#include "base/text.h"
#include "view/query.h"

/* The figures of separate launches are never added up, so a kernel's sections are of its longest. */
static void summarise(struct side *side, struct selection *selection)
{
	side->summary = summarise_side(selection, &side->context.chip);
	if (!side->summary.longest_launch)
		return;

	notes_add(&side->table->notes, SEVERITY_INFO, NULL,
		  _("%s has several launches, of which the longest is compared: %s"), side->name,
		  side->summary.longest_launch);
	side->scope.run = side->summary.longest_launch;
}

bool side_open(struct side *side)
{
	struct selection selection = {
		.dataset = side->context.dataset,
		.scope = &side->scope,
		.job = side->job,
		.table = table_new(SHAPE_ROWS),
	};

	bool opened = selection_open(&selection);
	if (opened)
		summarise(side, &selection);
	else
		table_fail(side->table, selection.table->outcome, _("%s: %s"), side->name, selection.table->problem);

	notes_append_warnings(&side->table->notes, &selection.table->notes);
	table_release(selection.table);
	selection_close(&selection);
	return opened;
}

void side_close(struct side *side)
{
	side_summary_free(&side->summary);
}

/* The row's values in the key columns, joined by spaces and interned. */
static const char *key_at(const struct table *table, size_t row, const char *columns, struct text_pool *pool)
{
	struct buffer key = { 0 };
	const char *item;

	for (size_t length; (length = next_item(&columns, &item));) {
		const char *id = intern_bytes(pool, item, length);
		const char *text = table_text_at(table, row, id);
		int64_t number = table_integer_at(table, row, id);
		if (number != NONE)
			text = intern_format(pool, "%" PRId64, number);
		if (!text)
			continue;

		/* A source line goes by its file's name, since two builds seldom lie in one directory. */
		buffer_separate(&key, " ");
		buffer_add(&key, text_equal(id, "code") ? path_name(text) : text);
	}

	const char *interned = intern(pool, buffer_text(&key));
	buffer_free(&key);
	return interned;
}

/* The value in a column of integers, or NAN. */
static double number_at(const struct table *table, size_t row, const char *id)
{
	int64_t number = id ? table_integer_at(table, row, id) : NONE;
	return number == NONE ? NAN : (double)number;
}

static struct result ask_view(const struct side *side, const struct diff_section *section, const char *keys)
{
	const struct view *view = section->view;

	/* That a digest lacks modules is not worth a warning in every comparison. */
	struct notes *notes = section->of_model || section->optional ? NULL : &side->table->notes;
	struct query query = {
		.view = view,
		.scope = side->scope,
		.filters = side->filters,
		.group_by = view->keys ? keys : NULL,
	};
	for (size_t i = 0; i < COUNT_OF(section->only) && section->only[i].column; i++)
		conditions_add(&query.filters, section->only[i]);

	struct result result = query_run(&query, &side->context, side->job);

	if (notes)
		notes_append_warnings(notes, &result.table->notes);
	return result;
}

static void measure_deviations(const struct side *side, const struct diff_section *section, struct measures *measures)
{
	struct text_pool *pool = side->context.dataset->pool;
	struct result result = ask_view(side, section, intern_format(pool, "%s,step", section->keys));
	VECTOR(struct step_total) totals = { 0 };

	for (size_t i = 0; i < result.rows.count; i++) {
		size_t row = result.rows.items[i];
		int64_t step = table_integer_at(result.table, row, "step");
		if (step == NONE)
			continue;

		struct step_total total = {
			.key = key_at(result.table, row, section->keys, pool),
			.step = step,
			.time = number_at(result.table, row, "total_us"),
		};
		VECTOR_PUSH(totals, total);
	}

	measures_set_deviations(measures, totals.items, totals.count);
	free(totals.items);
	result_free(&result);
}

static double real_at(const struct table *table, size_t row, const char *id)
{
	return id ? table_real_at(table, row, id) : NAN;
}

/* Sets the measure's parts to the row's values in those columns, as a filter would spell them. */
static void take_parts(struct measure *measure, const struct table *table, size_t row, const char *columns,
		       struct text_pool *pool)
{
	const char *item;
	size_t count = 0;

	for (size_t length; count < KEY_PART_LIMIT && (length = next_item(&columns, &item));) {
		size_t column = table_column(table, intern_bytes(pool, item, length));
		struct buffer value = { 0 };
		add_cell_exact(&value, table->columns.items[column].unit, table_cell(table, row, column));

		measure->parts[count++] = intern(pool, buffer_text(&value));
		buffer_free(&value);
	}
}

static const char *all_keys(const struct diff_section *section, struct text_pool *pool)
{
	return section->further_keys ? intern_format(pool, "%s,%s", section->keys, section->further_keys) :
				       section->keys;
}

static struct key_figures figures_at(const struct table *table, size_t row, const struct diff_section *section,
				     struct text_pool *pool)
{
	struct measure measure = unknown_measure(key_at(table, row, section->keys, pool));
	take_parts(&measure, table, row, all_keys(section, pool), pool);
	if (section->view->filters_calls && starts_with(section->keys, "type")) {
		measure.type = intern(pool, table_text_at(table, row, "type"));
		measure.shapes = intern(pool, table_text_at(table, row, "shapes"));
	}

	measure.time = number_at(table, row, section->time_column);
	measure.share_pct = real_at(table, row, section->share_column);
	measure.value = real_at(table, row, section->value_column);
	if (isnan(measure.value))
		measure.value = real_at(table, row, section->second_value_column);
	measure.unit =
		section->unit_column ? intern(pool, table_text_at(table, row, section->unit_column)) : section->unit;

	return (struct key_figures){
		.measure = measure,
		.summed = section->summed,
		.total = number_at(table, row, "total_us"),
		.calls = number_at(table, row, "calls"),
	};
}

/* A sum over the whole capture can be spread only over all of its steps. */
static bool can_spread_sums(const struct side *side)
{
	return !isnan(side->summary.step_count) && !side->scope.steps && !side->scope.phase;
}

bool side_measure(const struct side *side, const struct diff_section *section, struct measures *measures)
{
	struct text_pool *pool = side->context.dataset->pool;
	struct result result = ask_view(side, section, all_keys(section, pool));
	if (result_outcome(&result) != OUTCOME_DONE || (section->summed && !can_spread_sums(side))) {
		result_free(&result);
		return false;
	}

	for (size_t i = 0; i < result.rows.count; i++) {
		struct key_figures figures = figures_at(result.table, result.rows.items[i], section, pool);
		if (section->lists_untimed)
			measures_add(measures, figures.measure);
		else if (!section->of_model || *figures.measure.key)
			measures_add_figures(measures, &side->summary, &figures);
	}
	result_free(&result);

	if (section->groups_by_step && side->summary.has_marked_steps)
		measure_deviations(side, section, measures);
	return true;
}
