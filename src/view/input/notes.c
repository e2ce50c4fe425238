/* What is wrong with the input, found by reading all its basic records. */
#include "view/view.h"

enum { SEVERITY, PATH, MESSAGE };

static const struct column columns[] = {
	[SEVERITY] = { .id = "severity",
		       .title = N_("Severity"),
		       .help = N_("info, warning or error"),
		       .unit = UNIT_TEXT,
		       .term = true },
	[PATH] = { .id = "path",
		   .title = N_("Path"),
		   .help = N_("The file concerned"),
		   .unit = UNIT_PATH,
		   .key = true },
	[MESSAGE] = { .id = "message",
		      .title = N_("Message"),
		      .help = N_("The line, the cause and the way out"),
		      .unit = UNIT_TEXT,
		      .key = true },
};

/* Returns a table that holds only the notes. The caller releases it. */
static struct table *read_basic_records(const struct request *request)
{
	struct selection selection = {
		.dataset = request->context->dataset,
		.scope = &request->query->scope,
		.job = request->selection->job,
		.table = table_new(SHAPE_ROWS),
	};

	if (selection_open(&selection)) {
		for (enum record_kind kind = 0; kind < RECORD_KIND_COUNT; kind++)
			if (record_kind_info(kind)->basic)
				selection_visit(&selection, kind, NULL, NULL);

		/* A digest has the kernel table's notes with its groups. */
		selection_visit(&selection, RECORDS_GROUPS, NULL, NULL);
	}

	selection_close(&selection);
	return selection.table;
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	struct table *noted = read_basic_records(request);
	notes_drop_repeats(&noted->notes);

	EACH(note, noted->notes.list) {
		union cell *row = table_add_row(table);
		row[SEVERITY].text = severity_name(note->severity);
		row[PATH].text = table_text(table, note->path);
		row[MESSAGE].text = table_text(table, note->message);
	}

	/* The table's notes would only repeat its rows. */
	notes_free(&table->notes);
	table_release(noted);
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
