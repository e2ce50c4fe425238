/* One CSV file as it stands. */
#include "read/readers.h"
#include "view/view.h"

struct csv_choice {
	const char *path;
	const struct capture *capture; /* NULL if none in scope lists the file */
	bool ambiguous; /* no file was asked for, and there are several */
};

/* The query's path is interned, as those of the files are. */
static struct csv_choice file_asked_for(const struct request *request)
{
	struct csv_choice choice = { .path = request->query->path };

	EACH(capture, request->selection->captures)
		EACH(file, (*capture)->files)
			if (file->path == choice.path)
				choice.capture = *capture;

	return choice;
}

static struct csv_choice first_csv_file(const struct selection *selection)
{
	struct csv_choice choice = { 0 };

	EACH(capture, selection->captures)
		EACH(file, (*capture)->files) {
			if (!data_file_is_csv(file))
				continue;

			if (choice.path)
				choice.ambiguous = true;
			else
				choice = (struct csv_choice){ .path = file->path, .capture = *capture };
		}

	return choice;
}

/* The file asked for, or else the input's only CSV file. NULL if that failed the table. */
static const char *choose_file(const struct request *request)
{
	struct csv_choice choice = request->query->path ? file_asked_for(request) : first_csv_file(request->selection);
	if (choice.capture && choice.capture->digest) {
		refuse_digest(request->table, choice.capture);
		return NULL;
	}

	if (!choice.path || choice.ambiguous) {
		table_fail(request->table, OUTCOME_NO_DATA,
			   _("Name one CSV file, or press Enter on it in the Files pane."));
		return NULL;
	}

	return choice.path;
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	const struct dataset *dataset = request->context->dataset;
	const char *path = choose_file(request);
	if (!path)
		return;

	/* The notes so far are about the captures, not about this file. */
	notes_free(&table->notes);

	struct reading reading = {
		.path = path,
		.encoding = dataset->options.input.encoding,
		.pool = dataset->pool,
		.job = request->selection->job,
		.notes = &table->notes,
	};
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
