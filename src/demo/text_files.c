/* Writes a made-up rank's profiler settings, step table and kernel table, and names its calls. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "demo/writers.h"
#include "read/shared/communicator.h"

const char *made_group_id(struct buffer *out, const struct made_rank *rank, const struct made_group *group)
{
	buffer_clear(out);
	buffer_format(out, "group_name_%s_%" PRId64, group->name, group_member(group, rank->rank, 0));
	return out->bytes;
}

const char *made_call_name(struct buffer *out, const struct made_rank *rank, const struct made_call *call)
{
	const struct made_op *op = call->op;
	if (!op->group) {
		buffer_clear(out);
		buffer_format(out, "aclnn%s_%s", op->type, op->type);
		return out->bytes;
	}

	/* HCCL names a call by the last three digits of its communicator's hash. */
	uint64_t hash = communicator_hash(made_group_id(out, rank, op->group));
	buffer_clear(out);
	buffer_format(out, "hcom_%s__%03" PRIu64 "_%" PRId64 "_1", op->type, hash % 1000, call->sequence);
	return out->bytes;
}

const char *made_per_tensor(struct buffer *out, const char *shapes, const char *each)
{
	buffer_clear(out);
	buffer_add(out, each);
	if (strchr(each, ';'))
		return out->bytes;

	for (const char *at = shapes; *at; at++)
		if (*at == ';')
			buffer_format(out, ";%s", each);
	return out->bytes;
}

void write_made_info(FILE *out, const struct made_rank *rank)
{
	const struct recipe *recipe = rank->recipe;
	int64_t active_steps = recipe->unmarked ? 0 : recipe->steps;
	const char *export_type = list_has(recipe->outputs, "db") ? "db" : "text";

	fputs("{\"config\": {\"common_config\": {", out);
	fputs("\"record_shapes\": true, \"profile_memory\": false, \"with_stack\": true,\n", out);
	fputs("\"with_modules\": false, \"schedule\": {\"wait\": 0, \"warmup\": 0, ", out);
	fprintf(out, "\"active\": %" PRId64 ", \"skip_first\": %" PRId64 "}},\n", active_steps, recipe->first_step);

	fputs("\"experimental_config\": {\"_profiler_level\": \"Level1\", ", out);
	fprintf(out, "\"_export_type\": \"%s\"}},\n", export_type);
	fprintf(out, "\"torch_npu_version\": \"made-up\", \"rank_id\": %" PRId64 "}\n", rank->rank);
}

static void write_group(FILE *out, const struct made_rank *rank, const struct made_group *group)
{
	struct buffer id = { 0 };
	fprintf(out, "\n\"%s\": {\"group_name\": \"%s\", ", made_group_id(&id, rank, group), group->name);
	buffer_free(&id);

	fprintf(out, "\"group_rank\": %" PRId64 ", \"global_ranks\": [", group_place(group, rank->rank));
	for (int64_t place = 0; place < group->size; place++)
		fprintf(out, "%s%" PRId64, place ? ", " : "", group_member(group, rank->rank, place));
	fputs("]}", out);
}

void write_made_metadata(FILE *out, const struct made_rank *rank)
{
	const struct recipe *recipe = rank->recipe;
	fprintf(out, "{\"distributed_args\": {\"world_size\": %" PRId64 "}, ", recipe->ranks);

	fputs("\"parallel_group_info\": {", out);
	for (size_t i = 0; i < recipe->groups.count; i++) {
		if (i > 0)
			fputc(',', out);
		write_group(out, rank, &recipe->groups.items[i]);
	}
	fputs("}}\n", out);
}

static void write_step(FILE *out, const struct made_rank *rank, struct step step)
{
	int64_t computing = step.parts[PART_COMPUTING];
	int64_t exposed = step.parts[PART_COMMUNICATION];
	int64_t idle = step.parts[PART_FREE];
	int64_t communication = exposed + step.overlapped;
	int64_t stage = computing + exposed + idle;

	int64_t times[] = { computing, exposed,	    step.overlapped, communication, idle,
			    stage,     step.bubble, exposed,	     step.preparing };

	fprintf(out, "%" PRId64 ",%" PRId64, made_device(rank), step.id);
	for (size_t i = 0; i < COUNT_OF(times); i++)
		fprintf(out, "," US_FORMAT, US_PARTS(times[i]));
	fputc('\n', out);
}

void write_made_steps(FILE *out, const struct made_rank *rank)
{
	fputs("Device_id,Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,"
	      "Stage,Bubble,Communication(Not Overlapped and Exclude Receive),Preparing\n",
	      out);

	for (size_t first = 0; first < rank->calls.count; first = made_step_end(rank, first))
		write_step(out, rank, made_step(rank, first));
}

static const char kernel_header[] =
	"Step Id,Device_id,Name,Start Time(us),Duration(us),Wait Time(us),Stream ID,Type,OP State,"
	"Accelerator Core,Block Dim,Input Shapes,Input Data Types,Input Formats,Output Shapes,"
	"aicore_time(us),aic_total_cycles,aic_mac_time(us),aic_mac_ratio,"
	"aic_scalar_time(us),aic_scalar_ratio,aic_mte1_time(us),aic_mte1_ratio,"
	"aic_mte2_time(us),aic_mte2_ratio,aic_fixpipe_time(us),aic_fixpipe_ratio,"
	"aiv_time(us),aiv_total_cycles,aiv_vec_time(us),aiv_vec_ratio,"
	"aiv_scalar_time(us),aiv_scalar_ratio,aiv_mte2_time(us),aiv_mte2_ratio,"
	"aiv_mte3_time(us),aiv_mte3_ratio\n";

enum { COLUMNS_AFTER_BLOCK_DIM = 26 };

/* Writes the columns of one kind of core, whose pipes are those from `first` up to `end`. */
static void write_counters(FILE *out, const struct made_call *call, bool ran, enum pipe first, enum pipe end)
{
	int64_t time = ran ? call->duration : 0;
	int64_t cycles = time * MADE_CLOCK_MHZ / 1000 * call->op->blocks;
	fprintf(out, "," US_FORMAT ",%" PRId64, US_PARTS(time), cycles);

	for (enum pipe pipe = first; pipe < end; pipe++) {
		double ratio = call->op->ratios[pipe];
		fprintf(out, ",%.3f,%.3f", (double)time / 1000 * ratio, ratio);
	}
}

/* These two write a row's columns from Stream ID on. */
static void write_kernel_columns(FILE *out, const struct made_call *call, struct buffer *scratch)
{
	const struct made_op *op = call->op;
	fprintf(out, "%d,%s,%s,%s,%" PRId64, MADE_COMPUTE_STREAM, op->type, op->state, op->core, op->blocks);

	fprintf(out, ",\"\"\"%s\"\"\"", op->shapes);
	fprintf(out, ",%s", made_per_tensor(scratch, op->shapes, op->dtype));
	fprintf(out, ",%s", made_per_tensor(scratch, op->shapes, op->format));
	fprintf(out, ",\"\"\"%s\"\"\"", op->output);

	write_counters(out, call, op->cube, PIPE_AIC_MAC, PIPE_AIV_VEC);
	write_counters(out, call, op->vector, PIPE_AIV_VEC, PIPE_COUNT);
}

static void write_collective_columns(FILE *out, const struct made_call *call)
{
	fprintf(out, "N/A,hcom_%s_,N/A,COMMUNICATION,0", call->op->type);
	for (int i = 0; i < COLUMNS_AFTER_BLOCK_DIM; i++)
		fputs(",N/A", out);
}

void write_made_kernels(FILE *out, const struct made_rank *rank)
{
	struct buffer scratch = { 0 };
	fputs(kernel_header, out);

	EACH(call, rank->calls) {
		if (!rank->recipe->unmarked)
			fprintf(out, "%" PRId64, call->step);
		fprintf(out, ",%" PRId64 ",%s,", made_device(rank), made_call_name(&scratch, rank, call));

		/* The profiler puts a tab after the start. */
		fprintf(out, US_FORMAT "\t," US_FORMAT "," US_FORMAT ",", US_PARTS(call->start),
			US_PARTS(call->duration), US_PARTS(call->idle));

		if (call->op->group)
			write_collective_columns(out, call);
		else
			write_kernel_columns(out, call, &scratch);
		fputc('\n', out);
	}

	buffer_free(&scratch);
}
