#include "view/overview/diff_sections.h"

#include "base/text.h"

/* clang-format off */
#define OPERATORS_BY(list) \
	.family = FAMILY_JOB, .view = &operators_view, .keys = (list), .time_column = "per_step_us", .groups_by_step = true

#define METRICS_OF(table, part) \
	.family = FAMILY_KERNEL, .view = &metrics_view, .keys = "name", .value_column = "mean", .optional = true, \
	.only = { { .column = "table", .relation = RELATION_AMONG, .value = (table) }, \
		  { .column = "name", .relation = RELATION_CONTAINS, .value = (part) } }

const struct diff_section diff_sections[] = {
	{ .name = N_("critical-path"), .family = FAMILY_JOB, .view = &critical_path_view,
	  .keys = PATH_DETAIL_KEYS, .further_keys = "code", .time_column = "time_us", .share_column = "share_pct",
	  .replays = true, .vendor_specific = true, .optional = true },
	{ .name = N_("finding"), .family = FAMILY_JOB, .view = &findings_view, .keys = "id", .time_column = "stake_us",
	  .lists_untimed = true, .optional = true },

	{ .name = N_("pass"), OPERATORS_BY("pass"), .of_model = true, .keys_are_terms = true, .below = "operator" },
	{ .name = N_("part"), OPERATORS_BY("part"), .of_model = true, .keys_are_terms = true, .below = "operator" },
	{ .name = N_("module"), OPERATORS_BY("module"), .of_model = true, .below = "operator" },
	{ .name = N_("category"), OPERATORS_BY("category"), .keys_are_terms = true, .below = "operator" },
	{ .name = N_("operator"), OPERATORS_BY("type"), .vendor_specific = true, .keys_without_types = "name",
	  .below = "shape" },
	{ .name = N_("shape"), OPERATORS_BY("type,shapes"), .vendor_specific = true, .needs_shapes = true,
	  .below = "rank" },
	{ .name = N_("rank"), OPERATORS_BY("rank"), .only_below = true },

	{ .name = N_("collective"), .family = FAMILY_JOB, .view = &collectives_view, .keys = "op",
	  .time_column = "per_step_us", .groups_by_step = true, .below = "communicator" },
	{ .name = N_("communicator"), .family = FAMILY_JOB, .view = &collectives_view, .keys = "op,members",
	  .time_column = "per_step_us", .groups_by_step = true, .only_below = true },

	{ .name = N_("gap-cause"), .family = FAMILY_JOB, .view = &gap_causes_view, .keys = "cause",
	  .time_column = "per_step_us", .keys_are_terms = true, .optional = true, .below = "gap-host" },
	{ .name = N_("gap-host"), .family = FAMILY_JOB, .view = &gap_causes_view, .keys = "cause,host",
	  .further_keys = "code", .time_column = "per_step_us", .only_below = true },
	{ .name = N_("host-operator"), .family = FAMILY_JOB, .view = &host_operators_view, .keys = "name",
	  .time_column = "total_us", .summed = true },
	{ .name = N_("host"), .family = FAMILY_JOB, .view = &host_api_view, .keys = "level,name",
	  .time_column = "total_us", .summed = true, .vendor_specific = true },
	{ .name = N_("memory"), .family = FAMILY_JOB, .view = &memory_view, .keys = "component",
	  .value_column = "peak_allocated_mb", .second_value_column = "peak_reserved_mb", .unit = "MB" },

	{ .name = N_("finding"), .family = FAMILY_KERNEL, .view = &findings_view, .keys = "id", .time_column = "stake_us",
	  .lists_untimed = true, .optional = true },
	{ .name = N_("pipe"), .family = FAMILY_KERNEL, .source = OF_SIMULATIONS, .view = &instructions_view,
	  .keys = "pipe", .time_column = "running_us", .below = "instruction" },
	{ .name = N_("pipe"), .family = FAMILY_KERNEL, .source = OF_OTHER_KERNELS, .view = &pipes_view, .keys = "pipe",
	  .time_column = "busy_us", .below = "core-pipe" },
	{ .name = N_("core"), .family = FAMILY_KERNEL, .view = &cores_view, .keys = "core", .time_column = "duration_us",
	  .below = "core-pipe" },
	{ .name = N_("core-pipe"), .family = FAMILY_KERNEL, .view = &pipes_view, .keys = "core,pipe",
	  .time_column = "busy_us", .only_below = true },
	{ .name = N_("limit"), .family = FAMILY_KERNEL, .view = &limits_view, .keys = "name", .value_column = "value",
	  .unit_column = "unit", .keys_are_terms = true, .optional = true,
	  .only = { { .column = "name", .relation = RELATION_AMONG,
		      .value = "vector cores|cube cores|AI cores|bandwidth|arithmetic|L2 cache|icache" } } },
	{ .name = N_("bandwidth"), METRICS_OF("Memory|MemoryL0|MemoryUB", "(GB/s)"), .unit = "GB/s" },
	{ .name = N_("l2"), METRICS_OF("L2Cache", "hit_rate"), .unit = "%" },
	{ .name = N_("conflict"), METRICS_OF("ResourceConflictRatio", "cflt") },
	{ .name = N_("line"), .family = FAMILY_KERNEL, .view = &lines_view, .keys = "code", .time_column = "running_us" },
	{ .name = N_("instruction"), .family = FAMILY_KERNEL, .view = &instructions_view, .keys = "instr",
	  .time_column = "running_us" },

	{ .name = N_("function"), .family = FAMILY_HOST, .view = &functions_view, .keys = "function",
	  .time_column = "self_us", .value_column = "self_events", .share_column = "self_pct" },
	{ .name = N_("counter"), .family = FAMILY_HOST, .view = &counters_view, .keys = "name,scope",
	  .value_column = "value", .unit_column = "unit" },
};
/* clang-format on */

const size_t diff_section_count = COUNT_OF(diff_sections);

const struct diff_section *diff_section_named(const char *name)
{
	for (size_t i = 0; i < diff_section_count; i++)
		if (text_equal(diff_sections[i].name, name))
			return &diff_sections[i];

	return NULL;
}

struct diff_section diff_section_of_keys(const char *keys)
{
	struct diff_section section = { .name = keys, OPERATORS_BY(keys) };
	section.groups_by_step = !list_has(keys, "step");
	return section;
}
