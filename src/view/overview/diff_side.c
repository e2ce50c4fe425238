#include "view/overview/diff_side.h"

#include <math.h>

#include "base/path.h"
#include "base/text.h"
#include "view/query.h"
#include "wording/cores.h"

static void summarise(struct side *side, struct selection *selection)
{
	side->summary = summarise_side(selection);
	if (side->summary.family != FAMILY_KERNEL)
		return;

	struct selection fork = selection_fork(selection);
	const struct cores *cores = explained_cores(&fork);
	if (cores)
		summarise_kernel(&side->summary, cores);

	analysis_release(cores);
	selection_join(selection, &fork);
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
	measures_free(&side->summary.step_parts);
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
	int64_t number = table_integer_at(table, row, id);
	return number == NONE ? NAN : (double)number;
}

static struct result ask_view(const struct side *side, const struct diff_section *section, const char *keys)
{
	const struct view *view = section->view;

	/* That a digest lacks modules is not worth a warning in every comparison. */
	struct notes *notes = section->of_model ? NULL : &side->table->notes;
	struct query query = { .view = view, .scope = side->scope, .group_by = view->keys ? keys : NULL };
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

	for (size_t row = 0; row < result.rows.count; row++) {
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

static struct key_figures figures_at(const struct table *table, size_t row, const struct diff_section *section,
				     struct text_pool *pool)
{
	struct key_figures figures = {
		.key = key_at(table, row, section->keys, pool),
		.type = intern(pool, table_text_at(table, row, "type")),
		.time = NAN,
		.summed = section->summed,
		.total = number_at(table, row, "total_us"),
		.calls = number_at(table, row, "calls"),
		.sample_pct = NAN,
	};

	if (section->time_column)
		figures.time = number_at(table, row, section->time_column);
	else
		figures.sample_pct = table_real_at(table, row, "self_pct");

	return figures;
}

/* A sum over the whole capture can be spread only over all of its steps. */
static bool can_spread_sums(const struct side *side)
{
	return !isnan(side->summary.step_count) && !side->scope.steps && !side->scope.phase;
}

bool side_measure(const struct side *side, const struct diff_section *section, struct measures *measures)
{
	struct result result = ask_view(side, section, section->keys);
	if (result_outcome(&result) != OUTCOME_DONE || (section->summed && !can_spread_sums(side))) {
		result_free(&result);
		return false;
	}

	for (size_t row = 0; row < result.rows.count; row++) {
		struct key_figures figures = figures_at(result.table, row, section, side->context.dataset->pool);
		if (!section->of_model || *figures.key)
			measures_add_figures(measures, &side->summary, &figures);
	}
	result_free(&result);

	if (section->groups_by_step && side->summary.has_marked_steps)
		measure_deviations(side, section, measures);
	return true;
}
