/* The records in visualize_data.bin, for captures that lack the CSV files. Many of its numbers are strings. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/opprof/opprof.h"
#include "read/opprof/visualize_blocks.h"
#include "read/readers.h"
#include "read/syntax/json_file.h"
#include "records/opprof.h"

static void take_source(struct reading *reading, const struct visualize_block *block)
{
	VECTOR_PUSH(*writable_source_texts(reading->records),
		    (struct source_text){ intern(reading->pool, block->path), intern(reading->pool, block->text) });
}

enum read_result read_visualized_sources(struct reading *reading)
{
	return visualize_each(reading, 1U << BLOCK_SOURCE, take_source);
}

static void take_trace(struct reading *reading, const struct visualize_block *block)
{
	read_pipeline_at(reading, block->offset);
}

enum read_result read_visualized_pipeline(struct reading *reading)
{
	return visualize_each(reading, 1U << BLOCK_TRACE, take_trace);
}

static const cJSON *first_of(const cJSON *list)
{
	return cJSON_IsArray(list) ? list->child : NULL;
}

/* An entry has a figure for each of the block's cores, in their order. */
static void add_costs(struct reading *reading, const struct visualize_block *block, const cJSON *entry,
		      struct cost cost)
{
	const cJSON *cycles = first_of(json_at(entry, "Cycles")),
		    *calls = first_of(json_at(entry, "Instructions Executed"));
	for (const cJSON *core = first_of(json_at(block->json, "Cores")); core && cycles && calls;
	     core = core->next, cycles = cycles->next, calls = calls->next) {
		cost.core = intern(reading->pool, json_text(core));
		cost.cycles = json_integer(cycles);
		cost.calls = json_integer(calls);
		if (cost.calls > 0 && records_admit_time(reading->records, cost.calls) &&
		    records_admit_time(reading->records, cost.cycles))
			VECTOR_PUSH(*writable_costs(reading->records), cost);
	}
}

static void take_lines(struct reading *reading, const struct visualize_block *block)
{
	const cJSON *file, *line;
	const char *run = opprof_run(reading);
	cJSON_ArrayForEach(file, json_at(block->json, "Files"))
		cJSON_ArrayForEach(line, json_at(file, "Lines"))
			if (json_text(json_at(file, "Source")) && json_integer(json_at(line, "Line")) >= 0)
				add_costs(reading, block, line,
					  (struct cost){ run, .address = NONE, .running = NONE,
							 .code = intern_format(reading->pool, "%s:%" PRId64,
									       json_text(json_at(file, "Source")),
									       json_integer(json_at(line, "Line"))) });
}

enum read_result read_visualized_lines(struct reading *reading)
{
	return visualize_each(reading, 1U << BLOCK_LINES, take_lines);
}

static void take_instructions(struct reading *reading, const struct visualize_block *block)
{
	struct text_pool *pool = reading->pool;
	const char *run = opprof_run(reading);
	const cJSON *entry;
	cJSON_ArrayForEach(entry, json_at(block->json, "Instructions")) {
		const char *source = json_text(json_at(entry, "Source")), *pipe = json_text(json_at(entry, "Pipe"));
		int64_t address = parse_address(json_text(json_at(entry, "Address")));
		size_t length = source ? strcspn(source, " ") : 0;
		if (source && pipe && address != NONE)
			add_costs(
				reading, block, entry,
				(struct cost){ run, NULL, intern_bytes(pool, source, length),
					       intern_pipe(pool, pipe, strlen(pipe)),
					       intern(pool, source + length + strspn(source + length, " ")),
					       intern_code_stack(pool, json_text(json_at(entry, "AscendC Inner Code"))),
					       address, .running = NONE });
	}
}

enum read_result read_visualized_instructions(struct reading *reading)
{
	return visualize_each(reading, 1U << BLOCK_INSTRUCTIONS, take_instructions);
}

static void add_metric(struct reading *reading, struct metric metric, const cJSON *value, double factor)
{
	char *end = NULL;
	struct text_pool *pool = reading->pool;
	double number = cJSON_IsNumber(value) ? value->valuedouble :
			json_text(value)      ? strtod(json_text(value), &end) :
						NAN;
	bool numeric = isfinite(number) && !(end && *end);
	if (numeric || (json_text(value) && metric.block == NONE && !text_equal(json_text(value), "NA")))
		VECTOR_PUSH(*writable_metrics(reading->records),
			    (struct metric){ metric.run, intern(pool, metric.table), intern(pool, metric.name),
					     intern(pool, metric.sub_block),
					     numeric ? NULL : intern(pool, json_text(value)), metric.block,
					     numeric ? number * factor : NAN });
}

static void take_basic(struct reading *reading, const cJSON *json, const char *run)
{
	static const char *const names[][2] = { { "name", "Op Name" },
						{ "op_type", "Op Type" },
						{ "duration", "Task Duration(us)" },
						{ "block_dim", "Block Dim" },
						{ "mix_block_dim", "Mix Block Dim" },
						{ "device_id", "Device Id" },
						{ "soc", "Chip" } };
	for (size_t i = 0; i < COUNT_OF(names); i++)
		add_metric(reading, (struct metric){ run, "OpBasicInfo", names[i][1], .block = NONE },
			   json_at(json, names[i][0]), 1);
	const cJSON *detail = json_at(json, "mix_block_detail") ? json_at(json, "mix_block_detail") :
								  json_at(json, "block_detail"),
		    *row;
	cJSON_ArrayForEach(row, json_at(detail, "row")) {
		const cJSON *id = first_of(json_at(row, "value")), *title = first_of(json_at(detail, "head_name"));
		for (const cJSON *value = id; value && title; value = value->next, title = title->next) {
			const char *text = json_text(title);
			if (value == id || !text || !strstr(text, "Duration") || json_integer(id) == NONE)
				continue;
			bool cube =
				starts_with(text, "Cube") || (!starts_with(text, "Vector") &&
							      text_equal(json_text(json_at(json, "op_type")), "cube"));
			add_metric(reading,
				   (struct metric){ run, "PipeUtilization", cube ? "aic_time(us)" : "aiv_time(us)",
						    cube			 ? "cube0" :
						    starts_with(text, "Vector1") ? "vector1" :
										   "vector0",
						    .block = json_integer(id) },
				   value, 1);
		}
	}
}

/* Percentages of that sub-block's own time. */
static void take_load(struct reading *reading, const cJSON *json, const char *run)
{
	const cJSON *entry;
	cJSON_ArrayForEach(entry, json_at(json, "subblock_detail")) {
		const char *name = json_text(json_at(entry, "name")),
			   *sub_block = json_text(json_at(entry, "block_type"));
		if (name && sub_block && json_integer(json_at(entry, "block_id")) != NONE && strstr(name, "All Active"))
			add_metric(reading,
				   (struct metric){ run, "PipeUtilization",
						    starts_with(name, "Cube") ? "aic_cube_ratio" : "aiv_vec_ratio",
						    sub_block, .block = json_integer(json_at(entry, "block_id")) },
				   json_at(entry, "value"), 0.01);
	}
}

static void take_core_load(struct reading *reading, const cJSON *json, const char *run)
{
	const cJSON *block, *core;
	cJSON_ArrayForEach(block, json_at(json, "op_detail"))
		cJSON_ArrayForEach(core, json_at(block, "core_detail")) {
			const char *type = json_text(json_at(core, "subcore_type")),
				   *id = json_text(json_at(core, "subcore_id"));
			if (type && id && json_integer(json_at(block, "core_id")) != NONE)
				add_metric(reading,
					   (struct metric){ run, "L2Cache",
							    text_equal(type, "cube") ? "aic_total_hit_rate(%)" :
										       "aiv_total_hit_rate(%)",
							    intern_format(reading->pool, "%s%s", type, id),
							    .block = json_integer(json_at(block, "core_id")) },
					   json_at(core, "L2cache_hit_rate"), 1);
		}
}

/* These are of a whole block, and so have no sub-block. */
static void take_memory_table(struct reading *reading, const cJSON *table, struct metric like)
{
	const cJSON *row;
	cJSON_ArrayForEach(row, json_at(table, "row")) {
		const cJSON *title = first_of(json_at(table, "header_name"));
		for (const cJSON *value = first_of(json_at(row, "value")); value && title && (title = title->next);
		     value = value->next)
			if (json_text(title) && json_text(json_at(row, "name"))) {
				like.name = intern_format(reading->pool, "%s: %s", json_text(json_at(row, "name")),
							  json_text(title));
				add_metric(reading, like, value, 1);
			}
	}
}

static void take_metrics(struct reading *reading, const struct visualize_block *block)
{
	const char *run = opprof_run(reading);
	const cJSON *tables, *table;
	if (block->type == BLOCK_BASIC)
		take_basic(reading, block->json, run);
	take_load(reading, block->type == BLOCK_LOAD ? block->json : NULL, run);
	take_core_load(reading, block->json, run);
	cJSON_ArrayForEach(tables, json_at(block->json, "table_per_block"))
		cJSON_ArrayForEach(table, json_at(tables, "table_detail"))
			if (json_integer(json_at(tables, "block_id")) != NONE)
				take_memory_table(
					reading, table,
					(struct metric){ run, "Memory",
							 .block = json_integer(json_at(tables, "block_id")) });
}

enum read_result read_visualized_metrics(struct reading *reading)
{
	return visualize_each(reading,
			      1U << BLOCK_BASIC | 1U << BLOCK_LOAD | 1U << BLOCK_MEMORY_TABLES | 1U << BLOCK_CORE_LOAD,
			      take_metrics);
}
