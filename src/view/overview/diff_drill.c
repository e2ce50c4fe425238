/* Where a row of a comparison leads. */
#include "base/text.h"
#include "view/drill.h"
#include "view/overview/diff.h"
#include "view/overview/diff_sections.h"

static bool has_section(const struct table *table, const char *name)
{
	for (size_t row = 0; row < table->row_count; row++)
		if (text_equal(diff_section_at(table, row), name))
			return true;

	return false;
}

/* The section that looks into a part of the step, or NULL. */
static const char *section_below_step(const char *part)
{
	static const struct {
		const char *part, *section;
	} below[] = {
		{ .part = "computing", .section = "operator" }, { .part = "communication", .section = "collective" },
		{ .part = "free", .section = "gap-cause" },	{ .part = "duration", .section = "core" },
		{ .part = "elapsed", .section = "function" },
	};

	for (size_t i = 0; i < COUNT_OF(below); i++)
		if (text_equal(below[i].part, part))
			return below[i].section;

	return NULL;
}

/* Narrows both sides to the change's keys, under either name if it was renamed. */
static void narrow_sides(struct drill *drill, const struct change *change, const char *keys)
{
	const struct measure *latest = change->kind == CHANGE_REMOVED ? &change->base : &change->new;
	const char *item;

	for (size_t i = 0, length; i < KEY_PART_LIMIT && (length = next_item(&keys, &item)); i++) {
		struct condition filter = {
			.column = intern_bytes(drill->pool, item, length),
			.relation = RELATION_EQUAL,
			.value = latest->parts[i],
		};
		if (change->kind == CHANGE_RENAMED && change->base.parts[i] != filter.value) {
			filter.relation = RELATION_AMONG;
			filter.value = intern_format(drill->pool, "%s|%s", change->base.parts[i], filter.value);
		}
		conditions_add(&drill->next.side_filters, filter);
	}
}

static void drill_to_section(struct drill *drill, const char *name)
{
	const struct query *from = drill->from;
	drill->next.view = &diff_view;
	drill->next.subject = subject_named(name);
	drill->next.base = from->base;
	drill->next.within = from->within;
	drill->next.side_filters = from->side_filters;
	drill->next.unfolded = true;
}

bool open_diff_row(struct drill *drill)
{
	const struct change *change = &comparison_of(drill->table)->changes.items[drill->row];
	const char *name = diff_section_at(drill->table, drill->row);
	const struct diff_section *section = diff_section_named(name);
	drill->label = intern(drill->pool, table_text_at(drill->table, drill->row, "key"));

	if (text_equal(name, DIFF_STEP_SECTION)) {
		drill_to_section(drill, section_below_step(change->key));
		return has_section(drill->table, drill->next.subject.name);
	}

	if (text_equal(name, "rank") && change->kind != CHANGE_REMOVED) {
		drill->next.view = &kernels_view;
		drill->next.filters = drill->from->side_filters;
		drill->next.scope.ranks = *change->key ? change->key : NULL;
		return true;
	}

	if (!section || !section->below)
		return false;

	/* On board, a pipe has no instructions, and without shapes an operator has only its ranks. */
	const char *below = section->below;
	if (text_equal(name, "pipe") && !has_section(drill->table, "instruction"))
		below = "core-pipe";
	if (text_equal(name, "operator") && !(change->base.shapes || change->new.shapes))
		below = "rank";

	drill_to_section(drill, below);
	bool by_name = section->keys_without_types && !change->type;
	narrow_sides(drill, change, by_name ? section->keys_without_types : section->keys);
	return true;
}
