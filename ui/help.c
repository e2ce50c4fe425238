/* The help sheet: the current view, its columns, and every key. */
#include "ui/keys.h"

static void add_heading(struct table *table, const char *heading)
{
	if (table->row_count)
		table_add_field(table, NULL, "", TONE_PLAIN);
	table_add_field(table, heading, "", TONE_HEADING);
}

static void add_columns(struct table *table, struct sheet *sheet)
{
	add_heading(table, N_("Its columns"));

	struct layout shown = sheet_columns(sheet);
	EACH(placed, shown.columns) {
		const struct column *column = &sheet->result.table->columns.items[placed->column];
		const char *title = *column->title ? column->title : N_("(bar)");
		const char *help = table_format(table, "%s [%s]", _(column->help), column->id);
		table_add_field(table, title, help, TONE_PLAIN);
	}
	layout_free(&shown);
}

/* A binding without an action is a heading. */
static void add_keys(struct table *table)
{
	for (size_t i = 0; i < binding_count; i++) {
		const struct binding *binding = &bindings[i];
		if (!binding->act) {
			add_heading(table, binding->help);
			continue;
		}

		struct buffer names = { 0 };
		add_key_names(&names, binding);
		table_add_field(table, names.bytes, _(binding->help), TONE_PLAIN);
		buffer_free(&names);
	}
}

void show_help(struct explorer *explorer, int amount)
{
	(void)amount;
	struct sheet *sheet = explorer_sheet(explorer);
	const char *label = _("Help");
	if (sheet->label == label)
		return;

	struct table *table = table_new_fields();
	if (!sheet->fixed) {
		add_heading(table, N_("This view"));
		table_add_field(table, sheet->query.view->name, _(sheet->query.view->help), TONE_PLAIN);
		if (sheet->drawn.columns.count)
			add_columns(table, sheet);
	}
	add_keys(table);

	explorer_push(explorer, sheet_of_table(table, label));
}
