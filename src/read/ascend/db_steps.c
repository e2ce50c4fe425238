/* The step split in analysis.db and cluster_analysis.db. Times are us. */
#include "base/ascii.h"
#include "read/readers.h"
#include "read/shared/decimals.h"
#include "read/syntax/database.h"

#define STEP_COLUMNS "computing communication_not_overlapped free ?overlapped ?bubble ?preparing ?step ?deviceId"
#define CLUSTER_COLUMNS STEP_COLUMNS " type index"
enum { COMPUTING, COMMUNICATION, FREE, OVERLAPPED, BUBBLE, PREPARING, STEP, DEVICE, TYPE, INDEX };

/* False, with a note, if the time is impossible. */
static bool read_part(const struct cursor *row, int column, int64_t *time)
{
	struct reading *reading = row->database->reading;
	*time = without_rounding_slack(cursor_fixed(row, column, US_AS_NS));
	if (records_admit_time(reading->records, *time))
		return true;

	reading_note_line(reading, NONE, _("a step's %s is missing, negative or impossibly long; row skipped"),
			  sqlite3_column_name(row->statement, column));
	return false;
}

static int64_t optional_time(const struct cursor *row, int column)
{
	return records_admit_signed_time(row->database->reading->records, cursor_fixed(row, column, US_AS_NS));
}

static void take_step(const struct cursor *row, int64_t rank)
{
	struct reading *reading = row->database->reading;
	struct step step = {
		.id = cursor_step(row, STEP),
		.device = reading_device(reading, cursor_integer(row, DEVICE)),
		.rank = rank,
	};

	if (!read_part(row, COMPUTING, &step.parts[PART_COMPUTING]) ||
	    !read_part(row, COMMUNICATION, &step.parts[PART_COMMUNICATION]) ||
	    !read_part(row, FREE, &step.parts[PART_FREE]))
		return;

	step.overlapped = optional_time(row, OVERLAPPED);
	step.bubble = optional_time(row, BUBBLE);
	step.preparing = optional_time(row, PREPARING);
	VECTOR_PUSH(*writable_steps(reading->records), step);
}

/* Closes the database. It has failed if it had faulty rows and no good one. */
static enum read_result finish_steps(struct database *database)
{
	bool found = steps_in(database->reading->records).count > 0;
	if (!found && database->reading->line_notes)
		database->failed = true;
	return database_close(database, found);
}

enum read_result read_db_steps(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	struct cursor row = database_scan(&database, "StepTraceTime", STEP_COLUMNS);
	while (cursor_next(&row))
		take_step(&row, NONE);

	return finish_steps(&database);
}

enum read_result read_cluster_db_steps(struct reading *reading)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	struct cursor row = database_scan(&database, "ClusterStepTraceTime", CLUSTER_COLUMNS);
	while (cursor_next(&row)) {
		const char *type = cursor_text(&row, TYPE);
		if (type && ascii_casecmp(type, "rank") == 0)
			take_step(&row, cursor_integer(&row, INDEX));
	}

	return finish_steps(&database);
}

bool looks_like_analysis_db(struct reading *reading)
{
	return database_file_has(reading, "StepTraceTime") || database_file_has(reading, "CommAnalyzerTime");
}

bool looks_like_cluster_db(struct reading *reading)
{
	return database_file_has(reading, "ClusterStepTraceTime") ||
	       database_file_has(reading, "ClusterCommunicationTime") ||
	       database_file_has(reading, "ClusterCommAnalyzerTime");
}
