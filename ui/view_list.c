/* The list of views, by group. */
#include "ui/actions.h"

static void open_chosen_view(struct explorer *explorer, const struct menu *menu)
{
	const char *name = menu->items.items[menu->cursor].label;
	struct scope scope = explorer_scope(explorer, PANE_COUNT);
	struct query query = { .view = view_named(name), .scope = scope, .base = scope };

	explorer_pop_all(explorer);
	explorer_push(explorer, sheet_new(&query, NULL));
}

/* A view that this input cannot answer has the reason in place of its help. */
static struct menu_item item_of_view(const struct explorer *explorer, const struct view *view)
{
	const struct dataset *dataset = explorer->context.dataset;
	struct menu_item item = {
		.label = view->name, .title = view->title, .help = _(view->help), .group = _(view_group(view))
	};
	struct scope scope = explorer_scope(explorer, PANE_COUNT);
	enum record_kind lack = dataset ? view_lack(view, &dataset->survey, &scope) : RECORDS_NONE;

	if (lack != RECORDS_NONE) {
		item.obstacle = records_lack(lack);
		item.way_out = records_remedy(lack, survey_is_on_gpus(&dataset->survey));
	} else if (view->needs_two_sides && !explorer->context.base) {
		item.obstacle = _("nothing to compare with");
		item.way_out = _("Press x on two runs, ranks or steps, or run npuscope diff BASE NEW.");
	}
	return item;
}

static bool group_is_of_use(const struct explorer *explorer, const char *group)
{
	for (size_t i = 0; i < view_count; i++)
		if (view_group(views[i]) == group && !item_of_view(explorer, views[i]).obstacle)
			return true;

	return false;
}

static void add_groups(struct explorer *explorer, bool of_use)
{
	for (size_t i = 0; i < view_count; i++)
		if (!views[i]->shows_one_file && group_is_of_use(explorer, view_group(views[i])) == of_use)
			VECTOR_PUSH(explorer->menu.items, item_of_view(explorer, views[i]));
}

void list_views(struct explorer *explorer, int amount)
{
	(void)amount;
	explorer->menu = (struct menu){
		.title = _("Views"),
		.hint = _("Type to filter the list. Enter opens the view; Esc closes the list."),
		.filtering = true,
		.accept = open_chosen_view,
	};

	add_groups(explorer, true);
	add_groups(explorer, false);
}
