/* The step split in analysis.db and cluster_analysis.db. Times are us. */

#include "base/ascii.h"
#include "read/readers.h"
#include "read/syntax/database.h"

#define TIME_COLUMNS "computing communication_not_overlapped free ?overlapped ?bubble ?preparing ?step ?deviceId"

enum { OVERLAPPED = PART_COUNT, BUBBLE, PREPARING, STEP, DEVICE, TYPE, INDEX };

static int64_t side_time(const struct cursor *row, int column)
{
	return records_admit_signed_time(row->database->reading->records, cursor_fixed(row, column, 3));
}

static void take_step(const struct cursor *row, int64_t rank)
{
	struct reading *reading = row->database->reading;
	struct step step = { cursor_step(row, STEP), reading_device(reading, cursor_integer(row, DEVICE)), rank };
	for (int part = 0; part < PART_COUNT; part++) {
		step.parts[part] = without_rounding_slack(cursor_fixed(row, part, 3));
		if (!records_admit_time(reading->records, step.parts[part])) {
			reading_note_line(reading, NONE,
					  _("a step's %s is missing, negative or impossibly long; row skipped"),
					  sqlite3_column_name(row->statement, part));
			return;
		}
	}
	step.overlapped = side_time(row, OVERLAPPED);
	step.bubble = side_time(row, BUBBLE);
	step.preparing = side_time(row, PREPARING);
	VECTOR_PUSH(*writable_steps(reading->records), step);
}

static enum read_result read_steps(struct reading *reading, bool cluster)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;
	struct cursor row = cluster ? database_scan(&database, "ClusterStepTraceTime", TIME_COLUMNS " type index") :
				      database_scan(&database, "StepTraceTime", TIME_COLUMNS);
	while (cursor_next(&row)) {
		const char *type = cluster ? cursor_text(&row, TYPE) : NULL;
		if (!cluster || (type && ascii_casecmp(type, "rank") == 0))
			take_step(&row, cluster ? cursor_integer(&row, INDEX) : NONE);
	}
	database.failed |= reading->line_notes && !steps_in(reading->records).count;
	return database_close(&database, steps_in(reading->records).count > 0);
}

enum read_result read_db_steps(struct reading *reading)
{
	return read_steps(reading, false);
}

enum read_result read_cluster_db_steps(struct reading *reading)
{
	return read_steps(reading, true);
}

bool looks_like_analysis_db(struct reading *reading)
{
	return database_file_has(reading, "StepTraceTime") || database_file_has(reading, "CommAnalyzerTime");
}

bool looks_like_cluster_db(struct reading *reading)
{
	return database_file_has(reading, "ClusterStepTraceTime") ||
	       database_file_has(reading, "ClusterCommunicationTime");
}
