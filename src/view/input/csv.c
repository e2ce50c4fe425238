#include "read/readers.h"
#include "view/view.h"

/* The file asked for, or else the input's only CSV file. */
static const char *choose_file(const struct request *request)
{
	const char *found = request->query->path;
	size_t count = 0;
	const struct capture *owner = NULL;
	EACH(capture, request->selection->captures)
		EACH(file, (*capture)->files) {
			if (!request->query->path && data_file_is_csv(file) && !count++)
				found = file->path;
			owner = file->path == found ? *capture : owner;
		}
	if (owner && owner->digest) {
		refuse_digest(request->table, owner);
		return NULL;
	}
	if (!found || count > 1)
		table_fail(request->table, OUTCOME_NO_DATA,
			   _("Name one CSV file, or press Enter on it in the Files pane."));
	return count > 1 ? NULL : found;
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	const struct dataset *dataset = request->context->dataset;
	struct reading reading = { choose_file(request), dataset->options.input.encoding, .pool = dataset->pool,
				   .job = request->selection->job, .notes = &table->notes };
	if (!reading.path)
		return;
	notes_free(&table->notes);
	if (read_any_csv(&reading, table) != READ_DONE)
		table_fail(table, OUTCOME_NO_DATA, _("The file cannot be shown as a table."));
	reading_finish(&reading);
}

const struct view csv_view = {
	.name = "csv",
	.title = N_("CSV file"),
	.help = N_("One CSV file as it stands, with its own columns"),
	.build = build,
	.shows_one_file = true,
};
