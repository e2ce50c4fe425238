#include "view/topics.h"

#include "base/text.h"
#include "view/ratio_columns.h"

/* clang-format off */
#define THREAD_COLUMNS "name tid severity run_us queued_us switches migrations irq_us"
#define FUNCTION_COLUMNS "function module self_pct total_pct bar"
#define COUNTER_COLUMNS "?run name scope value unit"
const struct topic topics[TOPIC_COUNT] = {
	[PART_COMPUTING] = { "computing", {
		{ &operators_view, N_("Top operators"), NULL,
		  "type calls total_us share_pct mean_us bound ?rank_min_us ?rank_max_us ?slowest_rank",
		  "shapes calls mean_us " PIPE_RATIOS, N_("%s by input shapes") },
		{ &categories_view, N_("Time by category"), NULL, "category calls total_us share_pct bar", .whole = true },
		{ &matmuls_view, N_("Matmul and attention sizes"), NULL, "type batch m n k total_us tflops mfu_pct gbps bound remark" },
	} },
	[PART_COMMUNICATION] = { "communication", {
		{ &stragglers_view, N_("Who is waited for"), NULL,
		  "?capture rank waited_for_us waited_for_pct slow cause captured votes z card pp" },
		{ &ranks_view, N_("Ranks by exposed communication"), "-communication_us",
		  "?capture rank device communication_us communication_pct overlapped_us bubble_us ?steps outlier" },
		{ &collectives_view, N_("Collectives"), NULL, "op calls total_us exposed_us transit_us wait_us size_mb gbps",
		  .optional = true, .whole = true },
		{ &collective_calls_view, N_("Longest communication calls"), NULL,
		  "rank name group step duration_us transit_us wait_us last size_mb", .optional = true },
		{ &links_view, N_("Busiest links"), NULL, "src dst transport size_mb transit_us gbps remark", .optional = true },
		{ &hccl_log_view, N_("HCCL errors and timeouts"), NULL, "time kind peer path line message", .optional = true },
	} },
	[PART_FREE] = { "hostbound", {
		{ &gap_causes_view, N_("Free time by cause"), NULL, "cause total_us share_pct per_step_us gaps bar",
		  "host code total_us share_pct gaps", N_("%s by function"), .optional = true, .whole = true },
		{ &gaps_view, N_("Longest gaps"), NULL, "rank step duration_us cause host code next", .optional = true },
		{ &ranks_view, N_("Ranks by free time"), "-free_us", "?capture rank device free_us free_pct preparing_us ?steps outlier" },
		{ &steps_view, N_("Steps with the most free time"), "-free_us",
		  "?capture rank device step free_us free_pct step_us preparing_us" },
		{ &stragglers_view, N_("Slow and fast cards"), NULL,
		  "?capture rank card slow cause waited_for_us computing_us communication_us free_us", .optional = true },
		{ &host_api_view, N_("CANN calls"), NULL, "level name calls total_us mean_us max_us", .optional = true },
		{ &call_tree_view, N_("Call tree"), .unreported = true },
		{ &threads_view, N_("Busiest threads"), NULL, THREAD_COLUMNS, .optional = true },
		{ &functions_view, N_("Hottest functions"), NULL, FUNCTION_COLUMNS, .optional = true },
		{ &counters_view, N_("CPU counters"), "-derived", COUNTER_COLUMNS, .optional = true },
	} },
	[TOPIC_INFERENCE] = { "inference", {
		{ &phases_view, N_("Phases"), NULL,
		  "phase iterations p50_us p99_us max_us verdict computing_pct communication_pct free_pct slow",
		  .optional = true, .whole = true },
		{ &iterations_view, N_("Iterations"), .unreported = true },
		{ &layers_view, N_("A typical layer"), .unreported = true },
	} },
	[TOPIC_KERNEL] = { "kernel", {
		{ &pipes_view, N_("Pipes"), NULL, "pipe kernel cycles share_pct work_cycles wait_cycles busy_pct bar", .whole = true,
		  .optional = true },
		{ &cores_view, N_("Slowest cores"), NULL, "core kernel duration_us of_mean_pct busiest busy_pct cycles", .optional = true },
		{ &lines_view, N_("Costliest lines"), NULL, "code kernel cycles calls running_us bar", .optional = true },
		{ &instructions_view, N_("Costliest instructions"), NULL, "instr pipe addr kernel cycles share_pct calls running_us",
		  .optional = true },
		{ &metrics_view, N_("Basic information"), NULL, "name mean text kernel", .optional = true },
		{ &blocks_view, N_("Blocks"), .unreported = true },
	} },
	[TOPIC_MEMORY] = { "memory", {
		{ &memory_view, N_("Memory peaks"), NULL, "rank component peak_allocated_mb peak_reserved_mb unused_pct growth_mb", .optional = true },
		{ &memory_use_view, N_("Memory over time"), .unreported = true },
		{ &allocations_view, N_("Alive at the peak"), NULL, "name size_mb allocations share_pct", .optional = true },
		{ &memory_modules_view, N_("Memory by module"), NULL, "rank component peak_reserved_mb", .optional = true },
	} },
	[TOPIC_CPU] = { "cpu", {
		{ &functions_view, N_("Hottest functions"), NULL, FUNCTION_COLUMNS, .optional = true },
		{ &flame_view, N_("Flame graph"), .unreported = true },
		{ &counters_view, N_("CPU counters"), "-derived", COUNTER_COLUMNS, .optional = true },
		{ &threads_view, N_("Busiest threads"), NULL, THREAD_COLUMNS, .optional = true },
		{ &interrupts_view, N_("Interrupts"), NULL, "name kind cpu calls total_us cpu_pct", .optional = true },
		{ &hccl_log_view, N_("HCCL errors and timeouts"), NULL, "time kind peer path line message", .optional = true },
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
	return (struct query){ chapter->view, *scope, .topic = topic, .sort = chapter->sort };
}

size_t chapter_count(const struct topic *topic)
{
	size_t count = 0;
	while (count < CHAPTER_LIMIT && topic->chapters[count].view)
		count++;
	return count;
}

const struct topic *topic_of_family(enum family family)
{
	return &topics[family == FAMILY_KERNEL ? TOPIC_KERNEL : family == FAMILY_HOST ? TOPIC_CPU : PART_COMPUTING];
}
