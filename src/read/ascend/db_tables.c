/* The rest of the profiler database's device side: tasks and system counters; the user's ranges; and who wrote it. */
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "read/ascend/db_launches.h"
#include "read/readers.h"
#include "records/device.h"

enum read_result read_db_tasks(struct reading *reading)
{
	enum { START, END, ID, TYPE, DEVICE, STREAM, NUMBER };
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;
	struct dictionary ids = { 0 };
	VECTOR(const char *) names = { 0 };
	for (struct cursor row = database_scan(&database, "COMPUTE_TASK_INFO", "globalTaskId name"); cursor_next(&row);)
		if (dictionary_add_new(&ids, &(int64_t){ cursor_integer(&row, 0) }, sizeof(int64_t)))
			VECTOR_PUSH(names, intern(reading->pool, cursor_string(&row, 1)));
	for (struct cursor row = database_scan(&database, "TASK",
					       "startNs endNs globalTaskId ?taskType ?deviceId ?streamId ?taskId");
	     cursor_next(&row);) {
		size_t named = dictionary_find(&ids, &(int64_t){ cursor_integer(&row, ID) }, sizeof(int64_t));
		struct task task = { named < names.count ? names.items[named] : NULL,
				     intern(reading->pool, cursor_string(&row, TYPE)),
				     reading_device(reading, cursor_integer(&row, DEVICE)),
				     cursor_integer(&row, STREAM),
				     cursor_integer(&row, NUMBER),
				     cursor_integer(&row, START) };
		task.duration = time_between(task.start, cursor_integer(&row, END));
		if (records_admit_time(reading->records, task.duration))
			VECTOR_PUSH(*writable_tasks(reading->records), task);
		else
			reading_note_line(reading, NONE,
					  _("TASK: the start or end is missing or impossible; row skipped"));
	}
	dictionary_free(&ids);
	free(names.items);
	return database_close(&database, tasks_in(reading->records).count > 0);
}

/* Named and scaled as in traces. The name's format takes the row's kind, as a word with a capital, and its number. */
static const struct sampled {
	const char *table, *columns, *name, *unit;
	double divisor;
} sampled[] = {
	{ "AICORE_FREQ", "timestampNs ?deviceId freq ?kind ?number", "AI Core Freq", "MHz", 1 },
	{ "HBM", "timestampNs ?deviceId bandwidth type hbmId", "HBM %2$" PRId64 "/%1$s", "MB/s", MIB },
	{ "NPU_MEM", "timestampNs ?deviceId hbm type ?number", "%s/HBM", "KB", KIB },
	{ "NPU_MEM", "timestampNs ?deviceId ddr type ?number", "%s/DDR", "KB", KIB },
	{ "LLC", "timestampNs ?deviceId hitRate mode llcId", "LLC %2$" PRId64 " %1$s/Hit Rate", "%", 1 },
};

static const char *capitalised(const char *kind)
{
	static const char *const words[][2] = {
		{ "read", "Read" }, { "write", "Write" }, { "app", "APP" }, { "device", "Device" }
	};
	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (text_equal(kind, words[i][0]))
			return words[i][1];
	return kind ? kind : "";
}

enum read_result read_db_samples(struct reading *reading)
{
	enum { TIME, DEVICE, VALUE, KIND, NUMBER };
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;
	for (const struct sampled *kind = sampled; kind < sampled + COUNT_OF(sampled); kind++)
		for (struct cursor row = database_scan(&database, kind->table, kind->columns); cursor_next(&row);) {
			struct sample sample = { intern_format(reading->pool, kind->name,
							       capitalised(cursor_string(&row, KIND)),
							       cursor_integer(&row, NUMBER)),
						 intern(reading->pool, kind->unit),
						 reading_device(reading, cursor_integer(&row, DEVICE)),
						 possible_instant(cursor_integer(&row, TIME)),
						 cursor_real(&row, VALUE) / kind->divisor };
			if (sample.time != NONE && isfinite(sample.value))
				VECTOR_PUSH(*writable_samples(reading->records), sample);
		}
	return database_close(&database, samples_in(reading->records).count > 0);
}

enum read_result read_db_ranges(struct reading *reading)
{
	static const struct {
		const char *table, *columns;
		int64_t type;
	} tables[] = { { "MSTX_EVENTS", "message startNs endNs ?type", NONE },
		       { "PYTORCH_API", "name startNs endNs ?type", API_MSTX } };
	struct records *records = reading->records;
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;
	/* Where both have them, they are the same ranges. */
	for (size_t i = 0; i < COUNT_OF(tables) && !ranges_in(records).count; i++)
		for (struct cursor row = database_scan(&database, tables[i].table, tables[i].columns);
		     cursor_next(&row);)
			if (cursor_integer(&row, 3) == tables[i].type)
				records_add_range(records,
						  (struct range){ intern(reading->pool, cursor_string(&row, 0)),
								  cursor_integer(&row, 1), cursor_integer(&row, 2),
								  NONE, NONE });
	if (ranges_in(records).count)
		read_db_launches(&database, records);
	return database_close(&database, ranges_in(records).count > 0);
}
