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
	uint64_t hash = op->group ? communicator_hash(made_group_id(out, rank, op->group)) : 0;
	buffer_clear(out);
	if (op->group)
		buffer_format(out, "hcom_%s__%03" PRIu64 "_%" PRId64 "_1", op->type, hash % 1000, call->sequence);
	else
		buffer_format(out, "aclnn%s_%s", op->type, op->type);
	return out->bytes;
}

const char *made_per_tensor(struct buffer *out, const char *shapes, const char *each)
{
	buffer_clear(out);
	buffer_add(out, each);
	while (!strchr(each, ';') && (shapes = strchr(shapes, ';'))) {
		buffer_format(out, ";%s", each);
		shapes++;
	}
	return out->bytes;
}

void write_made_info(FILE *out, const struct made_rank *rank)
{
	const struct recipe *recipe = rank->recipe;
	fprintf(out,
		"{\"config\": {\"common_config\": {\"record_shapes\": true, \"profile_memory\": false, \"with_stack\": "
		"true,\n"
		"\"with_modules\": false, \"schedule\": {\"wait\": 0, \"warmup\": 0, \"active\": %" PRId64
		", \"skip_first\": %" PRId64 "}},\n"
		"\"experimental_config\": {\"_profiler_level\": \"Level1\", \"_export_type\": \"%s\"}},\n"
		"\"torch_npu_version\": \"made-up\", \"rank_id\": %" PRId64 "}\n",
		recipe->unmarked ? 0 : recipe->steps, recipe->first_step,
		list_has(recipe->outputs, "db") ? "db" : "text", rank->rank);
}

void write_made_metadata(FILE *out, const struct made_rank *rank)
{
	struct buffer id = { 0 };
	fprintf(out, "{\"distributed_args\": {\"world_size\": %" PRId64 "}, \"parallel_group_info\": {",
		rank->recipe->ranks);
	EACH(group, rank->recipe->groups) {
		fprintf(out, "%s\n\"%s\": {\"group_name\": \"%s\", \"group_rank\": %" PRId64 ", \"global_ranks\": [",
			group == rank->recipe->groups.items ? "" : ",", made_group_id(&id, rank, group), group->name,
			group_place(group, rank->rank));
		for (int64_t place = 0; place < group->size; place++)
			fprintf(out, "%s%" PRId64, place ? ", " : "", group_member(group, rank->rank, place));
		fputs("]}", out);
	}
	fputs("}}\n", out);
	buffer_free(&id);
}

void write_made_steps(FILE *out, const struct made_rank *rank)
{
	fputs("Device_id,Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,Bubble,"
	      "Communication(Not Overlapped and Exclude Receive),Preparing\n",
	      out);
	for (size_t next = 0; next < rank->calls.count;) {
		struct step step = made_step(rank, &next);
		int64_t computing = step.parts[PART_COMPUTING], exposed = step.parts[PART_COMMUNICATION],
			idle = step.parts[PART_FREE];
		int64_t times[] = { computing,
				    exposed,
				    step.overlapped,
				    exposed + step.overlapped,
				    idle,
				    computing + exposed + idle,
				    0,
				    exposed,
				    step.preparing };
		fprintf(out, "%" PRId64 ",%" PRId64, rank->rank % MADE_DEVICES_PER_HOST, step.id);
		for (size_t i = 0; i < COUNT_OF(times); i++)
			fprintf(out, "," US_FORMAT, US_PARTS(times[i]));
		fputc('\n', out);
	}
}

static void write_counters(FILE *out, const struct made_call *call, bool ran, enum pipe first, enum pipe end)
{
	int64_t time = ran ? call->duration : 0;
	fprintf(out, "," US_FORMAT ",%" PRId64, US_PARTS(time), time * MADE_CLOCK_MHZ / 1000 * call->op->blocks);
	for (enum pipe pipe = first; pipe < end; pipe++)
		fprintf(out, ",%.3f,%.3f", (double)time / 1000 * call->op->ratios[pipe], call->op->ratios[pipe]);
}

static void write_kernel(FILE *out, const struct made_call *call, struct buffer *text)
{
	const struct made_op *op = call->op;
	fprintf(out, "2,%s,%s,%s,%" PRId64, op->type, op->state, op->core, op->blocks);
	fprintf(out, ",\"\"\"%s\"\"\",%s", op->shapes, made_per_tensor(text, op->shapes, op->dtype));
	fprintf(out, ",%s,\"\"\"%s\"\"\"", made_per_tensor(text, op->shapes, op->format), op->output);
	write_counters(out, call, op->cube, PIPE_AIC_MAC, PIPE_AIV_VEC);
	write_counters(out, call, op->vector, PIPE_AIV_VEC, PIPE_COUNT);
}

void write_made_kernels(FILE *out, const struct made_rank *rank)
{
	enum { COLUMNS_AFTER_BLOCKS = 26 };
	fputs("Step Id,Device_id,Name,Start Time(us),Duration(us),Wait Time(us),Stream ID,Type,OP State,Accelerator "
	      "Core,"
	      "Block Dim,Input Shapes,Input Data Types,Input Formats,Output Shapes,aicore_time(us),aic_total_cycles,"
	      "aic_mac_time(us),aic_mac_ratio,aic_scalar_time(us),aic_scalar_ratio,aic_mte1_time(us),aic_mte1_ratio,"
	      "aic_mte2_time(us),aic_mte2_ratio,aic_fixpipe_time(us),aic_fixpipe_ratio,aiv_time(us),aiv_total_cycles,"
	      "aiv_vec_time(us),aiv_vec_ratio,aiv_scalar_time(us),aiv_scalar_ratio,aiv_mte2_time(us),aiv_mte2_ratio,"
	      "aiv_mte3_time(us),aiv_mte3_ratio\n",
	      out);
	struct buffer text = { 0 };
	EACH(call, rank->calls) {
		if (!rank->recipe->unmarked)
			fprintf(out, "%" PRId64, call->step);
		fprintf(out, ",%" PRId64 ",%s," US_FORMAT "\t," US_FORMAT "," US_FORMAT ",",
			rank->rank % MADE_DEVICES_PER_HOST, made_call_name(&text, rank, call), US_PARTS(call->start),
			US_PARTS(call->duration), US_PARTS(call->idle));
		if (call->op->group) {
			fprintf(out, "N/A,hcom_%s_,N/A,COMMUNICATION,0", call->op->type);
			for (int i = 0; i < COLUMNS_AFTER_BLOCKS; i++)
				fputs(",N/A", out);
		} else {
			write_kernel(out, call, &text);
		}
		fputc('\n', out);
	}
	buffer_free(&text);
}
