/* Reads msopprof's tables: a simulated core's instructions and lines, and the metrics of an on-board run. */
#include <math.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "read/opprof/opprof.h"
#include "read/readers.h"
#include "read/syntax/characters.h"
#include "read/syntax/csv_file.h"
#include "records/opprof.h"

/* NAME is an instruction or a source line. */
enum cost_field { CALLS, CYCLES, RUNNING, NAME, ADDRESS, PIPE, DETAIL };

static const struct csv_field instruction_fields[] = {
	[CALLS] = { .names = { "call_count" }, .required = true, .numeric = true },
	[CYCLES] = { .names = { "cycles" }, .required = true, .numeric = true },
	[RUNNING] = { .names = { "running_time(us)" }, .numeric = true },
	[NAME] = { .names = { "instr" }, .required = true },
	[ADDRESS] = { .names = { "addr" }, .required = true },
	[PIPE] = { .names = { "pipe" }, .required = true },
	[DETAIL] = { .names = { "detail" } },
};

static const struct csv_field line_fields[] = {
	[CALLS] = { .names = { "call_count" }, .required = true, .numeric = true },
	[CYCLES] = { .names = { "cycles" }, .required = true, .numeric = true },
	[RUNNING] = { .names = { "running_time(us)" }, .numeric = true },
	[NAME] = { .names = { "code" }, .required = true },
};

/* Fills in what the row's cost is of, given its name. Returns false if the row does not say. */
typedef bool cost_describer(const struct csv_file *file, const char *name, struct cost *cost);

static bool describe_instruction(const struct csv_file *file, const char *name, struct cost *cost)
{
	struct text_pool *pool = file->rows.reading->pool;
	const char *pipe = csv_file_text(file, PIPE);
	if (!pipe)
		return false;

	cost->name = intern(pool, name);
	cost->pipe = intern_pipe(pool, pipe, strlen(pipe));
	cost->address = parse_address(csv_file_text(file, ADDRESS));
	cost->detail = intern(pool, csv_file_text(file, DETAIL));
	return cost->address != NONE;
}

static bool describe_line(const struct csv_file *file, const char *name, struct cost *cost)
{
	cost->code = intern(file->rows.reading->pool, name);
	return true;
}

/* `cost` comes with its run and core. */
static void take_cost(struct csv_file *file, struct cost cost, cost_describer *describe)
{
	struct records *records = file->rows.reading->records;
	cost.calls = csv_file_fixed(file, CALLS, 0);
	cost.cycles = csv_file_fixed(file, CYCLES, 0);
	cost.running = records_admit_signed_time(records, csv_file_fixed(file, RUNNING, 3));

	const char *name = csv_file_text(file, NAME);
	if (!name || is_total_label(name) || !describe(file, name, &cost))
		csv_file_reject(file, _("no instruction with an address and a pipe, or no source line"));
	if (file->row_bad)
		return;

	if (records_admit_time(records, cost.calls) && records_admit_time(records, cost.cycles))
		VECTOR_PUSH(*writable_costs(records), cost);
	else
		csv_file_reject(file, _("the count or the cycles are impossible"));
}

static enum read_result read_costs(struct reading *reading, const struct csv_field *fields, size_t count,
				   cost_describer *describe)
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, fields, count))
		return READ_FAILED;

	struct cost shared = { .run = opprof_run(reading), .core = opprof_core(reading), .address = NONE };
	size_t earlier_costs = costs_in(reading->records).count;
	while (csv_file_next(&file))
		take_cost(&file, shared, describe);

	bool spoilt = csv_file_spoilt(&file);
	csv_file_close(&file);

	if (costs_in(reading->records).count > earlier_costs)
		return READ_DONE;
	return spoilt ? READ_FAILED : READ_ABSENT;
}

enum read_result read_instruction_csv(struct reading *reading)
{
	return read_costs(reading, instruction_fields, COUNT_OF(instruction_fields), describe_instruction);
}

enum read_result read_code_csv(struct reading *reading)
{
	return read_costs(reading, line_fields, COUNT_OF(line_fields), describe_line);
}

/* Every column of a table of metrics is read. These fields find its header and show its decimal mark. */
enum block_field { BLOCK, SUB_BLOCK, CUBE_TIME, VECTOR_TIME, HIT_RATE };

static const struct csv_field block_fields[] = {
	[BLOCK] = { .names = { "block_id" } },
	[SUB_BLOCK] = { .names = { "sub_block_id" } },
	[CUBE_TIME] = { .names = { "aic_time(us)" }, .numeric = true },
	[VECTOR_TIME] = { .names = { "aiv_time(us)" }, .numeric = true },
	[HIT_RATE] = { .names = { "aic_l2_cache_hit_rate(%)" }, .numeric = true },
};

static const struct csv_field kernel_fields[] = {
	{ .names = { "Op Name" }, .required = true },
	{ .names = { "Task Duration(us)" }, .required = true, .numeric = true },
};

/* Whether the column has a title, and a value in this row. */
static bool has_metric(const struct csv_file *file, size_t column)
{
	return *file->header.items[column] && !is_missing_text(csv_rows_cell(&file->rows, column));
}

static void add_numeric_metric(struct csv_file *file, size_t column, struct metric metric)
{
	enum { DECIMALS = 6 };
	int64_t millionths = csv_file_cell_fixed(file, column, DECIMALS);
	if (millionths == NONE)
		return;

	struct reading *reading = file->rows.reading;
	metric.name = intern(reading->pool, file->header.items[column]);
	metric.value = (double)millionths / 1e6;
	VECTOR_PUSH(*writable_metrics(reading->records), metric);
}

static void add_text_metric(struct csv_file *file, size_t column, struct metric metric)
{
	struct reading *reading = file->rows.reading;
	metric.name = intern(reading->pool, file->header.items[column]);
	metric.text = intern(reading->pool, csv_rows_cell(&file->rows, column));
	metric.value = NAN;
	VECTOR_PUSH(*writable_metrics(reading->records), metric);
}

/* A row of OpBasicInfo is of the whole kernel, and some of its cells are texts. */
static void take_kernel_row(struct csv_file *file, struct metric shared)
{
	for (size_t i = 0; i < file->header.count; i++) {
		if (!has_metric(file, i))
			continue;

		if (is_decimal_digit(*csv_rows_cell(&file->rows, i)))
			add_numeric_metric(file, i, shared);
		else
			add_text_metric(file, i, shared);
	}
}

static void take_block_row(struct csv_file *file, struct metric shared)
{
	/* The 310P has one row for the whole kernel, and no columns for blocks. */
	bool has_blocks = csv_file_has(file, BLOCK);
	shared.block = has_blocks ? csv_file_fixed(file, BLOCK, 0) : 0;
	shared.sub_block = intern(file->rows.reading->pool, has_blocks ? csv_file_text(file, SUB_BLOCK) : "aicore");
	if (!shared.sub_block)
		csv_file_reject(file, _("no sub_block_id"));
	else if (shared.block == NONE)
		csv_file_reject(file, _("%s has no value"), "block_id");
	if (file->row_bad)
		return;

	for (size_t i = 0; i < file->header.count; i++) {
		bool names_block = i == file->columns[BLOCK] || i == file->columns[SUB_BLOCK];
		if (!names_block && has_metric(file, i))
			add_numeric_metric(file, i, shared);
	}
}

static enum read_result read_metrics(struct reading *reading, const struct csv_field *fields, size_t count,
				     void (*take_row)(struct csv_file *file, struct metric shared))
{
	struct csv_file file;
	if (!csv_file_open(&file, reading, fields, count))
		return READ_FAILED;

	const char *name = path_name(reading->path);
	struct metric shared = {
		.run = opprof_run(reading),
		.table = intern_bytes(reading->pool, name, strcspn(name, "_.")),
		.block = NONE,
	};
	while (csv_file_next(&file))
		take_row(&file, shared);

	csv_file_close(&file);
	return READ_DONE;
}

enum read_result read_metric_csv(struct reading *reading)
{
	if (starts_with(path_name(reading->path), "OpBasicInfo"))
		return read_metrics(reading, kernel_fields, COUNT_OF(kernel_fields), take_kernel_row);

	return read_metrics(reading, block_fields, COUNT_OF(block_fields), take_block_row);
}
