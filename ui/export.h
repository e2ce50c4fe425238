/* Writing a sheet to a CSV file on a worker. The file appears whole or not at all. */
#pragma once

#include "ui/sheet.h"

struct explorer;

/* It has copies of all that it reads, so the user may change or close the sheet meanwhile. */
struct export
{
	struct worker worker;
	struct export *next; /* exports run one after another, for two may have the same path */

	char *path;
	struct query query; /* its view is NULL if the table cannot be built again */
	struct context context;
	struct table *table; /* retained */
	struct rows rows;
	struct layout columns;

	atomic_size_t rows_written;
	bool saved;
	int error; /* an errno value, if it was neither saved nor cancelled */
};

/* Queues the rows and columns that a ready sheet shows. */
void export_add(struct explorer *explorer, struct sheet *sheet, const char *path);

/* Says how an export has ended, and starts the next. Does not wait. */
void exports_advance(struct explorer *explorer);

/* Cancels them and says so. False if there is none, or all were cancelled already. */
bool exports_cancel(struct explorer *explorer);

/* Cancels them, and waits until they have removed their drafts. */
void exports_stop(struct explorer *explorer);
