/* msopprof's tables: a simulated core's instructions and lines, and the metrics of an on-board run. */
#include <math.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "read/opprof/opprof.h"
#include "read/readers.h"
#include "read/syntax/csv_file.h"
#include "records/opprof.h"

enum { CALLS, CYCLES, RUNNING, NAME, ADDRESS, PIPE, DETAIL, FIELD_COUNT };

/* clang-format off */
#define COST_FIELDS \
	{ { "call_count" }, .required = true, .numeric = true }, { { "cycles" }, .required = true, .numeric = true }, \
	{ { "running_time(us)" }, .numeric = true }
/* clang-format on */

static const struct csv_field instruction_fields[] = {
	COST_FIELDS,
	{ { "instr" }, .required = true },
	{ { "addr" }, .required = true },
	{ { "pipe" }, .required = true },
	{ { "detail" } },
};
static const struct csv_field line_fields[] = { COST_FIELDS, { { "code" }, .required = true } };

static enum read_result read_costs(struct reading *reading, const struct csv_field *fields, size_t count)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, fields, count))
		return READ_FAILED;
	const char *run = opprof_run(reading), *core = opprof_core(reading);
	size_t first = costs_in(reading->records).count;
	while (csv_file_next(&file)) {
		struct cost cost = { run, core, .address = NONE };
		const char *name = intern(reading->pool, csv_file_text(&file, NAME)),
			   *pipe = count > PIPE ? csv_file_text(&file, PIPE) : NULL;
		cost.calls = csv_file_fixed(&file, CALLS, 0);
		cost.cycles = csv_file_fixed(&file, CYCLES, 0);
		cost.running = records_admit_signed_time(reading->records, csv_file_fixed(&file, RUNNING, 3));
		*(count > PIPE ? &cost.name : &cost.code) = name;
		if (pipe) {
			cost.pipe = intern_pipe(reading->pool, pipe, strlen(pipe));
			cost.address = parse_address(csv_file_text(&file, ADDRESS));
			cost.detail = intern(reading->pool, csv_file_text(&file, DETAIL));
		}
		if (!name || is_total_label(name) || (count > PIPE && cost.address == NONE))
			csv_file_reject(&file, _("no instruction with an address and a pipe, or no source line"));
		if (!file.row_bad && !(records_admit_time(reading->records, cost.calls) &&
				       records_admit_time(reading->records, cost.cycles)))
			csv_file_reject(&file, _("the count or the cycles are impossible"));
		if (!file.row_bad)
			VECTOR_PUSH(*writable_costs(reading->records), cost);
	}
	bool spoilt = csv_file_spoilt(&file);
	csv_file_close(&file);
	return costs_in(reading->records).count > first ? READ_DONE : spoilt ? READ_FAILED : READ_ABSENT;
}

enum read_result read_instruction_csv(struct reading *reading)
{
	return read_costs(reading, instruction_fields, COUNT_OF(instruction_fields));
}

enum read_result read_code_csv(struct reading *reading)
{
	return read_costs(reading, line_fields, COUNT_OF(line_fields));
}

static void take_metrics(struct csv_file *file, struct metric like)
{
	enum { DECIMALS = 6 };
	struct reading *reading = file->rows.reading;
	for (size_t i = 0; i < file->header.count; i++) {
		const char *text = csv_rows_cell(&file->rows, i);
		bool place = like.sub_block && (i == file->columns[0] || i == file->columns[1]);
		if (place || !*file->header.items[i] || is_missing_text(text))
			continue;
		bool worded = !like.sub_block && !(*text >= '0' && *text <= '9');
		int64_t value = worded ? NONE : csv_file_cell_fixed(file, i, DECIMALS);
		like.name = intern(reading->pool, file->header.items[i]);
		like.text = worded ? intern(reading->pool, text) : NULL;
		like.value = value == NONE ? NAN : (double)value / 1e6;
		if (worded || value != NONE)
			VECTOR_PUSH(*writable_metrics(reading->records), like);
	}
}

enum read_result read_metric_csv(struct reading *reading)
{
	static const struct csv_field block_fields[] = { { { "block_id" }, .required = true },
							 { { "sub_block_id" }, .required = true },
							 { { "aic_time(us)" }, .numeric = true },
							 { { "aiv_time(us)" }, .numeric = true } };
	static const struct csv_field basic_fields[] = {
		{ { "Op Name" }, .required = true }, { { "Task Duration(us)" }, .required = true, .numeric = true }
	};
	const char *name = path_name(reading->path);
	bool basic = starts_with(name, "OpBasicInfo");
	struct csv_file file;
	if (!csv_file_open(&file, reading, basic ? basic_fields : block_fields,
			   basic ? COUNT_OF(basic_fields) : COUNT_OF(block_fields)))
		return READ_FAILED;
	struct metric like = { opprof_run(reading), intern_bytes(reading->pool, name, strcspn(name, "_.")),
			       .block = NONE };
	while (csv_file_next(&file)) {
		like.block = basic ? NONE : csv_file_fixed(&file, 0, 0);
		like.sub_block = basic ? NULL : intern(reading->pool, csv_file_text(&file, 1));
		if (!basic && !like.sub_block)
			csv_file_reject(&file, _("no sub_block_id"));
		if (!file.row_bad)
			take_metrics(&file, like);
	}
	csv_file_close(&file);
	return READ_DONE;
}
