/* Reads the records in visualize_data.bin, for captures that lack the CSV files. Many of its numbers are strings. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/opprof/opprof.h"
#include "read/opprof/visualize_blocks.h"
#include "read/readers.h"
#include "read/syntax/json_file.h"
#include "records/opprof.h"

/* The first item of the list under that key, or NULL. */
static const cJSON *first_at(const cJSON *object, const char *key)
{
	const cJSON *list = json_at(object, key);
	return cJSON_IsArray(list) ? list->child : NULL;
}

static const char *text_at(const cJSON *object, const char *key)
{
	return json_text(json_at(object, key));
}

static int64_t integer_at(const cJSON *object, const char *key)
{
	return json_integer(json_at(object, key));
}

/* The 310P has figures only for the whole kernel, which stand as those of block 0. */
static int64_t block_at(const cJSON *object, const char *key)
{
	return text_equal(text_at(object, key), "NA") ? 0 : integer_at(object, key);
}

static void take_source(struct reading *reading, const struct visualize_block *block)
{
	struct source_text source = {
		.path = intern(reading->pool, block->path),
		.text = intern(reading->pool, block->text),
	};
	VECTOR_PUSH(*writable_source_texts(reading->records), source);
}

enum read_result read_visualized_sources(struct reading *reading)
{
	return visualize_each(reading, BLOCK_BIT(BLOCK_SOURCE), take_source);
}

static void take_trace(struct reading *reading, const struct visualize_block *block)
{
	read_pipeline_at(reading, block->offset);
}

enum read_result read_visualized_pipeline(struct reading *reading)
{
	return visualize_each(reading, BLOCK_BIT(BLOCK_TRACE), take_trace);
}

/* An entry has a figure for each of the block's cores, in their order. `cost` says what they are of. */
static void add_costs(struct reading *reading, const struct visualize_block *block, const cJSON *entry,
		      struct cost cost)
{
	struct records *records = reading->records;
	const cJSON *core = first_at(block->json, "Cores");
	const cJSON *cycles = first_at(entry, "Cycles");
	const cJSON *calls = first_at(entry, "Instructions Executed");

	while (core && cycles && calls) {
		cost.core = intern(reading->pool, json_text(core));
		cost.cycles = json_integer(cycles);
		cost.calls = json_integer(calls);
		if (cost.calls > 0 && records_admit_time(records, cost.calls) &&
		    records_admit_time(records, cost.cycles))
			VECTOR_PUSH(*writable_costs(records), cost);

		core = core->next;
		cycles = cycles->next;
		calls = calls->next;
	}
}

static void take_lines(struct reading *reading, const struct visualize_block *block)
{
	struct cost cost = { .run = opprof_run(reading), .address = NONE, .running = NONE };
	const cJSON *file, *line;

	cJSON_ArrayForEach(file, json_at(block->json, "Files")) {
		const char *path = text_at(file, "Source");
		if (!path)
			continue;

		cJSON_ArrayForEach(line, json_at(file, "Lines")) {
			int64_t number = integer_at(line, "Line");
			if (number < 0)
				continue;

			cost.code = intern_format(reading->pool, "%s:%" PRId64, path, number);
			add_costs(reading, block, line, cost);
		}
	}
}

enum read_result read_visualized_lines(struct reading *reading)
{
	return visualize_each(reading, BLOCK_BIT(BLOCK_LINES), take_lines);
}

static void take_instructions(struct reading *reading, const struct visualize_block *block)
{
	struct text_pool *pool = reading->pool;
	const char *run = opprof_run(reading);
	const cJSON *entry;

	cJSON_ArrayForEach(entry, json_at(block->json, "Instructions")) {
		const char *source = text_at(entry, "Source");
		const char *pipe = text_at(entry, "Pipe");
		int64_t address = parse_address(text_at(entry, "Address"));
		if (!source || !pipe || address == NONE)
			continue;

		/* The source is the instruction's name, and then its operands. */
		size_t name_length = strcspn(source, " ");
		const char *operands = source + name_length + strspn(source + name_length, " ");

		struct cost cost = {
			.run = run,
			.name = intern_bytes(pool, source, name_length),
			.pipe = intern_pipe(pool, pipe, strlen(pipe)),
			.detail = intern(pool, operands),
			.code = intern_code_stack(pool, text_at(entry, "AscendC Inner Code")),
			.address = address,
			.running = NONE,
		};
		add_costs(reading, block, entry, cost);
	}
}

enum read_result read_visualized_instructions(struct reading *reading)
{
	return visualize_each(reading, BLOCK_BIT(BLOCK_INSTRUCTIONS), take_instructions);
}

/* Reads a number, or a string that is nothing but one. Anything else gives NAN. */
static double real_of(const cJSON *value)
{
	if (cJSON_IsNumber(value))
		return value->valuedouble;

	const char *text = json_text(value);
	if (!text)
		return NAN;

	char *end;
	double number = strtod(text, &end);
	return *end ? NAN : number;
}

/* Adds the metric with that value times `factor`. Its table, name and sub-block need not be interned. */
static void add_metric(struct reading *reading, struct metric metric, const cJSON *value, double factor)
{
	struct text_pool *pool = reading->pool;
	double number = real_of(value);
	const char *text = json_text(value);

	/* Only a figure of the whole kernel may be a text. */
	if (isfinite(number)) {
		metric.value = number * factor;
	} else if (text && metric.block == NONE && !text_equal(text, "NA")) {
		metric.value = NAN;
		metric.text = intern(pool, text);
	} else {
		return;
	}

	metric.table = intern(pool, metric.table);
	metric.name = intern(pool, metric.name);
	metric.sub_block = intern(pool, metric.sub_block);
	VECTOR_PUSH(*writable_metrics(reading->records), metric);
}

static void take_kernel_facts(struct reading *reading, const cJSON *json, const char *run)
{
	static const struct {
		const char *key;
		const char *name; /* as OpBasicInfo.csv has it */
	} facts[] = {
		{ .key = "name", .name = "Op Name" },
		{ .key = "op_type", .name = "Op Type" },
		{ .key = "duration", .name = "Task Duration(us)" },
		{ .key = "block_dim", .name = "Block Dim" },
		{ .key = "mix_block_dim", .name = "Mix Block Dim" },
		{ .key = "device_id", .name = "Device Id" },
		{ .key = "soc", .name = "Chip" },
	};

	for (size_t i = 0; i < COUNT_OF(facts); i++) {
		struct metric metric = { .run = run, .table = "OpBasicInfo", .name = facts[i].name, .block = NONE };
		add_metric(reading, metric, json_at(json, facts[i].key), 1);
	}
}

/* Sets the name and sub-block for a column of durations. If its title names no core, the kernel's type decides. */
static void name_duration(struct metric *metric, const char *title, bool cube_kernel)
{
	if (starts_with(title, "Cube") || (cube_kernel && !starts_with(title, "Vector"))) {
		metric->name = "aic_time(us)";
		metric->sub_block = "cube0";
	} else {
		metric->name = "aiv_time(us)";
		metric->sub_block = starts_with(title, "Vector1") ? "vector1" : "vector0";
	}
}

/* Each row of the table is a block's id, and then its figures. The 310P has one row, and no id. */
static void take_block_durations(struct reading *reading, const cJSON *json, const char *run)
{
	const cJSON *table = json_at(json, "mix_block_detail");
	if (!table)
		table = json_at(json, "block_detail");

	const cJSON *first_title = first_at(table, "head_name");
	bool has_ids = json_text(first_title) && starts_with(json_text(first_title), "Block");
	bool cube_kernel = text_equal(text_at(json, "op_type"), "cube");
	const cJSON *row;

	cJSON_ArrayForEach(row, json_at(table, "row")) {
		const cJSON *value = first_at(row, "value");
		struct metric metric = { .run = run, .table = "PipeUtilization" };
		metric.block = has_ids ? json_integer(value) : 0;
		if (metric.block == NONE)
			continue;

		for (const cJSON *title = first_title; value && title; value = value->next, title = title->next) {
			const char *text = json_text(title);
			if (!text || !strstr(text, "Duration"))
				continue;

			name_duration(&metric, text, cube_kernel || !has_ids);
			if (!has_ids)
				metric.sub_block = "aicore";
			add_metric(reading, metric, value, 1);
		}
	}
}

/* The file has percentages of each sub-block's time, where the CSV files have ratios. */
static void take_active_ratios(struct reading *reading, const cJSON *json, const char *run)
{
	const cJSON *entry;

	cJSON_ArrayForEach(entry, json_at(json, "subblock_detail")) {
		const char *name = text_at(entry, "name");
		if (!name || !strstr(name, "All Active"))
			continue;

		struct metric metric = {
			.run = run,
			.table = "PipeUtilization",
			.name = starts_with(name, "Cube") ? "aic_cube_ratio" : "aiv_vec_ratio",
			.sub_block = text_at(entry, "block_type"),
			.block = block_at(entry, "block_id"),
		};
		if (text_equal(text_at(entry, "block_id"), "NA"))
			metric.sub_block = "aicore";
		if (metric.sub_block && metric.block != NONE)
			add_metric(reading, metric, json_at(entry, "value"), 0.01);
	}
}

static void take_hit_rates(struct reading *reading, const cJSON *json, const char *run)
{
	const cJSON *block, *core;

	cJSON_ArrayForEach(block, json_at(json, "op_detail")) {
		struct metric metric = { .run = run, .table = "L2Cache", .block = integer_at(block, "core_id") };
		if (metric.block == NONE)
			continue;

		cJSON_ArrayForEach(core, json_at(block, "core_detail")) {
			const char *type = text_at(core, "subcore_type");
			const char *id = text_at(core, "subcore_id");
			if (!type || !id)
				continue;

			metric.name = text_equal(type, "cube") ? "aic_total_hit_rate(%)" : "aiv_total_hit_rate(%)";
			metric.sub_block = intern_format(reading->pool, "%s%s", type, id);
			add_metric(reading, metric, json_at(core, "L2cache_hit_rate"), 1);
		}
	}
}

/* Each cell becomes a metric named "ROW: COLUMN". The first title is that of the rows' names. */
static void take_memory_table(struct reading *reading, const cJSON *table, struct metric metric)
{
	const cJSON *name_title = first_at(table, "header_name");
	const cJSON *row;

	cJSON_ArrayForEach(row, json_at(table, "row")) {
		const char *name = text_at(row, "name");
		if (!name || !name_title)
			continue;

		const cJSON *title = name_title->next;
		const cJSON *value = first_at(row, "value");
		for (; value && title; value = value->next, title = title->next) {
			if (!json_text(title))
				continue;

			metric.name = intern_format(reading->pool, "%s: %s", name, json_text(title));
			add_metric(reading, metric, value, 1);
		}
	}
}

/* These tables are of a whole block, and so their metrics have no sub-block. */
static void take_memory_tables(struct reading *reading, const cJSON *json, const char *run)
{
	const cJSON *block, *table;

	cJSON_ArrayForEach(block, json_at(json, "table_per_block")) {
		struct metric metric = { .run = run, .table = "Memory", .block = block_at(block, "block_id") };
		if (metric.block == NONE)
			continue;

		cJSON_ArrayForEach(table, json_at(block, "table_detail"))
			take_memory_table(reading, table, metric);
	}
}

static void take_metrics(struct reading *reading, const struct visualize_block *block)
{
	const char *run = opprof_run(reading);

	if (block->type == BLOCK_BASIC) {
		take_kernel_facts(reading, block->json, run);
		take_block_durations(reading, block->json, run);
	} else if (block->type == BLOCK_LOAD) {
		take_active_ratios(reading, block->json, run);
	}

	/* These are found by their keys, in a block of any type. */
	take_hit_rates(reading, block->json, run);
	take_memory_tables(reading, block->json, run);
}

enum read_result read_visualized_metrics(struct reading *reading)
{
	unsigned types = BLOCK_BIT(BLOCK_BASIC) | BLOCK_BIT(BLOCK_LOAD) | BLOCK_BIT(BLOCK_MEMORY_TABLES) |
			 BLOCK_BIT(BLOCK_CORE_LOAD);
	return visualize_each(reading, types, take_metrics);
}
