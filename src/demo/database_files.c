/* Writes the SQL that makes a made-up rank's databases. */
#include <inttypes.h>
#include <sqlite3.h>
#include <string.h>

#include "base/dictionary.h"
#include "demo/machine.h"
#include "demo/writers.h"
#include "read/ascend/db_launches.h"
#include "read/shared/pipe_ratios.h"

enum { COMMUNICATION_STREAM = 4 };
enum { LINK_ON_CHIP = 0, LINK_HCCS = 1 };

/* The id under which made_stack is stored. */
enum { ONLY_CALLCHAIN = 0 };

static const char schema[] =
	"create table STRING_IDS (id integer primary key, value text);\n"
	"create table TASK (startNs, endNs, deviceId, connectionId, globalTaskId, taskType, streamId, taskId);\n"
	"create table COMPUTE_TASK_INFO (globalTaskId, blockDim, name, inputDataTypes, inputFormats, taskType, "
	"opType, inputShapes, outputShapes, opState);\n"
	"create table TASK_PMU_INFO (globalTaskId, name, value);\n"
	"create table COMMUNICATION_OP (opName, startNs, endNs, connectionId, groupName, opId, dataType, count, "
	"opType);\n"
	"create table COMMUNICATION_TASK_INFO (globalTaskId, taskType, srcRank, dstRank, opId, size, linkType);\n"
	"create table CANN_API (startNs, endNs, type, globalTid, connectionId, name, unused);\n"
	"create table PYTORCH_API (startNs text, endNs text, type, globalTid, connectionId, name, callchainId);\n"
	"create table GC_RECORD (startNs, endNs, unused_type, globalTid, unused_id, unused_name, unused);\n"
	"create table PYTORCH_CALLCHAINS (id, stack, stackDepth);\n"
	"create table CONNECTION_IDS (id, connectionId);\n"
	"create table STEP_TIME (id, startNs, endNs);\n"
	"create table AICORE_FREQ (deviceId, timestampNs, freq);\n";

struct script {
	FILE *out;
	const struct made_rank *rank;
	struct dictionary strings; /* becomes STRING_IDS */
	struct buffer scratch;
	int64_t connection_keys; /* the number of rows in CONNECTION_IDS */
};

/* Texts are numbered in the order of their first use. */
static int64_t string_id(struct script *script, const char *text)
{
	return (int64_t)dictionary_add(&script->strings, text, strlen(text));
}

/* NONE becomes null. */
static void insert_row(struct script *script, const char *table, const int64_t *values, size_t count)
{
	fprintf(script->out, "insert into %s values (", table);

	for (size_t i = 0; i < count; i++) {
		if (i > 0)
			fputs(", ", script->out);
		if (values[i] == NONE)
			fputs("null", script->out);
		else
			fprintf(script->out, "%" PRId64, values[i]);
	}
	fputs(");\n", script->out);
}

/* Inserts a row of integers, in the order of the schema's columns. */
#define INSERT(script, table, ...) \
	do { \
		const int64_t row_values[] = { __VA_ARGS__ }; \
		insert_row(script, table, row_values, COUNT_OF(row_values)); \
	} while (0)

/* Where a counter has two names, the second is the database's. */
static const char *counter_name(size_t counter)
{
	const char *const *names = counter_fields[counter].names;
	return names[1] ? names[1] : names[0];
}

static void write_counters(struct script *script, const struct made_call *call, int64_t id)
{
	const struct made_op *op = call->op;
	double cycles = (double)(call->duration * MADE_CLOCK_MHZ * op->blocks) / 1000;

	/* The counters before COUNTER_CYCLES are those of chips with separate cube and vector cores. */
	double values[COUNTER_CYCLES] = { 0 };
	memcpy(values, op->ratios, sizeof(op->ratios));
	if (op->cube) {
		values[COUNTER_AIC_CYCLES] = cycles;
		values[COUNTER_AIC_TIME] = (double)call->duration;
	}
	if (op->vector) {
		values[COUNTER_AIV_CYCLES] = cycles;
		values[COUNTER_AIV_TIME] = (double)call->duration;
	}

	fputs("insert into TASK_PMU_INFO values ", script->out);
	for (size_t i = 0; i < COUNT_OF(values); i++) {
		int64_t name = string_id(script, counter_name(i));
		fprintf(script->out, "%s(%" PRId64 ", %" PRId64 ", %.3f)", i ? "," : "", id, name, values[i]);
	}
	fputs(";\n", script->out);
}

static int64_t quoted_string_id(struct script *script, const char *text)
{
	buffer_clear(&script->scratch);
	buffer_format(&script->scratch, "\"%s\"", text);
	return string_id(script, script->scratch.bytes);
}

/* The numbers by which the tables refer to a task. */
struct task_ids {
	int64_t global, connection, stream;
};

static void write_task_row(struct script *script, const struct made_call *call, const char *type, struct task_ids ids)
{
	int64_t task_type = string_id(script, type);
	INSERT(script, "TASK", call->start, call->start + call->duration, made_device(script->rank), ids.connection,
	       ids.global, task_type, ids.stream, ids.global);
}

static void write_kernel(struct script *script, const struct made_call *call, struct task_ids ids)
{
	const struct made_rank *rank = script->rank;
	const struct made_op *op = call->op;
	int64_t id = ids.global;
	write_task_row(script, call, "KERNEL_AICORE", ids);

	int64_t name = string_id(script, made_call_name(&script->scratch, rank, call));
	int64_t dtypes = string_id(script, made_per_tensor(&script->scratch, op->shapes, op->dtype));
	int64_t formats = string_id(script, made_per_tensor(&script->scratch, op->shapes, op->format));
	int64_t core = string_id(script, op->core);
	int64_t type = string_id(script, op->type);
	int64_t shapes = quoted_string_id(script, op->shapes);
	int64_t output = quoted_string_id(script, op->output);
	int64_t state = string_id(script, op->state);
	INSERT(script, "COMPUTE_TASK_INFO", id, op->blocks, name, dtypes, formats, core, type, shapes, output, state);

	write_counters(script, call, id);
}

static void write_communication_op(struct script *script, const struct made_call *call, int64_t id)
{
	enum { DATA_TYPE_INT8 = 0 };
	const struct made_rank *rank = script->rank;
	char *type_name = format_text("hcom_%s_", call->op->type);

	int64_t name = string_id(script, made_call_name(&script->scratch, rank, call));
	int64_t type = string_id(script, type_name);
	int64_t group = string_id(script, made_group_id(&script->scratch, rank, call->op->group));
	INSERT(script, "COMMUNICATION_OP", name, call->start, call->start + call->duration, id, group, id,
	       DATA_TYPE_INT8, call->op->bytes, type);
	free(type_name);
}

/* A collective has two sub-tasks: it waits for the last rank, and then copies to its peer. */
static void write_collective(struct script *script, const struct made_call *call)
{
	const struct made_rank *rank = script->rank;
	const struct made_group *group = call->op->group;
	int64_t id = made_call_id(rank, call);
	int64_t place = group_place(group, rank->rank);
	int64_t wait_end = call->start + call->wait;

	int64_t wait_task = string_id(script, "Notify Wait");
	INSERT(script, "TASK", call->start, wait_end, made_device(rank), id, id, wait_task, COMMUNICATION_STREAM, id);
	write_communication_op(script, call, id);

	int64_t wait_type = string_id(script, "Notify_Wait");
	int64_t awaited = group_place(group, call->awaited);
	INSERT(script, "COMMUNICATION_TASK_INFO", id, wait_type, place, awaited, id, 0, LINK_ON_CHIP);

	/* The copy's task id lies beyond those of all the calls. */
	int64_t copy_id = id + (int64_t)rank->calls.count;
	int64_t copy_type = string_id(script, "Memcpy");
	INSERT(script, "COMMUNICATION_TASK_INFO", copy_id, copy_type, place, made_peer(rank, group), id,
	       call->op->bytes, LINK_HCCS);
	INSERT(script, "TASK", wait_end, wait_end + call->transit, made_device(rank), id, copy_id, copy_type,
	       COMMUNICATION_STREAM, copy_id);
}

static void write_call(struct script *script, const struct made_call *call)
{
	int64_t id = made_call_id(script->rank, call);
	struct task_ids ids = { .global = id, .connection = id, .stream = MADE_COMPUTE_STREAM };

	if (call->op->group)
		write_collective(script, call);
	else
		write_kernel(script, call, ids);
}

/* A collective's connection id serves as its opId too. */
static void write_part(struct script *script, const struct made_task *task, struct task_ids ids)
{
	const struct made_op *op = task->call.op;
	int64_t place = group_place(op->group, script->rank->rank);
	bool transfer = task->kind == TASK_OF_TRANSFER;

	int64_t type = string_id(script, transfer ? "Memcpy" : "Notify_Wait");
	int64_t bytes = transfer ? op->bytes : 0;
	int64_t link = transfer ? LINK_HCCS : LINK_ON_CHIP;
	INSERT(script, "COMMUNICATION_TASK_INFO", ids.global, type, place, task->peer, ids.connection, bytes, link);
}

static void write_task(struct script *script, const struct made_task *task)
{
	const struct made_rank *rank = script->rank;
	struct task_ids ids = {
		.global = task - rank->activity->tasks.items,
		.connection = task->connection,
		.stream = task->stream,
	};

	if (task->kind == TASK_OF_KERNEL)
		write_kernel(script, &task->call, ids);
	else if (task->kind == TASK_OF_COLLECTIVE)
		write_communication_op(script, &task->call, ids.connection);
	else
		write_task_row(script, &task->call, made_task_name(&script->scratch, rank, task), ids);

	if (made_task_is_part(task))
		write_part(script, task, ids);
}

static const char *table_of_span(const struct made_span *span)
{
	if (made_span_in_cann(span))
		return "CANN_API";
	return span->level == MADE_GC ? "GC_RECORD" : "PYTORCH_API";
}

/* The connection of the span's task, or a number that an enqueue shares with its dequeue alone; or NONE. */
static int64_t connection_of(const struct made_rank *rank, const struct made_span *span)
{
	if (!rank->activity)
		return span->call ? made_call_id(rank, span->call) : NONE;
	if (made_span_in_queue(span))
		return span->id + (int64_t)rank->activity->host.spans.count;
	return span->id ? span->id : NONE;
}

static void write_span(struct script *script, const struct made_span *span)
{
	static const int api_types[] = {
		[MADE_STEP] = API_OPERATOR, [MADE_PYTHON] = API_PYTHON, [MADE_OPERATOR] = API_OPERATOR,
		[MADE_RANGE] = API_MSTX,    [MADE_ACL] = API_ACL,	[MADE_LAUNCH] = API_NODE,
		[MADE_ENQUEUE] = API_QUEUE, [MADE_DEQUEUE] = API_QUEUE,
	};

	/* A step of a machine is listed among the operators too, as in a real database. */
	if (span->level == MADE_STEP) {
		INSERT(script, "STEP_TIME", span->step, span->start, span->end);
		if (!script->rank->activity)
			return;
	}

	int64_t global_tid = (int64_t)MADE_PROCESS << 32 | made_span_thread(span);
	char *text = made_span_name(span);
	int64_t name = string_id(script, text);
	free(text);

	/* The framework's calls reach their connections through keys of CONNECTION_IDS. */
	int64_t connection = connection_of(script->rank, span);
	bool keyed = connection != NONE && !made_span_in_cann(span);
	int64_t key = keyed && script->rank->activity ? script->connection_keys : connection;

	int64_t callchain = span->stacked ? ONLY_CALLCHAIN : NONE;
	INSERT(script, table_of_span(span), span->start, span->end, api_types[span->level], global_tid, key, name,
	       callchain);

	if (keyed) {
		INSERT(script, "CONNECTION_IDS", key, connection);
		script->connection_keys++;
	}
}

static void write_strings(const struct script *script)
{
	for (size_t i = 0; i < script->strings.keys.count; i++) {
		const char *text = dictionary_key(&script->strings, i);
		char *line = allocated(sqlite3_mprintf("insert into STRING_IDS values (%d, %Q);\n", (int)i, text));

		fputs(line, script->out);
		sqlite3_free(line);
	}
}

void write_made_database(FILE *out, const struct made_rank *rank)
{
	struct script script = { .out = out, .rank = rank };
	struct made_host host = made_host_of(rank);

	fputs(schema, out);
	EACH(call, rank->calls) {
		if (!rank->activity)
			write_call(&script, call);
		if (made_clock_changes(rank, call))
			INSERT(&script, "AICORE_FREQ", made_device(rank), call->start, made_clock(call));
	}

	if (rank->activity)
		EACH(task, rank->activity->tasks)
			write_task(&script, task);
	EACH(span, host.spans)
		write_span(&script, span);

	for (int depth = 0; depth < MADE_STACK_DEPTH; depth++) {
		int64_t frame = string_id(&script, made_stack[depth]);
		INSERT(&script, "PYTORCH_CALLCHAINS", ONLY_CALLCHAIN, frame, depth);
	}
	write_strings(&script);

	dictionary_free(&script.strings);
	buffer_free(&script.scratch);
	free(host.spans.items);
}

void write_made_analysis(FILE *out, const struct made_rank *rank)
{
	fputs("create table StepTraceTime (deviceId, step text, computing, communication_not_overlapped, free, "
	      "overlapped, bubble, preparing);\n",
	      out);

	for (size_t first = 0; first < rank->calls.count; first = made_step_end(rank, first)) {
		struct step step = made_step(rank, first);
		int64_t times[] = {
			step.parts[PART_COMPUTING],
			step.parts[PART_COMMUNICATION],
			step.parts[PART_FREE],
			step.overlapped,
			step.bubble,
			step.preparing,
		};

		fprintf(out, "insert into StepTraceTime values (%" PRId64 ", %" PRId64, made_device(rank), step.id);
		for (size_t i = 0; i < COUNT_OF(times); i++)
			fprintf(out, ", " US_FORMAT, US_PARTS(times[i]));
		fputs(");\n", out);
	}
}
