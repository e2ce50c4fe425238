/* A capture's rank, host, groups and environment, from the profiler database. */
#include "base/text.h"
#include "read/shared/settings.h"
#include "read/syntax/database.h"
#include "records/kernels.h"

/* A database that covers several devices has no one rank. */
static void read_rank_and_device(struct database *database, struct settings *settings)
{
	enum { RANK, DEVICE };
	struct cursor row = database_scan(database, "RANK_DEVICE_MAP", "?rankId ?deviceId");
	int64_t rank = NONE;
	int64_t device = NONE;
	size_t rows = 0;

	while (cursor_next(&row)) {
		rank = wide_id(small_id(cursor_integer(&row, RANK)));
		device = wide_id(small_id(cursor_integer(&row, DEVICE)));
		rows++;
	}
	if (rows != 1)
		return;

	if (settings->rank == NONE)
		settings->rank = rank;
	if (settings->device == NONE)
		settings->device = device;
}

static void read_host_name(struct database *database, struct settings *settings)
{
	enum { NAME };
	struct cursor row = database_scan(database, "HOST_INFO", "?hostName");

	while (cursor_next(&row))
		if (!settings->host)
			settings->host = intern(database->reading->pool, cursor_text(&row, NAME));
}

static void read_metadata(struct database *database, struct settings *settings)
{
	enum { NAME, VALUE };
	struct cursor row = database_scan(database, "META_DATA", "name value");
	struct text_pool *pool = database->reading->pool;
	cJSON *arguments = NULL;

	while (cursor_next(&row)) {
		const char *name = cursor_text(&row, NAME);
		if (text_equal(name, "parallel_group_info")) {
			cJSON *groups = cJSON_Parse(cursor_text(&row, VALUE));
			take_parallel_groups(settings, groups, pool);
			cJSON_Delete(groups);
		} else if (text_equal(name, "ENV_VARIABLES")) {
			cJSON *variables = cJSON_Parse(cursor_text(&row, VALUE));
			take_environment(settings, variables, pool);
			cJSON_Delete(variables);
		} else if (text_equal(name, "distributed_args") && !arguments) {
			arguments = cJSON_Parse(cursor_text(&row, VALUE));
		}
	}

	take_distributed_args(settings, arguments);
	cJSON_Delete(arguments);
}

void read_db_identity(struct reading *reading, struct settings *settings)
{
	struct database database;
	if (!database_open(&database, reading))
		return;

	read_rank_and_device(&database, settings);
	read_host_name(&database, settings);
	read_metadata(&database, settings);
	database_close(&database, true);
}
