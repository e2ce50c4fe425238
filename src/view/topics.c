#include "view/topics.h"

#include "base/text.h"
#include "view/ratio_columns.h"

#define THREAD_COLUMNS "name tid severity run_us queued_us switches migrations irq_us"
#define FUNCTION_COLUMNS "function module self_pct total_pct bar"
#define COUNTER_COLUMNS "?run name scope value unit"

/* clang-format off */
const struct topic topics[TOPIC_COUNT] = {
	[TOPIC_COMPUTING] = { .name = "computing", .chapters = {
		{ .view = &operators_view, .title = N_("Top operators"),
		  .columns = "type calls total_us share_pct mean_us bound ?rank_min_us ?rank_max_us ?slowest_rank",
		  .columns_of_rows = "shapes calls mean_us " PIPE_RATIOS,
		  .row_title = N_("%s by input shapes") },
		{ .view = &categories_view, .title = N_("Time by category"), .whole = true,
		  .columns = "category calls total_us share_pct bar" },
		{ .view = &matmuls_view, .title = N_("Matmul and attention sizes"),
		  .columns = "type batch m n k total_us tflops mfu_pct gbps bound remark" },
	} },

	[TOPIC_COMMUNICATION] = { .name = "communication", .chapters = {
		{ .view = &stragglers_view, .title = N_("Who is waited for"),
		  .columns = "?capture rank waited_for_us waited_for_pct slow cause captured votes z card pp" },
		{ .view = &ranks_view, .title = N_("Ranks by exposed communication"), .sort = "-communication_us",
		  .columns = "?capture rank device communication_us communication_pct overlapped_us ?bubble_us ?steps outlier" },
		{ .view = &collectives_view, .title = N_("Collectives"), .optional = true, .whole = true,
		  .columns = "op calls total_us exposed_us transit_us wait_us size_mb gbps" },
		{ .view = &collective_calls_view, .title = N_("Longest communication calls"), .optional = true,
		  .columns = "rank name group step duration_us transit_us wait_us last size_mb" },
		{ .view = &links_view, .title = N_("Busiest links"), .optional = true,
		  .columns = "src dst transport size_mb transit_us gbps remark" },
		{ .view = &map_view, .title = N_("Cluster map"), .unreported = true },
		{ .view = &hccl_log_view, .title = N_("HCCL errors and timeouts"), .optional = true,
		  .columns = "time kind peer path line message" },
	} },

	[TOPIC_HOST_BOUND] = { .name = "hostbound", .chapters = {
		{ .view = &gap_causes_view, .title = N_("Free time by cause"), .optional = true, .whole = true,
		  .columns = "cause total_us share_pct per_step_us gaps bar",
		  .columns_of_rows = "host code total_us share_pct gaps",
		  .row_title = N_("%s by function") },
		{ .view = &gaps_view, .title = N_("Longest gaps"), .optional = true,
		  .columns = "rank step duration_us cause host code next" },
		{ .view = &ranks_view, .title = N_("Ranks by free time"), .sort = "-free_us",
		  .columns = "?capture rank device free_us free_pct preparing_us ?steps outlier" },
		{ .view = &steps_view, .title = N_("Steps with the most free time"), .sort = "-free_us",
		  .columns = "?capture rank device step free_us free_pct step_us preparing_us" },
		{ .view = &stragglers_view, .title = N_("Slow and fast cards"), .optional = true,
		  .columns = "?capture rank card slow cause waited_for_us computing_us communication_us free_us" },
		{ .view = &host_api_view, .title = N_("CANN calls"), .optional = true,
		  .columns = "level name calls total_us mean_us max_us" },
		{ .view = &call_tree_view, .title = N_("Call tree"), .unreported = true },
		{ .view = &threads_view, .title = N_("Busiest threads"), .optional = true,
		  .columns = THREAD_COLUMNS },
		{ .view = &functions_view, .title = N_("Hottest functions"), .optional = true,
		  .columns = FUNCTION_COLUMNS },
		{ .view = &counters_view, .title = N_("CPU counters"), .sort = "-derived", .optional = true,
		  .columns = COUNTER_COLUMNS },
	} },

	[TOPIC_INFERENCE] = { .name = "inference", .chapters = {
		{ .view = &phases_view, .title = N_("Phases"), .optional = true, .whole = true,
		  .columns = "phase iterations p50_us p99_us max_us verdict computing_pct communication_pct free_pct slow" },
		{ .view = &iterations_view, .title = N_("Iterations"), .unreported = true },
		{ .view = &layers_view, .title = N_("A typical layer"), .unreported = true },
	} },

	[TOPIC_KERNEL] = { .name = "kernel", .chapters = {
		{ .view = &pipes_view, .title = N_("Pipes"), .whole = true, .optional = true,
		  .columns = "pipe kernel working_pct cycles share_pct work_cycles wait_cycles bar" },
		{ .view = &limits_view, .title = N_("Distance from the limits"), .whole = true, .optional = true,
		  .columns = "name text share_pct bar" },
		{ .view = &stalls_view, .title = N_("Longest waits between pipes"), .optional = true,
		  .columns = "waiter setter calls cycles code addr kernel" },
		{ .view = &cores_view, .title = N_("Slowest cores"), .optional = true,
		  .columns = "core kernel duration_us of_mean_pct busiest busy_pct cycles" },
		{ .view = &lines_view, .title = N_("Costliest lines"), .optional = true,
		  .columns = "code kernel cycles calls running_us bar" },
		{ .view = &instructions_view, .title = N_("Costliest instructions"), .optional = true,
		  .columns = "instr pipe addr kernel cycles share_pct calls running_us" },
		{ .view = &metrics_view, .title = N_("Basic information"), .optional = true,
		  .columns = "name mean text kernel" },
		{ .view = &blocks_view, .title = N_("Blocks"), .unreported = true },
	} },

	[TOPIC_MEMORY] = { .name = "memory", .chapters = {
		{ .view = &memory_view, .title = N_("Memory peaks"), .optional = true,
		  .columns = "rank component peak_allocated_mb peak_reserved_mb unused_pct growth_mb" },
		{ .view = &memory_use_view, .title = N_("Memory over time"), .unreported = true },
		{ .view = &allocations_view, .title = N_("Alive at the peak"), .optional = true,
		  .columns = "name size_mb allocations share_pct" },
		{ .view = &memory_modules_view, .title = N_("Memory by module"), .optional = true,
		  .columns = "rank component peak_reserved_mb" },
	} },

	[TOPIC_MODEL] = { .name = "model", .chapters = {
		{ .view = &model_view, .title = N_("The model"), .optional = true, .whole = true },
		{ .view = &schedule_view, .title = N_("Schedule"), .unreported = true },
		{ .view = &stages_view, .title = N_("Pipeline stages"), .optional = true, .whole = true, .for_pipelines = true,
		  .columns = "stage layers forward_us backward_us warm_up_us imbalance_us drain_us bubble_us bubble_pct" },
		{ .view = &job_view, .title = N_("Job"), .unreported = true },
	} },

	[TOPIC_CPU] = { .name = "cpu", .chapters = {
		{ .view = &functions_view, .title = N_("Hottest functions"), .optional = true,
		  .columns = FUNCTION_COLUMNS },
		{ .view = &flame_view, .title = N_("Flame graph"), .unreported = true },
		{ .view = &counters_view, .title = N_("CPU counters"), .sort = "-derived", .optional = true,
		  .columns = COUNTER_COLUMNS },
		{ .view = &threads_view, .title = N_("Busiest threads"), .optional = true,
		  .columns = THREAD_COLUMNS },
		{ .view = &interrupts_view, .title = N_("Interrupts"), .optional = true,
		  .columns = "name kind cpu calls total_us cpu_pct" },
		{ .view = &hccl_log_view, .title = N_("HCCL errors and timeouts"), .optional = true,
		  .columns = "time kind peer path line message" },
	} },
};
/* clang-format on */

const struct topic *topic_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(topics); i++)
		if (text_equal(topics[i].name, name))
			return &topics[i];
	return NULL;
}

struct query chapter_query(const struct topic *topic, const struct chapter *chapter, const struct scope *scope)
{
	return (struct query){ .view = chapter->view, .scope = *scope, .topic = topic, .sort = chapter->sort };
}

size_t chapter_count(const struct topic *topic)
{
	size_t count = 0;
	while (count < CHAPTER_LIMIT && topic->chapters[count].view)
		count++;
	return count;
}

const struct topic *topic_of_part(enum part part)
{
	if (part == PART_COMMUNICATION)
		return &topics[TOPIC_COMMUNICATION];
	if (part == PART_FREE)
		return &topics[TOPIC_HOST_BOUND];
	return &topics[TOPIC_COMPUTING];
}

const struct topic *topic_of_family(enum family family)
{
	if (family == FAMILY_KERNEL)
		return &topics[TOPIC_KERNEL];
	if (family == FAMILY_HOST)
		return &topics[TOPIC_CPU];
	return &topics[TOPIC_COMPUTING];
}
