#include "view/view.h"

enum { SEVERITY, PATH, MESSAGE };

static const struct column columns[] = {
	[SEVERITY] = { "severity", N_("Severity"), N_("info, warning or error"), UNIT_TEXT, .term = true },
	[PATH] = { "path", N_("Path"), N_("The file concerned"), UNIT_PATH, .key = true },
	[MESSAGE] = { "message", N_("Message"), N_("The line, the cause and the way out"), UNIT_TEXT, .key = true },
};

static void build(const struct request *request)
{
	struct table *table = request->table, *scratch = table_new(SHAPE_ROWS);
	struct selection selection = { request->context->dataset, &request->query->scope, request->selection->job,
				       scratch };
	bool any = selection_open(&selection);
	for (enum record_kind kind = 0; any && kind < RECORD_KIND_COUNT; kind++)
		if (record_kind_info(kind)->basic)
			selection_visit(&selection, kind, NULL, NULL);
	notes_drop_repeats(&scratch->notes);
	EACH(note, scratch->notes.list) {
		union cell *row = table_add_row(table);
		row[SEVERITY].text = severity_name(note->severity);
		row[PATH].text = table_text(table, note->path);
		row[MESSAGE].text = table_text(table, note->message);
	}
	notes_free(&table->notes);
	selection_close(&selection);
	table_release(scratch);
}

const struct view notes_view = {
	.name = "notes",
	.title = N_("Notes"),
	.help = N_("Reads all step, kernel and communication data, and lists what is wrong with it"),
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.prints_as_cards = true,
	.build = build,
};
