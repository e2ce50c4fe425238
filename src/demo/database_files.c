/* These write SQL, which the generator runs. */
#include <inttypes.h>
#include <sqlite3.h>
#include <string.h>

#include "base/dictionary.h"
#include "demo/host_side.h"
#include "demo/writers.h"
#include "read/ascend/db_launches.h"
#include "read/shared/pipe_ratios.h"

struct script {
	FILE *out;
	const struct made_rank *rank;
	struct dictionary strings;
	struct buffer text;
};

static size_t string_id(struct script *script, const char *text)
{
	return dictionary_add(&script->strings, text, strlen(text));
}

static void write_counters(struct script *script, const struct made_call *call, ptrdiff_t id)
{
	const struct made_op *op = call->op;
	double cycles = (double)(call->duration * MADE_CLOCK_MHZ * op->blocks) / 1000;
	double values[COUNTER_CYCLES] = { [COUNTER_AIC_CYCLES] = op->cube ? cycles : 0,
					  op->cube ? (double)call->duration : 0,
					  op->vector ? cycles : 0,
					  op->vector ? (double)call->duration : 0 };
	memcpy(values, op->ratios, sizeof(op->ratios));
	for (size_t i = 0; i < COUNT_OF(values); i++)
		fprintf(script->out, "%s(%td, %zu, %.3f)", i ? "," : "insert into TASK_PMU_INFO values ", id,
			string_id(script, counter_fields[i].names[counter_fields[i].names[1] != NULL]), values[i]);
	fputs(";\n", script->out);
}

static void write_kernel(struct script *script, const struct made_call *call, ptrdiff_t id)
{
	const struct made_op *op = call->op;
	char *shapes = format_text("\"%s\"", op->shapes), *output = format_text("\"%s\"", op->output);
	size_t name = string_id(script, made_call_name(&script->text, script->rank, call));
	size_t dtypes = string_id(script, made_per_tensor(&script->text, op->shapes, op->dtype));
	size_t formats = string_id(script, made_per_tensor(&script->text, op->shapes, op->format));
	const char *texts[] = { op->core, op->type, shapes, output, op->state };
	fprintf(script->out, "insert into COMPUTE_TASK_INFO values (%td, %" PRId64 ", %zu, %zu, %zu", id, op->blocks,
		name, dtypes, formats);
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		fprintf(script->out, ", %zu", string_id(script, texts[i]));
	fputs(");\n", script->out);
	write_counters(script, call, id);
	free(shapes);
	free(output);
}

static void write_collective(struct script *script, const struct made_call *call, ptrdiff_t id)
{
	const struct made_rank *rank = script->rank;
	const struct made_group *group = call->op->group;
	char *type = format_text("hcom_%s_", call->op->type);
	size_t name = string_id(script, made_call_name(&script->text, rank, call)), type_id = string_id(script, type);
	fprintf(script->out,
		"insert into COMMUNICATION_OP values (%zu, %" PRId64 ", %" PRId64 ", %td, %zu, %td, 0, %" PRId64
		", %zu);\n",
		name, call->start, call->start + call->duration, id,
		string_id(script, made_group_id(&script->text, rank, group)), id, call->op->bytes, type_id);
	fprintf(script->out,
		"insert into COMMUNICATION_TASK_INFO values (%td, %zu, %" PRId64 ", %" PRId64 ", %td, 0, 0);\n", id,
		string_id(script, "Notify_Wait"), group_place(group, rank->rank), group_place(group, call->awaited),
		id);
	ptrdiff_t copy = id + (ptrdiff_t)rank->calls.count;
	fprintf(script->out,
		"insert into COMMUNICATION_TASK_INFO values (%td, %zu, %" PRId64 ", %" PRId64 ", %td, %" PRId64
		", 1);\n",
		copy, string_id(script, "Memcpy"), group_place(group, rank->rank), made_peer(rank, group), id,
		call->op->bytes);
	fprintf(script->out,
		"insert into TASK values (%" PRId64 ", %" PRId64 ", %" PRId64 ", %td, %td, %zu, 4, %td);\n",
		call->start + call->wait, call->start + call->wait + call->transit, rank->rank % MADE_DEVICES_PER_HOST,
		id, copy, string_id(script, "Memcpy"), copy);
	free(type);
}

static void write_call(struct script *script, const struct made_call *call)
{
	const struct made_rank *rank = script->rank;
	ptrdiff_t id = call - rank->calls.items;
	bool computes = !call->op->group;
	fprintf(script->out,
		"insert into TASK values (%" PRId64 ", %" PRId64 ", %" PRId64 ", %td, %td, %zu, %d, %td);\n",
		call->start, call->start + (computes ? call->duration : call->wait), rank->rank % MADE_DEVICES_PER_HOST,
		id, id, string_id(script, computes ? "KERNEL_AICORE" : "Notify Wait"), computes ? 2 : 4, id);
	if (computes)
		write_kernel(script, call, id);
	else
		write_collective(script, call, id);
	if (!id || made_clock(call) != made_clock(call - 1))
		fprintf(script->out, "insert into AICORE_FREQ values (%" PRId64 ", %" PRId64 ", %" PRId64 ");\n",
			rank->rank % MADE_DEVICES_PER_HOST, call->start, made_clock(call));
}

static void write_span(struct script *script, const struct made_span *span)
{
	static const int types[] = { [MADE_PYTHON] = API_PYTHON, API_OPERATOR, 0, API_MSTX, 0, API_ACL, API_NODE };
	FILE *out = script->out;
	ptrdiff_t id = span->call ? span->call - script->rank->calls.items : -1;
	if (span->level == MADE_STEP && span->call) {
		fprintf(out, "insert into STEP_TIME values (%" PRId64 ", %" PRId64 ", %" PRId64 ");\n",
			span->call->step, span->start, span->end);
		return;
	}
	fprintf(out, "insert into %s values (%" PRId64 ", %" PRId64 ", %d, %" PRId64 ", nullif(%td, -1), %zu, %s);\n",
		span->level >= MADE_ACL ? "CANN_API" :
		span->level == MADE_GC	? "GC_RECORD" :
					  "PYTORCH_API",
		span->start, span->end, types[span->level],
		(int64_t)MADE_PROCESS << 32 | (span->level == MADE_LAUNCH ? MADE_LAUNCH_THREAD : MADE_MAIN_THREAD), id,
		string_id(script, span->name), span->stacked ? "0" : "null");
	if (span->level == MADE_OPERATOR && span->call)
		fprintf(out, "insert into CONNECTION_IDS values (%td, %td);\n", id, id);
}

void write_made_database(FILE *out, const struct made_rank *rank)
{
	struct script script = { out, rank };
	struct made_host host = made_host_of(rank);
	fputs("create table STRING_IDS (id integer primary key, value text);\n"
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
	      "create table AICORE_FREQ (deviceId, timestampNs, freq);\n",
	      out);
	EACH(call, rank->calls)
		write_call(&script, call);
	EACH(span, host.spans)
		write_span(&script, span);
	for (size_t i = 0; i < MADE_STACK_DEPTH; i++)
		fprintf(out, "insert into PYTORCH_CALLCHAINS values (0, %zu, %zu);\n",
			string_id(&script, made_stack[i]), i);
	for (size_t i = 0; i < script.strings.keys.count; i++) {
		char *line = allocated(sqlite3_mprintf("insert into STRING_IDS values (%d, %Q);\n", (int)i,
						       (const char *)dictionary_key(&script.strings, i)));
		fputs(line, out);
		sqlite3_free(line);
	}
	dictionary_free(&script.strings);
	buffer_free(&script.text);
	free(host.spans.items);
}

void write_made_analysis(FILE *out, const struct made_rank *rank)
{
	fputs("create table StepTraceTime (deviceId, step text, computing, communication_not_overlapped, free, "
	      "overlapped, bubble, preparing);\n",
	      out);
	for (size_t next = 0; next < rank->calls.count;) {
		struct step step = made_step(rank, &next);
		int64_t times[] = { step.parts[PART_COMPUTING],
				    step.parts[PART_COMMUNICATION],
				    step.parts[PART_FREE],
				    step.overlapped,
				    0,
				    step.preparing };
		fprintf(out, "insert into StepTraceTime values (%" PRId64 ", %" PRId64,
			rank->rank % MADE_DEVICES_PER_HOST, step.id);
		for (size_t i = 0; i < COUNT_OF(times); i++)
			fprintf(out, ", " US_FORMAT, US_PARTS(times[i]));
		fputs(");\n", out);
	}
}
