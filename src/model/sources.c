#include "model/sources.h"

#include "model/derive.h"
#include "read/readers.h"

const struct source sources[] = {
	{ RECORDS_STEPS, FILE_STEP_CSV, read_step_csv },
	{ RECORDS_STEPS, FILE_CLUSTER_STEP_CSV, read_cluster_step_csv },
	{ RECORDS_STEPS, .from = RECORDS_KERNELS, .derive = derive_steps },

	{ RECORDS_KERNELS, FILE_KERNEL_DETAILS, read_kernel_csv, reread_kernel_csv },
	{ RECORDS_KERNELS, FILE_OP_SUMMARY, read_kernel_csv, reread_kernel_csv },
	{ RECORDS_KERNELS, FILE_OP_STATISTIC, read_op_statistic },

	{ RECORDS_COLLECTIVES, FILE_COMMUNICATION, read_communication_json },
	{ RECORDS_COLLECTIVES, .from = RECORDS_KERNELS, .derive = derive_collectives },
};

const size_t source_count = COUNT_OF(sources);

static const struct {
	const char *lack, *remedy;
} needs[RECORD_KIND_COUNT] = {
	[RECORDS_STEPS] = { N_("no step times"), N_("They come from step_trace_time.csv, analysis.db, or the start and "
						    "length of each kernel.") },
	[RECORDS_KERNELS] = { N_("no kernel table"), N_("It comes from kernel_details.csv, op_summary*.csv, the "
							"profiler database or the trace.") },
	[RECORDS_COLLECTIVES] = { N_("no communication calls"), N_("They come from communication.json "
								   "(profiler_level=Level1) or the kernel table.") },
};

const char *records_lack(enum record_kind kind)
{
	return _(needs[kind].lack);
}

const char *records_remedy(enum record_kind kind)
{
	return _(needs[kind].remedy);
}
