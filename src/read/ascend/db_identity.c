/* A capture's rank, host, groups and environment, from the profiler database. */
#include "base/text.h"
#include "read/ascend/db_launches.h"
#include "read/shared/settings.h"
#include "records/kernels.h"

void read_db_identity(struct reading *reading, struct settings *settings)
{
	struct database database;
	if (!database_open(&database, reading))
		return;
	int64_t rank = NONE, device = NONE, count = 0;
	for (struct cursor row = database_scan(&database, "RANK_DEVICE_MAP", "?rankId ?deviceId"); cursor_next(&row);
	     count++) {
		rank = wide_id(small_id(cursor_integer(&row, 0)));
		device = wide_id(small_id(cursor_integer(&row, 1)));
	}
	settings->rank = settings->rank == NONE && count == 1 ? rank : settings->rank;
	settings->device = settings->device == NONE && count == 1 ? device : settings->device;
	for (struct cursor row = database_scan(&database, "HOST_INFO", "?hostName"); cursor_next(&row);)
		settings->host = settings->host ? settings->host : intern(reading->pool, cursor_text(&row, 0));
	for (struct cursor row = database_scan(&database, "META_DATA", "name value"); cursor_next(&row);) {
		bool groups = text_equal(cursor_text(&row, 0), "parallel_group_info");
		cJSON *value = groups || text_equal(cursor_text(&row, 0), "ENV_VARIABLES") ?
				       cJSON_Parse(cursor_text(&row, 1)) :
				       NULL;
		(groups ? take_parallel_groups : take_environment)(settings, value, reading->pool);
		cJSON_Delete(value);
	}
	database_close(&database, true);
}
