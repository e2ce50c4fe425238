#include "demo/simulator_files.h"

#include <sys/stat.h>

#include "base/buffer.h"
#include "demo/writers.h"
#include "read/syntax/json_file.h"

/* Each tile goes through these instructions. */
enum stage { SETUP, LOAD, SET_FLAG, WAIT_FLAG, ADD, STORE, STAGE_COUNT };

enum { FIRST_ADDRESS = 0x10000, INSTRUCTION_BYTES = 4, FIRST_NS = 1000, LOOP_LINE = 9 };

static const struct {
	const char *name, *pipe;
	int process; /* the pipe's id in the trace */
	int line; /* in the recipe's add_custom.cpp */
} stages[STAGE_COUNT] = {
	[SETUP] = { .name = "MUL", .pipe = "SCALAR", .process = 10, .line = 10 },
	[LOAD] = { .name = "MOV_OUT_TO_UB", .pipe = "MTE2", .process = 60, .line = 11 },
	[SET_FLAG] = { .name = "SET_FLAG", .pipe = "MTE2", .process = 60, .line = 12 },
	[WAIT_FLAG] = { .name = "WAIT_FLAG", .pipe = "VECTOR", .process = 30, .line = 13 },
	[ADD] = { .name = "VADD", .pipe = "VECTOR", .process = 30, .line = 14 },
	[STORE] = { .name = "MOV_UB_TO_OUT", .pipe = "MTE3", .process = 70, .line = 16 },
};

/* One core's share of the kernel. */
struct core {
	int64_t tiles, tile_bytes;
	int64_t scalar_ns, load_ns, add_ns, store_ns;
	bool double_buffered;

	int64_t totals[STAGE_COUNT]; /* the ns that each stage has taken so far */
};

static int64_t number_at(const cJSON *plan, const char *key)
{
	return MAX(json_integer(json_at(plan, key)), 0);
}

static struct core plan_core(const cJSON *plan, int64_t index)
{
	struct core core = {
		.tiles = number_at(plan, "tiles"),
		.tile_bytes = number_at(plan, "tile_bytes"),
		.scalar_ns = number_at(plan, "scalar_ns"),
		.load_ns = number_at(plan, "load_ns"),
		.add_ns = number_at(plan, "add_ns"),
		.store_ns = number_at(plan, "store_ns"),
		.double_buffered = cJSON_IsTrue(json_at(plan, "double_buffered")),
	};

	if (index == number_at(plan, "cores") - 1)
		core.tiles += number_at(plan, "tail_tiles");
	return core;
}

static int address_of(enum stage stage)
{
	return FIRST_ADDRESS + INSTRUCTION_BYTES * (int)stage;
}

/* Writes one instruction to the trace, and adds it to the core's totals. Returns its end. */
static int64_t run_stage(FILE *out, struct core *core, enum stage stage, int64_t start, int64_t duration)
{
	fprintf(out, "{\"ph\": \"X\", \"name\": \"%s\", \"pid\": %d, \"tid\": 1, ", stages[stage].name,
		stages[stage].process);
	fprintf(out, "\"ts\": " US_FORMAT ", \"dur\": " US_FORMAT ", ", US_PARTS(start), US_PARTS(duration));
	fprintf(out, "\"args\": {\"pc_addr\": \"0x%x\", ", address_of(stage));
	fprintf(out, "\"code\": \"add_custom.cpp:%d\\nadd_custom.cpp:%d\"}},\n", stages[stage].line, LOOP_LINE);

	core->totals[stage] += duration;
	return start + duration;
}

static void write_flow(FILE *out, char phase, int64_t tile, enum stage stage, int64_t time)
{
	fprintf(out, "{\"ph\": \"%c\", \"name\": \"flow\", \"cat\": \"MTE2ToVEC\", ", phase);
	fprintf(out, "\"id\": \"%" PRId64 "\", \"pid\": \"%d\", \"tid\": \"1\", ", tile, stages[stage].process);
	fprintf(out, "\"ts\": " US_FORMAT "},\n", US_PARTS(time));
}

/* Fills in the core's totals too. */
static void write_trace(FILE *out, struct core *core)
{
	int64_t tile_start = FIRST_NS;
	int64_t vector_free = FIRST_NS;

	fputs("{\"profilingType\": \"op\", \"traceEvents\": [\n", out);
	for (int64_t tile = 0; tile < core->tiles; tile++) {
		int64_t set_up = run_stage(out, core, SETUP, tile_start, core->scalar_ns);
		int64_t loaded = run_stage(out, core, LOAD, set_up, core->load_ns);
		run_stage(out, core, SET_FLAG, loaded, 0);

		int64_t add_start = run_stage(out, core, WAIT_FLAG, vector_free, MAX(loaded - vector_free, 0));
		int64_t added = run_stage(out, core, ADD, add_start, core->add_ns);
		int64_t stored = run_stage(out, core, STORE, added, core->store_ns);

		write_flow(out, 's', tile, SET_FLAG, loaded);
		write_flow(out, 't', tile, WAIT_FLAG, add_start);

		/* With double buffering, a tile starts once the one before is loaded. */
		tile_start = core->double_buffered ? loaded : stored;
		vector_free = added;
	}

	for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
		fprintf(out, "{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": %d, \"tid\": 0, ",
			stages[stage].process);
		fprintf(out, "\"args\": {\"name\": \"%s\"}}", stages[stage].pipe);
		fputs(stage + 1 < STAGE_COUNT ? ",\n" : "]}\n", out);
	}
}

/* Writes the columns call_count, cycles and running_time(us). */
static void write_cost(FILE *out, int64_t calls, int64_t ns)
{
	fprintf(out, "%" PRId64 ",%" PRId64 "," US_FORMAT, calls, ns * MADE_CLOCK_MHZ / 1000, US_PARTS(ns));
}

static void write_instruction_costs(FILE *out, const struct core *core)
{
	/* A copy's XM register has its length in 32-byte blocks from bit 16, and its number of bursts from bit 4. */
	enum { BLOCK_BYTES = 32, LENGTH_SHIFT = 16, ONE_BURST = 1 << 4 };
	int64_t xm_register = (core->tile_bytes / BLOCK_BYTES) << LENGTH_SHIFT | ONE_BURST;

	fputs("instr,addr,pipe,call_count,cycles,running_time(us),detail\n", out);
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
		fprintf(out, "%s,0x%x,%s,", stages[stage].name, address_of(stage), stages[stage].pipe);
		write_cost(out, core->tiles, core->totals[stage]);
		fprintf(out, ",\"XM:X1=0x%" PRIx64 ",\"\n", xm_register);
	}
}

static void write_line_cost(FILE *out, int line, int64_t calls, int64_t ns)
{
	fprintf(out, "add_custom.cpp:%d,", line);
	write_cost(out, calls, ns);
	fputc('\n', out);
}

static void write_line_costs(FILE *out, const struct core *core)
{
	int64_t loop_total = 0;

	fputs("code,call_count,cycles,running_time(us)\n", out);
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
		write_line_cost(out, stages[stage].line, core->tiles, core->totals[stage]);
		loop_total += core->totals[stage];
	}
	write_line_cost(out, LOOP_LINE, core->tiles * STAGE_COUNT, loop_total);
}

static FILE *create_file(const char *directory, const char *prefix, const char *name)
{
	char *path = format_text("%s/%s%s", directory, prefix, name);
	FILE *out = fopen(path, "wxe");

	free(path);
	return out;
}

/* False for a file that could not be created, too. */
static bool close_file(FILE *out)
{
	return out && fclose(out) == 0;
}

static bool write_core_files(const char *directory, const char *name, struct core core)
{
	FILE *instructions = create_file(directory, name, "_instr_exe.csv");
	FILE *lines = create_file(directory, name, "_code_exe.csv");
	FILE *trace = create_file(directory, "", "trace.json");

	if (instructions && lines && trace) {
		write_trace(trace, &core);
		write_instruction_costs(instructions, &core);
		write_line_costs(lines, &core);
	}

	bool instructions_written = close_file(instructions);
	bool lines_written = close_file(lines);
	bool trace_written = close_file(trace);
	return instructions_written && lines_written && trace_written;
}

static bool write_core(const char *simulator, const cJSON *plan, int64_t index)
{
	enum { VECTOR_CORES_PER_CORE = 2 };
	char *name = format_text("core%" PRId64 ".veccore%" PRId64, index / VECTOR_CORES_PER_CORE,
				 index % VECTOR_CORES_PER_CORE);
	char *directory = format_text("%s/%s", simulator, name);

	bool written = mkdir(directory, 0777) == 0 && write_core_files(directory, name, plan_core(plan, index));
	free(name);
	free(directory);
	return written;
}

bool write_made_simulation(const char *job, const cJSON *plan)
{
	char *capture = format_text("%s/OPPROF_made_up", job);
	char *simulator = format_text("%s/simulator", capture);
	bool written = mkdir(capture, 0777) == 0 && mkdir(simulator, 0777) == 0;

	for (int64_t index = 0; written && index < number_at(plan, "cores"); index++)
		written = write_core(simulator, plan, index);

	free(capture);
	free(simulator);
	return written;
}
