#include "records/host.h"

static const struct {
	const char *name;
	bool is_cann;
} levels[LEVEL_COUNT] = {
	[LEVEL_PYTHON] = { .name = "python" },
	[LEVEL_OPERATOR] = { .name = "operator" },
	[LEVEL_QUEUE] = { .name = "queue" },
	[LEVEL_GC] = { .name = "gc" },
	[LEVEL_ACL] = { .name = "acl", .is_cann = true },
	[LEVEL_MODEL] = { .name = "model", .is_cann = true },
	[LEVEL_NODE] = { .name = "node", .is_cann = true },
	[LEVEL_HCCL] = { .name = "hccl", .is_cann = true },
	[LEVEL_RUNTIME] = { .name = "runtime", .is_cann = true },
};

const char *level_name(enum level level)
{
	return levels[level].name;
}

bool level_is_cann(enum level level)
{
	return levels[level].is_cann;
}

void records_add_range(struct records *records, struct range range)
{
	if (!records_admit_time(records, time_between(range.device_start, range.device_end)))
		range.device_start = range.device_end = NONE;

	if (range.name && range.end > range.start && records_admit_time(records, time_between(range.start, range.end)))
		VECTOR_PUSH(*writable_ranges(records), range);
}
