#include "ui/keys.h"

static void add_heading(struct table *table, const char *heading)
{
	if (table->row_count)
		table_add_field(table, NULL, "", TONE_PLAIN);
	table_add_field(table, heading, "", TONE_HEADING);
}

static void add_columns(struct table *table, struct sheet *sheet)
{
	struct layout shown = sheet_columns(sheet);
	add_heading(table, N_("Its columns"));
	EACH(placed, shown.columns) {
		const struct column *column = &sheet->result.table->columns.items[placed->column];
		table_add_field(table, *column->title ? column->title : N_("(bar)"),
				table_format(table, "%s [%s]", _(column->help), column->id), TONE_PLAIN);
	}
	layout_free(&shown);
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
	}
	if (!sheet->fixed && sheet->drawn.columns.count)
		add_columns(table, sheet);
	for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++) {
		struct buffer names = { 0 };
		add_key_names(&names, binding);
		if (binding->act)
			table_add_field(table, names.bytes, _(binding->help), TONE_PLAIN);
		else
			add_heading(table, binding->help);
		buffer_free(&names);
	}
	explorer_push(explorer, sheet_of_table(table, label));
}
