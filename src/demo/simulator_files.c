#include "demo/simulator_files.h"

#include <sys/stat.h>

#include "base/buffer.h"
#include "demo/writers.h"
#include "read/syntax/json_file.h"

enum { SETUP, LOAD, SET, WAIT, ADD, STORE, STAGE_COUNT };
enum { FIRST_ADDRESS = 0x10000, FIRST_NS = 1000, LOOP_LINE = 9 };

/* The lines are those of the recipe's add_custom.cpp. */
static const struct {
	const char *name, *pipe, *key;
	int process, line;
} stages[STAGE_COUNT] = {
	{ "MUL", "SCALAR", "scalar_ns", 10, 10 }, { "MOV_OUT_TO_UB", "MTE2", "load_ns", 60, 11 },
	{ "SET_FLAG", "MTE2", "", 60, 12 },	  { "WAIT_FLAG", "VECTOR", "", 30, 13 },
	{ "VADD", "VECTOR", "add_ns", 30, 14 },	  { "MOV_UB_TO_OUT", "MTE3", "store_ns", 70, 16 },
};

static int64_t number_at(const cJSON *plan, const char *key)
{
	return *key ? MAX(json_integer(json_at(plan, key)), 0) : 0;
}

static void write_flow(FILE *out, char phase, int64_t tile, int stage, int64_t time)
{
	fprintf(out,
		"{\"ph\": \"%c\", \"name\": \"flow\", \"cat\": \"MTE2ToVEC\", \"id\": \"%" PRId64
		"\", \"pid\": \"%d\", \"tid\": \"1\", \"ts\": " US_FORMAT "},\n",
		phase, tile, stages[stage].process, US_PARTS(time));
}

/* Adds each stage's ns to `totals`. With double buffering, a tile starts once the one before is loaded. */
static void write_trace(FILE *out, const cJSON *plan, int64_t tiles, int64_t totals[STAGE_COUNT])
{
	int64_t now = FIRST_NS, vector_free = FIRST_NS;
	fputs("{\"profilingType\": \"op\", \"traceEvents\": [\n", out);
	for (int64_t tile = 0; tile < tiles; tile++) {
		int64_t loaded = now + number_at(plan, "scalar_ns") + number_at(plan, "load_ns"),
			adding = MAX(loaded, vector_free);
		int64_t starts[STAGE_COUNT] = { now,	loaded - number_at(plan, "load_ns"), loaded, vector_free,
						adding, adding + number_at(plan, "add_ns") };
		for (int stage = 0; stage < STAGE_COUNT; stage++) {
			int64_t length = stage == WAIT ? adding - vector_free : number_at(plan, stages[stage].key);
			totals[stage] += length;
			fprintf(out,
				"{\"ph\": \"X\", \"name\": \"%s\", \"pid\": %d, \"tid\": 1, \"ts\": " US_FORMAT
				", \"dur\": " US_FORMAT ", \"args\": {\"pc_addr\": \"0x%x\", \"code\": "
				"\"add_custom.cpp:%d\\nadd_custom.cpp:%d\"}},\n",
				stages[stage].name, stages[stage].process, US_PARTS(starts[stage]), US_PARTS(length),
				FIRST_ADDRESS + 4 * stage, stages[stage].line, LOOP_LINE);
		}
		write_flow(out, 's', tile, SET, loaded);
		write_flow(out, 't', tile, WAIT, adding);
		vector_free = starts[STORE];
		now = cJSON_IsTrue(json_at(plan, "double_buffered")) ? loaded :
								       starts[STORE] + number_at(plan, "store_ns");
	}
	for (int stage = 0; stage < STAGE_COUNT; stage++)
		fprintf(out,
			"{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": %d, \"tid\": 0, \"args\": {\"name\": "
			"\"%s\"}}%s\n",
			stages[stage].process, stages[stage].pipe, stage + 1 < STAGE_COUNT ? "," : "]}");
}

static void write_costs(FILE *instructions, FILE *lines, const cJSON *plan, int64_t tiles,
			const int64_t totals[STAGE_COUNT])
{
	int64_t all = 0;
	fputs("instr,addr,pipe,call_count,cycles,running_time(us),detail\n", instructions);
	fputs("code,call_count,cycles,running_time(us)\n", lines);
	for (int stage = 0; stage < STAGE_COUNT; stage++) {
		int64_t cycles = totals[stage] * MADE_CLOCK_MHZ / 1000;
		fprintf(instructions, "%s,0x%x,%s,%" PRId64 ",%" PRId64 "," US_FORMAT ",\"XM:X1=0x%" PRIx64 ",\"\n",
			stages[stage].name, FIRST_ADDRESS + 4 * stage, stages[stage].pipe, tiles, cycles,
			US_PARTS(totals[stage]), number_at(plan, "tile_bytes") / 32 << 16 | 0x10);
		fprintf(lines, "add_custom.cpp:%d,%" PRId64 ",%" PRId64 "," US_FORMAT "\n", stages[stage].line, tiles,
			cycles, US_PARTS(totals[stage]));
		all += totals[stage];
	}
	fprintf(lines, "add_custom.cpp:%d,%" PRId64 ",%" PRId64 "," US_FORMAT "\n", LOOP_LINE, tiles * STAGE_COUNT,
		all * MADE_CLOCK_MHZ / 1000, US_PARTS(all));
}

static bool write_core(const char *top, const cJSON *plan, int64_t index)
{
	static const char *const endings[] = { "_instr_exe.csv", "_code_exe.csv", "trace.json" };
	char *core = format_text("core%" PRId64 ".veccore%" PRId64, index / 2, index % 2),
	     *directory = format_text("%s/%s", top, core);
	int64_t totals[STAGE_COUNT] = { 0 },
		tiles = number_at(plan, "tiles") +
			(index + 1 == number_at(plan, "cores") ? number_at(plan, "tail_tiles") : 0);
	FILE *files[COUNT_OF(endings)];
	bool written = mkdir(directory, 0777) == 0;
	for (size_t i = 0; i < COUNT_OF(endings); i++) {
		char *path = format_text("%s/%s%s", directory, *endings[i] == '_' ? core : "", endings[i]);
		files[i] = fopen(path, "wxe");
		written &= files[i] != NULL;
		free(path);
	}
	if (written) {
		write_trace(files[2], plan, tiles, totals);
		write_costs(files[0], files[1], plan, tiles, totals);
	}
	for (size_t i = 0; i < COUNT_OF(endings); i++)
		written &= files[i] && fclose(files[i]) == 0;
	free(core);
	free(directory);
	return written;
}

bool write_made_simulation(const char *job, const cJSON *plan)
{
	char *capture = format_text("%s/OPPROF_made_up", job), *top = format_text("%s/simulator", capture);
	bool written = mkdir(capture, 0777) == 0 && mkdir(top, 0777) == 0;
	for (int64_t index = 0; written && index < number_at(plan, "cores"); index++)
		written = write_core(top, plan, index);
	free(capture);
	free(top);
	return written;
}
